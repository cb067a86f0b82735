#include "braid/dialect/Ops.h"

#include "braid/compat/RegionBranch.h"
#include "braid/dialect/TaskEditing.h"
#include "dialect/Verification.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid;

Type ValueType::getPayloadType() const { return getValueType(); }

Type ValueType::withPayloadType(Type payload) const {
  return ValueType::get(payload);
}

static SmallVector<Type> getPayloadTypes(TypeRange types) {
  SmallVector<Type> payloads;
  for (Type type : types)
    if (auto value = dyn_cast<ValueType>(type))
      payloads.push_back(value.getValueType());
  return payloads;
}

//===----------------------------------------------------------------------===//
// ExecuteOp
//===----------------------------------------------------------------------===//

static void setSegments(OperationState &state, size_t dependencies,
                        size_t operands) {
  state.getOrAddProperties<ExecuteOp::Properties>().operandSegmentSizes = {
      static_cast<int32_t>(dependencies), static_cast<int32_t>(operands)};
}

void ExecuteOp::build(OpBuilder &builder, OperationState &state,
                      TypeRange payloadTypes, ValueRange dependencies,
                      ValueRange operands, BodyBuilderFn bodyBuilder) {
  state.addOperands(dependencies);
  state.addOperands(operands);
  setSegments(state, dependencies.size(), operands.size());
  state.addTypes(builder.getType<TokenType>());
  for (Type payload : payloadTypes)
    state.addTypes(ValueType::get(payload));

  OpBuilder::InsertionGuard guard(builder);
  Block *body = builder.createBlock(state.addRegion());
  for (Type payload : getPayloadTypes(operands.getTypes()))
    body->addArgument(payload, state.location);
  if (bodyBuilder)
    bodyBuilder(builder, state.location, body->getArguments());
  else if (payloadTypes.empty())
    YieldOp::create(builder, state.location);
}

ParseResult ExecuteOp::parse(OpAsmParser &parser, OperationState &state) {
  Type token = parser.getBuilder().getType<TokenType>();
  SmallVector<OpAsmParser::UnresolvedOperand> dependencies;
  if (parser.parseOperandList(dependencies,
                              OpAsmParser::Delimiter::OptionalSquare) ||
      parser.resolveOperands(dependencies, token, state.operands))
    return failure();

  SmallVector<OpAsmParser::Argument> arguments;
  auto parseOperand = [&]() -> ParseResult {
    OpAsmParser::UnresolvedOperand operand;
    OpAsmParser::Argument &argument = arguments.emplace_back();
    Type type;
    SMLoc loc = parser.getCurrentLocation();
    if (parser.parseOperand(operand) || parser.parseKeyword("as") ||
        parser.parseArgument(argument) || parser.parseColonType(type))
      return failure();
    auto value = dyn_cast<ValueType>(type);
    if (!value)
      return parser.emitError(loc, "needs a !braid.value operand, but found ")
             << type;
    argument.type = value.getValueType();
    return parser.resolveOperand(operand, type, state.operands);
  };
  state.addTypes(token);
  Region *body = state.addRegion();
  if (parser.parseCommaSeparatedList(OpAsmParser::Delimiter::OptionalParen,
                                     parseOperand) ||
      parser.parseOptionalArrowTypeList(state.types) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
      parser.parseRegion(*body, arguments))
    return failure();
  setSegments(state, dependencies.size(), arguments.size());
  ensureTerminator(*body, parser.getBuilder(), state.location);
  return success();
}

void ExecuteOp::print(OpAsmPrinter &printer) {
  if (!getDependencies().empty())
    printer << " [" << getDependencies() << "]";
  if (!getBodyOperands().empty()) {
    printer << " (";
    llvm::interleaveComma(
        llvm::zip(getBodyOperands(), getBody()->getArguments()), printer,
        [&](auto pair) {
          auto [operand, argument] = pair;
          printer << operand << " as ";
          printer.printRegionArgument(argument, {}, /*omitType=*/true);
          printer << ": " << operand.getType();
        });
    printer << ")";
  }
  printer.printOptionalArrowTypeList(getBodyResults().getTypes());
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs(),
                                           {getOperandSegmentSizeAttr()});
  printer << " ";
  printer.printRegion(getBodyRegion(), /*printEntryBlockArgs=*/false);
}

LogicalResult ExecuteOp::verify() {
  SmallVector<Type> operands = getPayloadTypes(getBodyOperands().getTypes());
  if (failed(verifyTypes(*this,
                         {"body argument", getBody()->getArgumentTypes()},
                         {"operand", operands})))
    return failure();
  auto yield = verifyTerminator<YieldOp>(getBodyRegion(), "body");
  if (!yield)
    return failure();
  SmallVector<Type> results = getPayloadTypes(getBodyResults().getTypes());
  return verifyTypes(*this, {"yielded value", yield.getOperandTypes(), yield},
                     {"value result", results});
}

