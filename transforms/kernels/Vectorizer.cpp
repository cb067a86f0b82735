#include "Vectorizer.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Complex/IR/Complex.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::braid::kernels;

SmallVector<Copy> Tile::getCopies(LoopSet loops) const {
  SmallVector<Copy> copies = {Copy(unroll.size())};
  for (int64_t loop : llvm::seq<int64_t>(unroll.size())) {
    if (!(loops & only(loop)))
      continue;
    for (Copy copy : std::exchange(copies, {}))
      for (; copy[loop] < unroll[loop]; ++copy[loop])
        copies.push_back(copy);
  }
  return copies;
}

std::pair<Value, int64_t> Vectorizer::getKey(Value value,
                                             const Copy &copy) const {
  int64_t number = 0;
  for (int64_t loop : kernel.getLoopsIn(kernel.getLoops(value)))
    number = number * schedule.unroll[loop] + copy[loop];
  return {value, number};
}

void Vectorizer::set(Value value, const Copy &copy, const Parts &parts) {
  known[getKey(value, copy)] = parts;
}

Parts Vectorizer::get(Value value, const Copy &copy) {
  if (auto found = known.find(getKey(value, copy)); found != known.end())
    return found->second;
  Location outer = builder.getLoc();
  builder.setLoc(value.getDefiningOp() ? value.getLoc() : outer);
  Parts parts = compute(value, copy);
  if (isVector(kernel.getLoops(value)))
    for (Value &part : parts)
      part = builder.broadcast(part);
  builder.setLoc(outer);
  set(value, copy, parts);
  return parts;
}

Value Vectorizer::getMask(const Copy &copy) const {
  int64_t loop = schedule.vectorLoop;
  return tile.mask && copy[loop] + 1 == tile.unroll[loop] ? tile.mask : Value();
}

/// The lanes in which the scalar program computes `value`, or null for all.
Value Vectorizer::getGuard(Value value, const Copy &copy) {
  SmallVector<Region *> branches;
  for (Region *region = value.getParentRegion();
       region->getParentOp() != kernel.op; region = region->getParentRegion())
    branches.push_back(region);
  Value guard = isVector(kernel.getLoops(value)) ? getMask(copy) : Value();
  for (Region *branch : llvm::reverse(branches)) {
    Value no = arith::ConstantOp::create(builder, builder.getBoolAttr(false));
    Value taken = get(branch->getParentOp()->getOperand(0), copy)[0];
    if (branch->getRegionNumber() == 1)
      taken = builder.select(
          taken, no,
          arith::ConstantOp::create(builder, builder.getBoolAttr(true)));
    // A condition may be poison in a lane that does not reach it.
    guard = guard ? builder.select(guard, taken, no) : taken;
  }
  return guard;
}

std::optional<Linear> Vectorizer::asLinear(Value value) const {
  return getLinear(value, kernel.op, getLoopIndices(kernel.getNumLoops()));
}

Linear Vectorizer::moveToCopy(const Linear &index, const Copy &copy) const {
  Linear moved = index;
  for (int64_t loop : kernel.getLoopsIn(index.getLoops()))
    moved = moved + Linear(index.getFactor(loop)) * copy[loop] *
                        (loop == schedule.vectorLoop ? schedule.width : 1);
  return moved;
}

Value Vectorizer::getFirstLane(const Linear &index) {
  return index.materialize(builder, builder.getLoc(),
                           [&](unsigned loop) { return tile.starts[loop]; });
}

/// Narrows before it broadcasts, since a vector of `index` takes two registers.
Value Vectorizer::computeLinear(const Linear &index, const Copy &copy,
                                Type type) {
  Value first = getFirstLane(moveToCopy(index, copy));
  if (!type.isIndex())
    first = arith::IndexCastOp::create(builder, type, first);
  int64_t step = index.getFactor(schedule.vectorLoop);
  if (!step)
    return first;
  return arith::AddIOp::create(builder, builder.broadcast(first),
                               builder.getSteps(type, step));
}

Address Vectorizer::locate(const Access &access, const Copy &copy) {
  const Environment::Buffer &buffer = environment.buffers.at(access.source);
  Address address{buffer.pointer, getElementTypeOrSelf(access.source)};
  Linear linear;
  Value shift;
  for (auto [dim, index] : llvm::enumerate(access.indices)) {
    Value stride = buffer.dynamicStrides[dim];
    if (index && !stride) {
      linear = linear + *index * buffer.strides[dim];
      continue;
    }
    if (!stride)
      stride = getIndex(builder, builder.getLoc(), buffer.strides[dim]);
    Value term = index ? computeLinear(*index, copy, builder.getIndexType())
                       : get(access.operands[dim], copy)[0];
    bool varies = isa<VectorType>(term.getType());
    term = arith::MulIOp::create(builder, term,
                                 varies ? builder.broadcast(stride) : stride);
    Value &sum = varies ? address.offsets : shift;
    sum = sum ? arith::AddIOp::create(builder, sum, term) : term;
  }

  auto advance = [&](Value count) {
    address.pointer = builder.advance(address.pointer, address.element, count);
  };
  // The copies then differ by constants, which fold into the instructions.
  if (Value origin = origins.lookup(&access)) {
    address.pointer = origin;
  } else {
    advance(getFirstLane(linear));
    origins[&access] = address.pointer;
  }
  if (shift)
    advance(shift);
  if (int64_t distance = (moveToCopy(linear, copy) + linear * -1).getOffset())
    advance(getIndex(builder, builder.getLoc(), distance));
  address.stride = linear.getFactor(schedule.vectorLoop);
  if (address.offsets && address.stride)
    address.offsets = arith::AddIOp::create(
        builder, address.offsets,
        builder.getSteps(builder.getIndexType(), address.stride));
  return address;
}

