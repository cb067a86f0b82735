// Idioms for the rewrites of `memref`, other than reshapes.

#include "Control.h"
#include "Idioms.h"

using namespace mlir::braid::test::generator;

static string anyLayout(const Type &type) {
  return format(", strided<[{0}], offset: ?>", Strings(type.rank(), "?"));
}

static void store(Writer &w, const Buffer &buffer) {
  w.emit("memref.store {0}, {1}[{2}] : {1:t}", w.scalar(buffer.type.element),
         buffer, w.indices(buffer.type));
}

static void observeSize(Writer &w, const Buffer &buffer) {
  for (int64_t position : iota(buffer.type.rank()))
    w.observe(
        w.value("memref.dim {0}, {1} : {0:t}", buffer, w.constant(position)),
        "index");
}

/// A temporary that may be only written.
static void temporary(Site &s) {
  Writer &w = s.w;
  Type type = w.newType(1);
  type.dims[0].kind = Dim::Dynamic;
  // An `async.func` is not an allocation scope.
  bool hasScope = w.oneIn(2);
  bool isOnStack = (hasScope || !w.scope.isPure) && w.oneIn(2);
  Strings sizes = w.dynamicSizes(type), place = w.indices(type);
  string item = w.scalar(type.element), result;
  if (hasScope)
    result = w.value("memref.alloca_scope -> {0} {{", type.element);
  Buffer buffer{w.value("memref.alloc{0}({1}) : {2}", isOnStack ? "a" : "",
                        sizes, type.memref()),
                type};
  w.emit("memref.store {0}, {1}[{2}] : {1:t}", item, buffer, place);
  if (w.oneIn(2))
    item = w.value("memref.load {0}[{1}] : {0:t}", buffer, place);
  if (!isOnStack)
    s.release(buffer);
  if (hasScope)
    w.emit("memref.alloca_scope.return {0} : {1}\n}", item, type.element);
  w.observe(hasScope ? result : item, type.element);
}

/// In dead code, the last cast may be to another rank or size.
static void casts(Site &s) {
  Writer &w = s.w;
  Buffer buffer = s.allocate(s.retype(w.newType(w.between(1, 2))));
  Buffer view = buffer;
  Type type = s.retype(buffer.type);
  if (w.oneIn(2)) {
    if (s.error())
      type.dims.push_back({1});
    string unranked = format("memref<*x{0}>", type.element);
    view = {w.value("memref.cast {0} : {1} to {2}",
                    w.value("memref.cast {0} : {0:t} to {1}", view, unranked),
                    unranked, type.memref()),
            type};
  }
  view = s.cast(view, s.retype(type), w.oneIn(2) ? anyLayout(type) : "");
  store(w, view);
  w.observe(w.value("memref.rank {0} : {0:t}", view), "index");
  w.observe(view);
  s.release(buffer);
}

static void copy(Site &s) {
  Writer &w = s.w;
  Type type = w.newType(w.between(1, 2));
  if (w.oneIn(4))
    type.dims[0].size = 0;
  Buffer from = s.allocate(s.retype(type)), to = s.allocate(s.retype(type));
  w.emit(w.oneIn(3) ? "linalg.copy ins({0} : {0:t}) outs({1} : {1:t})"
                    : "memref.copy {0}, {1} : {0:t} to {1:t}",
         w.oneIn(4) ? to : from, to);
  w.observe(to);
  s.release(from);
  s.release(to);
}

static Buffer subview(Writer &w, const Buffer &whole, const Slice &slice) {
  Buffer view{w.fresh(), slice.type, anyLayout(slice.type)};
  w.emit("{0} = memref.subview {1}{2} : {1:t} to {0:t}", view, whole, slice);
  return view;
}

static Slice all(Writer &w, const Type &type) {
  Slice slice{
      Strings(type.rank(), "0"), {}, Strings(type.rank(), "1"), type, type};
  for (Dim dim : type.dims)
    slice.sizes.push_back(w.size(dim));
  return slice;
}