LogicalResult ExecuteOp::canonicalize(ExecuteOp op, PatternRewriter &rewriter) {
  if (llvm::none_of(op.getBodyResults(), std::mem_fn(&Value::use_empty)))
    return failure();
  dropUnusedTaskResults(rewriter, op);
  return success();
}

void ExecuteOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getToken(), "token");
  if (!getBodyResults().empty())
    setName(getBodyResults().front(), "value");
}

/// Whether data flow analyses may take task values for their payloads. Range
/// analysis would give an integer's range to the task value, and its clients
/// would replace that with a constant. It would also give a body argument the
/// empty range of a task value, and so take it for unreachable.
static bool areForwarded(TypeRange payloads) {
  return llvm::none_of(payloads, [](Type type) {
    return !isa<BaseMemRefType>(type) &&
           getElementTypeOrSelf(type).isIntOrIndex();
  });
}

/// Returns the start and length of the value results that the yield forwards.
/// These include each unused one: `--remove-dead-values` erases it in any case,
/// but its yielded value only if that is forwarded.
static std::pair<unsigned, unsigned> getForwardedResults(ExecuteOp op) {
  ResultRange results = op.getBodyResults();
  unsigned start = 0, end = results.size();
  if (areForwarded(getPayloadTypes(results.getTypes())))
    return {start, end};
  while (end > start && !results[end - 1].use_empty())
    --end;
  while (start < end && !results[start].use_empty())
    ++start;
  return {start, end - start};
}

void ExecuteOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  successors.push_back(point.isParent()
                           ? compat::toRegion(*this, getBodyRegion())
                           : compat::toResults(*this));
}

ValueRange ExecuteOp::getSuccessorInputs(RegionSuccessor successor) {
  if (successor.getSuccessor()) {
    ValueRange inputs = getBody()->getArguments();
    return areForwarded(inputs.getTypes()) ? inputs : ValueRange();
  }
  auto [start, length] = getForwardedResults(*this);
  return getBodyResults().slice(start, length);
}

OperandRange ExecuteOp::getEntrySuccessorOperands(compat::BranchTarget) {
  OperandRange operands = getBodyOperands();
  return areForwarded(getBody()->getArgumentTypes()) ? operands
                                                     : operands.take_front(0);
}

bool ExecuteOp::areTypesCompatible(Type lhs, Type rhs) {
  return lhs == ValueType::get(rhs) || rhs == ValueType::get(lhs);
}

MutableOperandRange ExecuteOp::getTaskDependencies() {
  return getDependenciesMutable();
}

MutableOperandRange ExecuteOp::getTaskOperands() {
  return getBodyOperandsMutable();
}

Type ExecuteOp::getTaskValueType(Type payload) {
  return ValueType::get(payload);
}

Operation *ExecuteOp::createAwait(OpBuilder &builder, Location loc,
                                  Value awaited) {
  return AwaitOp::create(builder, loc, awaited);
}

//===----------------------------------------------------------------------===//
// AwaitOp
//===----------------------------------------------------------------------===//

void AwaitOp::build(OpBuilder &, OperationState &state, Value operand) {
  state.addOperands(operand);
  state.addTypes(getPayloadTypes(operand.getType()));
}

ParseResult AwaitOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand operand;
  Type type;
  if (parser.parseOperand(operand) || parser.parseColonType(type) ||
      parser.resolveOperand(operand, type, state.operands) ||
      parser.parseOptionalAttrDict(state.attributes))
    return failure();
  state.addTypes(getPayloadTypes(type));
  return success();
}

void AwaitOp::print(OpAsmPrinter &printer) {
  printer << " " << getOperand() << " : " << getOperand().getType();
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult AwaitOp::verify() {
  SmallVector<Type> payloads = getPayloadTypes(getOperand().getType());
  return verifyTypes(*this, {"result", (*this)->getResultTypes()},
                     {"payload", payloads});
}

//===----------------------------------------------------------------------===//
// YieldOp
//===----------------------------------------------------------------------===//

MutableOperandRange YieldOp::getMutableSuccessorOperands(compat::BranchTarget) {
  auto task = dyn_cast<ExecuteOp>((*this)->getParentOp());
  if (!task)
    return getResultsMutable();
  auto [start, length] = getForwardedResults(task);
  return MutableOperandRange(*this, start, length);
}

LogicalResult YieldOp::verify() {
  Operation *parent = (*this)->getParentOp();
  if (isa<ExecuteOp, WhileOp>(parent) ||
      parent->getName().getStringRef() == "braid.guard")
    return success();
  return emitOpError("needs a 'braid.execute', 'braid.while' or 'braid.guard' "
                     "as its parent, but found '")
         << parent->getName() << "'";
}