Parts Vectorizer::loadOutput(unsigned output, const Copy &copy) {
  bool varies = isVector(~kernel.reductions);
  return builder.load(locate(kernel.stores[output], copy), varies,
                      varies ? getMask(copy) : Value());
}

void Vectorizer::storeOutput(unsigned output, const Copy &copy, Parts parts) {
  bool varies = isVector(~kernel.reductions);
  if (varies)
    for (Value &part : parts)
      part = builder.broadcast(part);
  builder.store(locate(kernel.stores[output], copy), parts,
                varies ? getMask(copy) : Value());
}

static Parts splitComplex(LaneBuilder &builder, Value value) {
  if (!isa<ComplexType>(value.getType()))
    return {value};
  return {complex::ReOp::create(builder, value),
          complex::ImOp::create(builder, value)};
}

Parts Vectorizer::compute(Value value, const Copy &copy) {
  if (Value scalar = environment.scalars.lookup(value))
    return splitComplex(builder, scalar);
  if (const auto *load = kernel.loads.find(value); load != kernel.loads.end()) {
    Address address = locate(load->second, copy);
    return builder.load(address, isVector(kernel.getLoops(value)),
                        getGuard(value, copy));
  }
  if (auto result = dyn_cast<OpResult>(value))
    return computeResult(result, copy);
  return loadOutput(llvm::find(kernel.accumulators, value) -
                        kernel.accumulators.begin(),
                    copy);
}

/// Returns null unless both operands are linear and fit 32 bits.
Value Vectorizer::compareNarrowly(Operation *op, const Copy &copy) {
  SmallVector<Linear, 2> operands;
  for (Value operand : op->getOperands()) {
    std::optional<Linear> linear = asLinear(operand);
    auto range = linear ? linear->getRange(kernel.extents) : std::nullopt;
    if (!range || !llvm::isInt<32>(range->first) ||
        !llvm::isInt<32>(range->second))
      return nullptr;
    operands.push_back(*linear);
  }
  Value lhs = computeLinear(operands[0], copy, builder.getI32Type());
  Value rhs = computeLinear(operands[1], copy, builder.getI32Type());
  lhs = builder.broadcast(lhs);
  return arith::CmpIOp::create(builder, cast<arith::CmpIOp>(op).getPredicate(),
                               lhs, builder.broadcast(rhs));
}

Parts Vectorizer::computeResult(OpResult result, const Copy &copy) {
  Operation *op = result.getOwner();
  if (op->hasTrait<OpTrait::ConstantLike>())
    return splitComplex(builder, builder.clone(*op)->getResult(0));
  if (std::optional<Linear> linear = asLinear(result))
    return {computeLinear(*linear, copy, result.getType())};
  if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op))
    if (std::optional<Linear> linear = asLinear(op->getOperand(0)))
      return {computeLinear(*linear, copy, result.getType())};
  if (isa<arith::CmpIOp>(op) && isVector(kernel.getLoops(result)))
    if (Value compared = compareNarrowly(op, copy))
      return {compared};

  if (isa<complex::CreateOp>(op))
    return {get(op->getOperand(0), copy)[0], get(op->getOperand(1), copy)[0]};
  if (isa<complex::ImOp, complex::ReOp>(op))
    return {get(op->getOperand(0), copy)[isa<complex::ImOp>(op)]};

  if (!isa<arith::SelectOp, scf::IfOp>(op))
    return computeLanewise(result, copy);
  auto getSide = [&](unsigned side) {
    return get(op->getNumRegions()
                   ? op->getRegion(side).front().back().getOperand(
                         result.getResultNumber())
                   : op->getOperand(side + 1),
               copy);
  };
  Value condition = get(op->getOperand(0), copy)[0];
  Parts parts = getSide(0);
  for (auto [part, other] : llvm::zip_equal(parts, getSide(1)))
    part = builder.select(condition, part, other);
  return parts;
}

Parts Vectorizer::computeLanewise(OpResult result, const Copy &copy) {
  Operation *op = result.getOwner();
  bool varies = isVector(kernel.getLoops(result));
  SmallVector<Value> operands;
  for (Value operand : op->getOperands()) {
    Value lanes = get(operand, copy)[0];
    operands.push_back(varies ? builder.broadcast(lanes) : lanes);
  }
  if (Value guard = mayTrap(op) ? getGuard(result, copy) : Value())
    operands[1] =
        builder.select(guard, operands[1],
                       arith::ConstantOp::create(
                           builder, builder.getOneAttr(result.getType())));

  Operation *lanewise = builder.clone(*op);
  lanewise->setOperands(operands);
  if (schedule.fastMath && isa<arith::AddFOp, arith::MulFOp, arith::SubFOp>(op))
    lanewise->setAttr("fastmath", builder.getAttr<arith::FastMathFlagsAttr>(
                                      arith::FastMathFlags::contract));
  for (auto [old, made] :
       llvm::zip_equal(op->getResults(), lanewise->getResults())) {
    if (varies)
      made.setType(builder.getVectorType(made.getType()));
    set(old, copy, {made});
  }
  return {lanewise->getResult(result.getResultNumber())};
}