static void subviews(Site &s) {
  Writer &w = s.w;
  Buffer buffer = s.allocate(s.retype(w.newType(w.between(1, 3))));
  Buffer view = s.cast(buffer, buffer.type, anyLayout(buffer.type));
  for (unsigned count = w.between(1, 2); count && view.type.rank(); --count)
    view =
        subview(w, view, w.oneIn(3) ? all(w, view.type) : w.slice(view.type));
  store(w, view);
  observeSize(w, view);
  w.observe(view);
  w.observe(buffer);
  s.release(buffer);
}

/// Drops the last size of `[1, n, 1]`. Dynamic strides do not show which.
static void row(Site &s) {
  Writer &w = s.w;
  Type type = Type::get({2, 3, 2}), extent = Type::get({1, w.between(2, 3), 1});
  extent.dims[1].kind = Dim::Dynamic;
  Buffer buffer = s.allocate(type);
  Slice slice = w.place(type, extent);
  slice.type = extent.select({0, 1});
  Buffer view = subview(w, s.cast(buffer, type, anyLayout(type)), slice);
  observeSize(w, view);
  w.observe(view);
  s.release(buffer);
}

static void emptyAtEnd(Site &s) {
  Writer &w = s.w;
  Type type = w.newType(1), none = type.withDims({{0, Dim::Dynamic}});
  Buffer buffer = s.allocate(type.asStatic());
  type.dims[0].kind = Dim::Dynamic;
  Slice end{{std::to_string(type.count())}, {w.opaque(0)}, {"1"}, none, none};
  w.observe(subview(w, s.cast(buffer, type, anyLayout(type)), end));
  s.release(buffer);
}

/// A view that has its source's type, but another offset and stride.
static void sameType(Site &s) {
  Writer &w = s.w;
  int64_t size = w.between(2, 3);
  Type type = Type::get({size});
  Buffer buffer = s.allocate(Type::get({2 * size}));
  Buffer view = subview(
      w, s.cast(buffer, buffer.type, anyLayout(type)),
      {{w.opaque(1)}, {std::to_string(size)}, {w.opaque(2)}, type, type});
  if (w.oneIn(2)) {
    view.name = w.value("memref.reinterpret_cast {0} to offset: [0], sizes: "
                        "[{1}], strides: [{2}] : {0:t} to {0:t}",
                        view, size, w.opaque(w.between(1, 2)));
  } else {
    view = s.cast(view, type, ", affine_map<(i)[o, s] -> (o + i * s)>");
    view.name = w.value("memref.subview {0}[{1}] [{2}] [-1] : {0:t} to {0:t}",
                        view, size - 1, size);
  }
  w.observe(view);
  s.release(buffer);
}

/// Takes a descriptor apart, and puts the same or a shorter one together.
static void metadata(Site &s) {
  Writer &w = s.w;
  Buffer buffer = s.allocate(s.retype(w.newType(1)));
  Buffer view = s.cast(buffer, buffer.type, anyLayout(buffer.type));
  if (w.oneIn(2))
    view = subview(w, view, w.place(view.type, w.slice(view.type).extent));
  string parts = w.fresh(), base = view.type.withDims({}).memref();
  w.emit("{0}:4 = memref.extract_strided_metadata {1} : {1:t} -> {2}, index, "
         "index, index",
         parts, view, base);
  bool isShort = w.oneIn(2);
  Dim size{isShort ? 1 : view.type.count(), Dim::Dynamic};
  Buffer result{w.fresh(), view.type.withDims({size}), view.layout};
  w.emit(
      "{0} = memref.reinterpret_cast {1}#0 to offset: [{1}#1], sizes: [{2}], "
      "strides: [{1}#3] : {3} to {0:t}",
      result, parts, isShort ? w.mixed(1) : parts + "#2", base);
  w.observe(result);
  s.release(buffer);
}

static const Family families[] = {
    {"idiom-memref", 30,
     [](Writer &w) {
       writeIdiom(w, {temporary, temporary, casts, copy, copy, metadata});
     }},
    {"idiom-subview", 18,
     [](Writer &w) {
       writeIdiom(w, {subviews, subviews, subviews, row, emptyAtEnd, sameType,
                      sameType});
     }},
};
