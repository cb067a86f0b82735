#include "Idioms.h"

#include "Control.h"

namespace mlir::braid::test::generator {

Type Site::retype(const Type &type) {
  Type other = type;
  for (Dim &dim : other.dims)
    dim.kind = w.oneIn(2) ? Dim::Static : Dim::Dynamic;
  return other;
}

/// The static type that a value of `type` is cast from.
static Type uncast(Site &s, const Type &type) {
  Type known = type.asStatic();
  for (auto [dim, declared] : llvm::zip_equal(known.dims, type.dims))
    if (!declared.isStatic())
      dim.size =
          std::max<int64_t>(dim.size + s.error() * (s.w.oneIn(2) ? 1 : -1), 0);
  return known;
}

Tensor Site::input(const Type &type) {
  return w.oneIn(3) ? w.pick(type) : w.cast(w.pick(uncast(*this, type)), type);
}

void Site::use(Tensor t) {
  if (w.oneIn(3))
    t = w.cast(t, retype(t.type));
  if (t.type.rank() && w.oneIn(3))
    w.observe(w.value("tensor.dim {0}, {1} : {0:t}", t,
                      w.constant(w.roll(t.type.rank()))),
              "index");
  if (t.type.count() && w.oneIn(3))
    w.observe(w.value("tensor.extract {0}[{1}] : {0:t}", t, w.indices(t.type)),
              t.type.element);
  if (t.type.count() && w.oneIn(3))
    t = w.insert(t);
  if (!t.type.count() || t.type.count() > maxElements || w.oneIn(2))
    w.observe(t);
  else
    w.add(t);
}

Tensor Site::fill(const string &scalar, const Type &type) {
  return w.tensor(type, "linalg.fill ins({0} : {1}) outs({2} : {3}) -> {3}",
                  scalar, type.element, w.destination(type), type);
}

Tensor Site::literal(const Type &type) {
  if (w.oneIn(3))
    return w.tensor(type, "tensor.splat {0} : {1}", w.scalar(type.element),
                    type);
  if (w.oneIn(3))
    return w.tensor(type, "arith.constant {0} : {1}", w.dense(type, w.oneIn(2)),
                    type);
  Strings scalars{w.scalar(type.element), w.scalar(type.element)}, elements;
  for (int64_t i = 0; i < type.count(); ++i)
    elements.push_back(w.choose(scalars));
  return w.tensor(type, "tensor.from_elements {0} : {1}", elements, type);
}

Tensor Site::pad(const Tensor &t, const string &scalar) {
  Type type = t.type;
  Strings low, high, arguments;
  unsigned most = w.oneIn(3) ? 0 : type.rank() > 2 ? 1 : 2;
  for (Dim &dim : type.dims) {
    int64_t before = w.between(0, most), after = w.between(0, most);
    low.push_back(w.mixed(before));
    high.push_back(!most || w.oneIn(2) ? w.constant(after) : w.mixed(after));
    dim.size += before + after;
    if (!dim.isStatic() || !isLiteral(low.back()) || !isLiteral(high.back()))
      dim = {dim.size + error(), w.oneIn(2) ? Dim::Static : Dim::Dynamic};
    arguments.push_back(w.fresh() + ": index");
  }
  return w.tensor(type,
                  "tensor.pad {0} low[{1}] high[{2}] {{\n^bb0({3}):\n"
                  "tensor.yield {4} : {5}\n} : {0:t} to {6}",
                  t, low, high, arguments, scalar, type.element, type);
}

Buffer Site::allocate(const Type &type) {
  Type known = w.oneIn(2) ? type : uncast(*this, type);
  Buffer buffer{
      w.value("memref.alloc({0}) : {1}", w.dynamicSizes(known), known.memref()),
      known};
  buffer = cast(buffer, type);
  unsigned rank = type.rank();
  w.emit("linalg.generic {{indexing_maps = [{0}], iterator_types = [{1}]} "
         "outs({2} : {2:t}) {{\n^bb0({3}: {4}):",
         affineMap(rank, iota(rank)), Strings(rank, "\"parallel\""), buffer,
         w.fresh(), type.element);
  Strings place;
  for (unsigned position = 0; position < rank; ++position)
    place.push_back(w.value("linalg.index {0} : index", position));
  w.emit("linalg.yield {0} : {1}\n}",
         w.narrow(w.mixIndices(w.scope.number, place), type.element),
         type.element);
  return buffer;
}

void Site::release(const Buffer &buffer) {
  w.emit("memref.dealloc {0} : {0:t}", buffer);
}

Buffer Site::cast(const Buffer &buffer, const Type &type,
                  const string &layout) {
  Buffer result{buffer.name, type, layout};
  if (result.typeStr() != buffer.typeStr())
    result.name = w.value("memref.cast {0} : {0:t} to {1:t}", buffer, result);
  return result;
}

void writeIdiom(Writer &w, const std::vector<Idiom> &idioms) {
  Site site{w, /*isDead=*/w.oneIn(4)};
  Idiom idiom = w.choose(idioms);
  if (!site.isDead)
    return idiom(site);
  Types types{w.anyType()};
  string never =
      w.value("arith.cmpi ne, {0}, {1} : index", w.opaque(0), w.constant(0));
  w.add(writeIf(w, never, types, [&](bool isThen) {
    if (isThen)
      idiom(site);
    return w.finishBlock(types);
  }));
}

} // namespace mlir::braid::test::generator
