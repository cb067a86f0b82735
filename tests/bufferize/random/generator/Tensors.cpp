// The writer's ops on tensors, which many families need.

#include "Writer.h"

using namespace mlir::braid::test::generator;

Tensor Writer::empty(const Type &type) {
  return tensor(type, "tensor.empty({0}) : {1}", dynamicSizes(type), type);
}

Tensor Writer::emptyLike(const Tensor &t) {
  return tensor(t.type, "tensor.empty({0}) : {1:t}", dynamicSizes(t), t);
}

Tensor Writer::destination(const Type &type) {
  return oneIn(3) ? pick(type) : empty(type);
}

Tensor Writer::create(const Type &type) {
  if (type.form != Type::Plain)
    return cast(create(type.withForm(Type::Plain)), type);
  if (oneIn(type.isStatic() ? 4 : 8)) {
    Type known = type.asStatic();
    return cast(tensor(known, "arith.constant {0} : {1}",
                       dense(known, /*isSplat=*/oneIn(4)), known),
                type);
  }
  if (oneIn(8))
    return tensor(type, "linalg.fill ins({0} : {1}) outs({2} : {3}) -> {3}",
                  scalar(type.element), type.element, empty(type), type);
  return map({}, empty(type), /*readsOutput=*/false);
}

Tensor Writer::cast(const Tensor &t, const Type &type) {
  if (t.type.str() == type.str())
    return {t.name, type};
  // One cast changes either the sign or the shape.
  Type next = type;
  if (t.type.form == Type::Unsigned)
    next = t.type.withForm(Type::Plain);
  else if (type.form == Type::Unsigned &&
           t.type.str() != type.withForm(Type::Plain).str())
    next = type.withForm(Type::Plain);
  bool changesSign =
      t.type.form == Type::Unsigned || next.form == Type::Unsigned;
  return cast(
      tensor(next, "{0} {1} : {1:t} to {2}",
             changesSign ? "builtin.unrealized_conversion_cast" : "tensor.cast",
             t, next),
      type);
}

Tensor Writer::insert(const Tensor &t) {
  return tensor(t.type, "tensor.insert {0} into {1}[{2}] : {1:t}",
                narrow(scope.number, t.type.element), t, indices(t.type));
}

Tensor Writer::map(const Tensors &inputs, const Tensor &output,
                   bool readsOutput, const Tensor *gathered) {
  unsigned rank = output.type.rank();
  Strings maps, items, arguments;
  for (const Tensor &input : inputs) {
    Strings results;
    for (auto [position, dim] : llvm::enumerate(input.type.dims))
      results.push_back(dim.isStatic() && dim.size > 1 && oneIn(5 * rank)
                            ? format("{0} - d{1}", dim.size - 1, position)
                            : format("d{0}", position));
    maps.push_back(affineMap(rank, results));
  }
  maps.push_back(affineMap(rank, iota(rank)));
  Tensors operands = inputs;
  operands.push_back(output);
  for (const Tensor &operand : operands) {
    items.push_back(fresh());
    arguments.push_back(items.back() + ": " + operand.type.element);
  }
  Tensor result =
      tensor(output.type,
             "linalg.generic {{indexing_maps = [{0}], iterator_types = [{1}]} "
             "{2}outs({3} : {3:t}) {{\n^bb0({4}):",
             maps, Strings(rank, "\"parallel\""),
             inputs.empty() ? "" : format("ins({0} : {0:t}) ", inputs), output,
             arguments);
  Strings place;
  if ((inputs.empty() && !readsOutput) || gathered || oneIn(5))
    for (unsigned position = 0; position < rank; ++position)
      place.push_back(value("linalg.index {0} : index", position));
  string sum = mixIndices(scope.number, place);
  for (size_t i = 0; i < inputs.size() + readsOutput; ++i)
    sum = mix(widen(items[i], operands[i].type.element), sum);
  if (gathered) {
    Strings at;
    for (auto [position, dim] : llvm::enumerate(gathered->type.dims))
      at.push_back(position >= rank || dim.size == 1
                       ? constant(roll(dim.size))
                       : value("arith.remui {0}, {1} : index",
                               value("arith.addi {0}, {1} : index",
                                     place[position], constant(1)),
                               constant(dim.size)));
    sum =
        mix(sum, widen(value("tensor.extract {0}[{1}] : {0:t}", *gathered, at),
                       gathered->type.element));
  }
  emit("linalg.yield {0} : {1}\n} -> {2:t}", narrow(sum, output.type.element),
       output.type.element, output);
  return result;
}

Type Writer::dropUnitDims(const Type &type) {
  // The stock bufferizer gives some rank-reducing slices an invalid layout.
  if (isStock)
    return type;
  Type reduced = type;
  llvm::erase_if(reduced.dims,
                 [&](Dim dim) { return dim == Dim{1} && !oneIn(3); });
  return reduced;
}

Slice Writer::slice(const Type &whole, bool mayBeEmpty) {
  Integers sizes = whole.sizes();
  for (int64_t &size : sizes)
    if (whole.rank() == 1 || !oneIn(3))
      size = oneIn(4) ? 1 : between((size + 2) / 3, (size * 3 + 3) / 4);
  if (mayBeEmpty && whole.rank() && oneIn(25))
    sizes[roll(sizes.size())] = 0;
  Slice slice = place(whole, typeOf(sizes, whole.element));
  if (!oneIn(3))
    slice.type = dropUnitDims(slice.type);
  return slice;
}

Slice Writer::place(const Type &whole, const Type &extent) {
  Slice slice{{}, {}, {}, extent, extent};
  for (auto [outer, inner] : llvm::zip_equal(whole.dims, extent.dims)) {
    int64_t steps = std::max<int64_t>(inner.size - 1, 0);
    int64_t widest = steps ? (outer.size - 1) / steps : 2;
    int64_t stride = oneIn(2) ? 1 : between(1, std::min<int64_t>(widest, 3));
    int64_t places = outer.size - steps * stride;
    slice.offsets.push_back(places > 1 && oneIn(5) ? below(places)
                            : oneIn(5)             ? operand(roll(places))
                                                   : mixed(roll(places)));
    slice.sizes.push_back(size(inner));
    slice.strides.push_back(oneIn(4) ? mixed(stride) : std::to_string(stride));
  }
  return slice;
}

Slice Writer::move(const Type &whole, const Slice &slice) {
  Slice moved = place(whole, slice.extent);
  moved.type = slice.type;
  return moved;
}

Tensor Writer::extractSlice(const Tensor &whole, const Slice &slice) {
  return tensor(slice.type, "tensor.extract_slice {0}{1} : {0:t} to {2}", whole,
                slice, slice.type);
}

Tensor Writer::insertSlice(const Tensor &part, const Tensor &whole,
                           const Slice &slice) {
  return tensor(whole.type,
                "tensor.insert_slice {0} into {1}{2} : {0:t} into {1:t}",
                cast(part, slice.type), whole, slice);
}
