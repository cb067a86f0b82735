#include "braid/dialect/guards/GuardOps.h"

#include "dialect/Verification.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::braid;

#define GET_OP_CLASSES
#include "braid/dialect/guards/GuardOps.cpp.inc"

void BraidDialect::registerGuardOps() {
  addOperations<
#define GET_OP_LIST
#include "braid/dialect/guards/GuardOps.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// GuardOp and CheckOp
//===----------------------------------------------------------------------===//

void GuardOp::build(OpBuilder &builder, OperationState &state,
                    TypeRange valueTypes, BodyBuilderFn bodyBuilder) {
  state.addTypes(builder.getI32Type());
  state.addTypes(valueTypes);
  OpBuilder::InsertionGuard guard(builder);
  builder.createBlock(state.addRegion());
  if (bodyBuilder)
    bodyBuilder(builder, state.location, {});
}

LogicalResult GuardOp::verifyRegions() {
  auto yield = cast<YieldOp>(getBody()->getTerminator());
  return verifyTypes(*this, {"yielded value", yield.getOperandTypes(), yield},
                     {"guard value", getValues().getTypes()});
}

/// By name, so that the dialect need not link `scf`.
static bool canLeave(Operation *op) {
  return isa<WhileOp>(op) ||
         llvm::is_contained(
             {"scf.for", "scf.if", "scf.index_switch", "scf.while"},
             op->getName().getStringRef());
}

LogicalResult CheckOp::verify() {
  Operation *parent = (*this)->getParentOp();
  while (parent && canLeave(parent))
    parent = parent->getParentOp();
  if (auto guard = dyn_cast_if_present<GuardOp>(parent))
    return verifyTypes(*this, {"failure value", getValues().getTypes()},
                       {"guard value", guard.getValues().getTypes(), guard});

  if (!parent || !parent->getParentOfType<GuardOp>())
    return emitOpError("must be inside a 'braid.guard' of the same function");
  InFlightDiagnostic error = emitOpError("cannot leave '");
  error << parent->getName() << "' to reach its guard; put a guard inside "
        << "that op, and check its status outside";
  error.attachNote(parent->getLoc()) << "see '" << parent->getName() << "'";
  return error;
}

//===----------------------------------------------------------------------===//
// What ReadOp and WriteOp share
//===----------------------------------------------------------------------===//

static bool isNumber(Type type) {
  if (auto integer = dyn_cast<IntegerType>(type))
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, integer.getWidth());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      type);
}

static bool isArray(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return (isa<RankedTensorType>(type) ||
          (memref && memref.isStrided() &&
           (!memref.getMemorySpace() ||
            isa<IntegerAttr>(memref.getMemorySpace())))) &&
         isNumber(cast<ShapedType>(type).getElementType());
}

static LogicalResult rejectItem(Operation *op, size_t index, Type type,
                                StringRef needed) {
  return op->emitOpError("item #")
         << index << " has type " << type << ", but must be " << needed
         << "; numbers are integers of 1, 8, 16, 32 or 64 bits, index, f16, "
            "bf16, f32 and f64";
}

template <typename OpTy>
static LogicalResult verifyOptions(OpTy op) {
  std::optional<StringRef> path = op.getPath();
  if (path && (path->empty() || path->contains('\0')))
    return op.emitOpError("needs a path that is not empty and holds no zero "
                          "byte, but found ")
           << op.getPathAttr();
  if (op.getRewind() && !path)
    return op.emitOpError("can rewind only a named file");
  if (op.getReport() && !op.getStatus())
    return op.emitOpError("has 'report' without 'status'; a failure that stops "
                          "the program is always reported");
  return success();
}

/// Parses `status? report? (<preposition> <stream>)? rewind?`.
template <typename OpTy>
static ParseResult parseOptions(OpAsmParser &parser, OperationState &state,
                                StringRef preposition) {
  auto &properties = state.getOrAddProperties<typename OpTy::Properties>();
  auto parseFlag = [&](StringRef keyword) {
    return succeeded(parser.parseOptionalKeyword(keyword))
               ? parser.getBuilder().getUnitAttr()
               : UnitAttr();
  };
  if (parseFlag("status"))
    state.addTypes(parser.getBuilder().getI32Type());
  properties.report = parseFlag("report");
  if (parseFlag(preposition)) {
    UnitAttr isStandard;
    if constexpr (std::is_same_v<OpTy, WriteOp>)
      isStandard = properties.to_stderr = parseFlag("stderr");
    std::string path;
    if (!isStandard) {
      if (parser.parseOptionalString(&path))
        return parser.emitError(parser.getCurrentLocation())
               << "expected a path in quotes; leave out '" << preposition
               << "' for the standard stream";
      properties.path = parser.getBuilder().getStringAttr(path);
    }
  }
  properties.rewind = parseFlag("rewind");
  SMLoc position = parser.getCurrentLocation();
  if (StringRef word; succeeded(parser.parseOptionalKeyword(&word)))
    return parser.emitError(position)
           << "unexpected '" << word
           << "'; the options are 'status', 'report', '" << preposition
           << "' and 'rewind', in that order";
  return success();
}

template <typename OpTy>
static void printOptions(OpAsmPrinter &printer, OpTy op,
                         StringRef preposition) {
  printer << (op.getStatus() ? " status" : "")
          << (op.getReport() ? " report" : "");
  if (op.getPath())
    printer << ' ' << preposition << ' ' << op.getPathAttr();
  printer << (op.getRewind() ? " rewind" : "");
}

static void printDiscardable(OpAsmPrinter &printer, Operation *op) {
  printer.printOptionalAttrDict(llvm::to_vector(op->getDiscardableAttrs()));
}

