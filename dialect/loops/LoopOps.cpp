#include "braid/dialect/Ops.h"

#include "braid/compat/RegionBranch.h"
#include "dialect/Verification.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::braid;

//===----------------------------------------------------------------------===//
// WhileOp
//===----------------------------------------------------------------------===//

void WhileOp::build(OpBuilder &builder, OperationState &state,
                    TypeRange resultTypes, ValueRange inits,
                    BodyBuilderFn beforeBuilder, BodyBuilderFn afterBuilder) {
  state.addOperands(inits);
  state.addTypes(resultTypes);
  auto buildRegion = [&](TypeRange types, BodyBuilderFn bodyBuilder) {
    OpBuilder::InsertionGuard guard(builder);
    SmallVector<Location> locs(types.size(), state.location);
    Block *block = builder.createBlock(state.addRegion(), {}, types, locs);
    if (bodyBuilder)
      bodyBuilder(builder, state.location, block->getArguments());
  };
  buildRegion(inits.getTypes(), beforeBuilder);
  buildRegion(resultTypes, afterBuilder);
}

ConditionOp WhileOp::getConditionOp() {
  return cast<ConditionOp>(getBeforeBody()->getTerminator());
}

YieldOp WhileOp::getYieldOp() {
  return cast<YieldOp>(getAfterBody()->getTerminator());
}

ParseResult WhileOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<OpAsmParser::UnresolvedOperand> inits;
  OptionalParseResult list =
      parser.parseOptionalAssignmentList(arguments, inits);
  if (list.has_value() && failed(*list))
    return failure();

  FunctionType type;
  SMLoc typeLoc = parser.getCurrentLocation();
  if (parser.parseColonType(type) ||
      parser.resolveOperands(inits, type.getInputs(), typeLoc, state.operands))
    return failure();
  state.addTypes(type.getResults());
  for (auto [argument, input] : llvm::zip_equal(arguments, type.getInputs()))
    argument.type = input;

  return failure(parser.parseRegion(*state.addRegion(), arguments) ||
                 parser.parseKeyword("do") ||
                 parser.parseRegion(*state.addRegion()) ||
                 parser.parseOptionalAttrDictWithKeyword(state.attributes));
}

void WhileOp::print(OpAsmPrinter &printer) {
  if (!getInits().empty()) {
    printer << " (";
    llvm::interleaveComma(
        llvm::zip(getBeforeArguments(), getInits()), printer, [&](auto pair) {
          printer.printRegionArgument(std::get<0>(pair), {}, /*omitType=*/true);
          printer << " = " << std::get<1>(pair);
        });
    printer << ")";
  }
  printer << " : ";
  printer.printFunctionalType(*this);
  printer << " ";
  printer.printRegion(getBefore(), /*printEntryBlockArgs=*/false);
  printer << " do ";
  printer.printRegion(getAfter());
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs());
}

/// Runs before the interfaces' own checks, whose messages say less.
LogicalResult WhileOp::verify() {
  auto condition = verifyTerminator<ConditionOp>(getBefore(), "first region");
  if (!condition)
    return failure();
  auto yield = verifyTerminator<YieldOp>(getAfter(), "second region");
  if (!yield)
    return failure();
  if (condition->getNumOperands() == 0)
    return condition.emitOpError("needs a condition, but has no operand");

  TypeList inits{"init", getOperandTypes()};
  TypeList results{"result", getResultTypes()};
  std::pair<TypeList, TypeList> rules[] = {
      {{"first-region argument", getBeforeBody()->getArgumentTypes()}, inits},
      {{"passed-on value", condition.getArgs().getTypes(), condition}, results},
      {{"second-region argument", getAfterBody()->getArgumentTypes()}, results},
      {{"yielded value", yield.getOperandTypes(), yield}, inits}};
  return success(llvm::all_of(rules, [&](const auto &rule) {
    return succeeded(verifyTypes(*this, rule.first, rule.second));
  }));
}

void WhileOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  if (compat::getRegion(point) == &getBefore()) {
    successors.push_back(compat::toResults(*this));
    successors.push_back(compat::toRegion(*this, getAfter()));
  } else {
    successors.push_back(compat::toRegion(*this, getBefore()));
  }
}

ValueRange WhileOp::getSuccessorInputs(RegionSuccessor successor) {
  if (Region *region = successor.getSuccessor())
    return region->getArguments();
  return getResults();
}

OperandRange WhileOp::getEntrySuccessorOperands(compat::BranchTarget) {
  return getInits();
}

SmallVector<Region *> WhileOp::getLoopRegions() {
  return {&getBefore(), &getAfter()};
}

Block::BlockArgListType WhileOp::getRegionIterArgs() {
  return getBeforeArguments();
}

std::optional<MutableArrayRef<OpOperand>> WhileOp::getYieldedValuesMutable() {
  return getYieldOp()->getOpOperands();
}

//===----------------------------------------------------------------------===//
// ConditionOp
//===----------------------------------------------------------------------===//

MutableOperandRange
ConditionOp::getMutableSuccessorOperands(compat::BranchTarget) {
  return getArgsMutable();
}

void ConditionOp::getSuccessorRegions(
    ArrayRef<Attribute> operands,
    SmallVectorImpl<RegionSuccessor> &successors) {
  WhileOp loop = getParentOp();
  auto known = dyn_cast_or_null<BoolAttr>(operands.front());
  if (!known || known.getValue())
    successors.push_back(compat::toRegion(loop, loop.getAfter()));
  if (!known || !known.getValue())
    successors.push_back(compat::toResults(loop));
}