using Effects = SmallVectorImpl<MemoryEffects::EffectInstance>;

/// A transfer keeps its place among all other effects, as a call would.
template <typename OnMemRef>
static void addEffects(Operation *op, Effects &effects) {
  effects.emplace_back(MemoryEffects::Read::get());
  effects.emplace_back(MemoryEffects::Write::get());
  for (OpOperand &operand : op->getOpOperands())
    if (isa<MemRefType>(operand.get().getType()))
      effects.emplace_back(OnMemRef::get(), &operand);
}

//===----------------------------------------------------------------------===//
// ReadOp
//===----------------------------------------------------------------------===//

SmallVector<ReadOp::Item> ReadOp::getItems() {
  SmallVector<Item> items;
  OpOperand *operand = getArraysMutable().begin();
  auto result = getValues().begin();
  for (bool isOperand : getIsArray()) {
    OpOperand *array = isOperand ? operand++ : nullptr;
    bool isFilled = array && isa<MemRefType>(array->get().getType());
    items.push_back({array, isFilled ? Value() : *result++});
  }
  return items;
}

ParseResult ReadOp::parse(OpAsmParser &parser, OperationState &state) {
  if (parseOptions<ReadOp>(parser, state, "from"))
    return failure();
  auto numStatuses = static_cast<int32_t>(state.types.size());
  SmallVector<bool> isOperand;
  auto parseItem = [&]() -> ParseResult {
    OpAsmParser::UnresolvedOperand array;
    OptionalParseResult parsed = parser.parseOptionalOperand(array);
    isOperand.push_back(parsed.has_value());
    Type type;
    if (!parsed.has_value()
            ? parser.parseType(type).failed()
            : *parsed || parser.parseColonType(type) ||
                  parser.resolveOperand(array, type, state.operands))
      return failure();
    if (!parsed.has_value() || !isa<MemRefType>(type))
      state.addTypes(type);
    return success();
  };
  if (parser.parseCommaSeparatedList(OpAsmParser::Delimiter::Paren, parseItem))
    return failure();

  auto &properties = state.getOrAddProperties<Properties>();
  properties.is_array = parser.getBuilder().getDenseBoolArrayAttr(isOperand);
  properties.resultSegmentSizes = {
      numStatuses, static_cast<int32_t>(state.types.size()) - numStatuses};
  return parser.parseOptionalAttrDict(state.attributes);
}

void ReadOp::print(OpAsmPrinter &printer) {
  printOptions(printer, *this, "from");
  printer << " (";
  llvm::interleaveComma(getItems(), printer, [&](Item item) {
    if (item.array)
      printer << item.array->get() << " : " << item.array->get().getType();
    else
      printer << item.result.getType();
  });
  printer << ')';
  printDiscardable(printer, *this);
}

LogicalResult ReadOp::verify() {
  size_t numArrays = llvm::count(getIsArray(), true);
  if (numArrays != getArrays().size())
    return emitOpError("needs one operand for each array in 'is_array' (")
           << numArrays << "), but found " << getArrays().size();
  size_t numValues =
      getIsArray().size() -
      llvm::count_if(getArrays().getTypes(), llvm::IsaPred<MemRefType>);
  if (numValues != getValues().size())
    return emitOpError("needs one value for each item that is no memref (")
           << numValues << "), but found " << getValues().size();

  for (auto [index, item] : llvm::enumerate(getItems())) {
    Type type = (item.array ? item.array->get() : item.result).getType();
    if (!item.array && !isNumber(type))
      return rejectItem(*this, index, type,
                        "a number, or an operand to read an array into");
    if (item.array && !isArray(type))
      return rejectItem(*this, index, type,
                        "a ranked tensor or strided memref of numbers");
    if (item.result && item.result.getType() != type)
      return emitOpError("item #") << index << " has type " << type
                                   << ", but gives " << item.result.getType();
  }
  return verifyOptions(*this);
}

void ReadOp::getEffects(Effects &effects) {
  addEffects<MemoryEffects::Write>(*this, effects);
}

//===----------------------------------------------------------------------===//
// WriteOp
//===----------------------------------------------------------------------===//

ParseResult WriteOp::parse(OpAsmParser &parser, OperationState &state) {
  auto parseItem = [&]() -> ParseResult {
    OpAsmParser::UnresolvedOperand item;
    Type type;
    return failure(parser.parseOperand(item) || parser.parseColonType(type) ||
                   parser.resolveOperand(item, type, state.operands));
  };
  return failure(parseOptions<WriteOp>(parser, state, "to") ||
                 parser.parseCommaSeparatedList(OpAsmParser::Delimiter::Paren,
                                                parseItem) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void WriteOp::print(OpAsmPrinter &printer) {
  printOptions(printer, *this, "to");
  printer << (getToStderr() ? " to stderr (" : " (");
  llvm::interleaveComma(getItems(), printer, [&](Value item) {
    printer << item << " : " << item.getType();
  });
  printer << ')';
  printDiscardable(printer, *this);
}

LogicalResult WriteOp::verify() {
  for (auto [index, type] : llvm::enumerate(getItems().getTypes()))
    if (!isNumber(type) && !isArray(type))
      return rejectItem(
          *this, index, type,
          "a number, or a ranked tensor or strided memref of numbers");
  if (getToStderr() && getPath())
    return emitOpError("cannot write both to standard error and to ")
           << getPathAttr();
  return verifyOptions(*this);
}

void WriteOp::getEffects(Effects &effects) {
  addEffects<MemoryEffects::Read>(*this, effects);
}
