// Statements on memrefs, and those that go between memrefs and tensors.

#include "Buffers.h"

#include "Control.h"
#include "Vectors.h"

namespace mlir::braid::test::generator {

static void fill(Writer &w, const Buffer &buffer) {
  w.emit("linalg.fill ins({0} : {1}) outs({2} : {2:t})",
         w.scalar(buffer.type.element), buffer.type.element, buffer);
}

static void store(Writer &w, const Buffer &buffer) {
  w.emit("memref.store {0}, {1}[{2}] : {1:t}",
         w.narrow(w.scope.number, buffer.type.element), buffer,
         w.indices(buffer.type));
}

static void materialize(Writer &w, const Buffer &buffer) {
  w.emit("bufferization.materialize_in_destination {0} in writable {1} : "
         "({0:t}, {1:t}) -> ()",
         w.pick(buffer.type), buffer);
}

static Buffer allocateUndefined(Writer &w, const Type &type) {
  return {
      w.value("memref.alloc({0}) : {1}", w.dynamicSizes(type), type.memref()),
      type};
}

Buffer allocate(Writer &w, const Type &type) {
  Buffer buffer = allocateUndefined(w, type);
  if (w.oneIn(3)) {
    materialize(w, buffer);
    return buffer;
  }
  fill(w, buffer);
  if (w.oneIn(2))
    store(w, buffer);
  return buffer;
}

Buffer toBuffer(Writer &w, const Tensor &t, bool isWritable) {
  return {w.value("bufferization.to_buffer {0} {1}: {0:t} to {2}", t,
                  isWritable ? "" : "read_only ", t.type.memref()),
          t.type, "", isWritable};
}

static Tensor snapshot(Writer &w, const Buffer &buffer, bool isRestrict) {
  return w.tensor(buffer.type, "bufferization.to_tensor {0} {1}: {0:t} to {2}",
                  buffer, isRestrict ? "restrict " : "", buffer.type);
}

/// A stride or an offset of a layout, unless it is dynamic.
using Known = std::optional<int64_t>;

static Known multiply(Known a, const string &entry) {
  if (entry == "0")
    return 0;
  return a && isLiteral(entry) ? Known(*a * std::stoi(entry)) : std::nullopt;
}

static string spell(Known n) { return n ? std::to_string(*n) : "?"; }

/// `whole` has the identity layout.
static Buffer subview(Writer &w, const Buffer &whole) {
  Slice slice = w.slice(whole.type);
  Buffer view = whole;
  view.type.dims.clear();
  view.mayEscape = false;
  Strings strides;
  // The verifier may take a mix of dropped and kept unit sizes for another.
  bool keepsUnits = w.oneIn(2);
  Known stride = 1, offset = 0;
  for (unsigned i = whole.type.rank(); i-- > 0;) {
    Known step = multiply(stride, slice.offsets[i]);
    offset = offset && step ? Known(*offset + *step) : std::nullopt;
    if (Dim dim = slice.extent.dims[i]; !(dim == Dim{1}) || keepsUnits) {
      view.type.dims.insert(view.type.dims.begin(), dim);
      strides.insert(strides.begin(),
                     spell(multiply(stride, slice.strides[i])));
    }
    Dim dim = whole.type.dims[i];
    stride =
        stride && dim.isStatic() ? Known(*stride * dim.size) : std::nullopt;
  }
  view.layout = format(", strided<[{0}], offset: {1}>", strides, spell(offset));
  view.name =
      w.value("memref.subview {0}{1} : {0:t} to {2:t}", whole, slice, view);
  return view;
}

/// Calls a new function that works on `buffer` and on a tensor.
static void lend(Writer &w, const Buffer &buffer) {
  string name = w.fresh("@f");
  Buffer argument = buffer;
  argument.name = "%buffer";
  argument.mayEscape = false;
  Tensor t{"%tensor", w.oneIn(2) ? buffer.type : w.looseType()};
  string header =
      format("func.func {0}{1}(%number: i64, {2:d}, {3:d}) -> {3:t}{4}",
             w.oneIn(3) ? "" : "private ", name, argument, t,
             w.oneIn(2) ? "" : " attributes {no_inline}");
  w.function(header, [&] {
    w.scope.number = "%number";
    w.scope.live = {t};
    workOn(w, {argument});
    w.emit("return {0} : {0:t}", w.finishBlock({t.type}));
  });
  w.add(w.tensor(t.type,
                 "func.call {0}({1}, {2}, {3}) : (i64, {2:t}, {3:t}) -> {3:t}",
                 name, w.scope.number, buffer, w.pick(t.type)));
}

void useBuffer(Writer &w, const Buffer &buffer) {
  unsigned kind = w.roll(16);
  bool mayNest = w.scope.depth < 3 && w.hasRoom();
  if (kind < 5 && buffer.isWritable) {
    kind < 3   ? store(w, buffer)
    : kind < 4 ? fill(w, buffer)
               : materialize(w, buffer);
  } else if (kind >= 5 && kind < 9 && buffer.maySnapshot) {
    Tensor t = snapshot(w, buffer, /*isRestrict=*/false);
    w.add(t);
    if (mayNest && w.oneIn(4))
      workOn(w, {buffer, toBuffer(w, t, w.oneIn(2))});
  } else if (kind == 9 && buffer.layout.empty() && buffer.type.rank()) {
    w.scope.buffers.push_back(subview(w, buffer));
    useBuffer(w, Buffer(w.scope.buffers.back()));
  } else if (kind == 10 && mayNest) {
    lend(w, buffer);
  } else if (kind == 11 && w.isEnabled("transfer-part")) {
    transferBuffer(w, buffer);
  } else if (kind == 12 && w.isEnabled("alloc-kept")) {
    Buffer copy = allocateUndefined(w, buffer.type);
    copy.mayEscape = true;
    w.emit("memref.copy {0}, {1} : {0:t} to {1:t}", buffer, copy);
    w.scope.buffers.push_back(copy);
  } else {
    w.observe(
        w.value("memref.load {0}[{1}] : {0:t}", buffer, w.indices(buffer.type)),
        buffer.type.element);
  }
}

void workOn(Writer &w, const std::vector<Buffer> &buffers) {
  size_t outer = w.scope.buffers.size();
  llvm::append_range(w.scope.buffers, buffers);
  for (unsigned count = w.between(1, 4); count; --count)
    w.oneIn(3) ? w.statements(1) : useBuffer(w, w.choose(buffers));
  for (const Buffer &buffer : buffers)
    if (!w.oneIn(4))
      w.observe(buffer);
  w.scope.buffers.resize(outer);
}

/// Sometimes makes the only snapshot that a new buffer will have.
static Buffer maybeRestrict(Writer &w, Buffer buffer) {
  if (w.oneIn(3)) {
    if (buffer.isWritable && w.oneIn(2))
      store(w, buffer);
    buffer.maySnapshot = false;
    Tensor t = snapshot(w, buffer, /*isRestrict=*/true);
    w.add(t);
    if (w.oneIn(3))
      workOn(w, {buffer, toBuffer(w, t, !w.oneIn(3))});
  }
  return buffer;
}

static void viewAsBuffer(Writer &w) {
  Tensor t = w.pick(w.anyType(), /*mayRetire=*/w.oneIn(2));
  std::vector<Buffer> buffers{maybeRestrict(w, toBuffer(w, t, !w.oneIn(3)))};
  if (w.oneIn(3)) {
    if (w.oneIn(2))
      workOn(w, buffers);
    buffers.push_back(toBuffer(w, t, !w.oneIn(3)));
  }
  workOn(w, buffers);
}

static void allocateAndFree(Writer &w) {
  // A check would skip the free.
  Types guarded = std::exchange(w.scope.guarded, {});
  Buffer buffer = maybeRestrict(w, allocate(w, w.anyType()));
  workOn(w, {buffer});
  w.emit("memref.dealloc {0} : {0:t}", buffer);
  w.scope.guarded = guarded;
}

static void allocateAndKeep(Writer &w) {
  Buffer buffer = allocate(w, w.anyType());
  buffer.mayEscape = true;
  buffer = maybeRestrict(w, buffer);
  w.scope.buffers.push_back(buffer);
  workOn(w, {buffer});
}

static void useGlobal(Writer &w) {
  Type type = w.anyType().asStatic();
  bool isWritable = !w.scope.isPure && !w.oneIn(3);
  string name = (isWritable ? "@cells_" : "@table_") + type.shape();
  w.global(name, format("memref.global \"private\" {0}{1} : {2} = {3}",
                        isWritable ? "" : "constant ", name, type.memref(),
                        w.dense(type, /*isSplat=*/false)));
  workOn(w, {{w.value("memref.get_global {0} : {1}", name, type.memref()), type,
              "", isWritable}});
}

static void useAny(Writer &w) {
  if (!w.scope.buffers.empty())
    useBuffer(w, w.choose(w.scope.buffers));
}

static const Family families[] = {
    {"to-buffer", 20, viewAsBuffer},     {"alloc-freed", 10, allocateAndFree},
    {"alloc-kept", 12, allocateAndKeep}, {"global-memref", 7, useGlobal},
    {"buffer-use", 100, useAny},
};

} // namespace mlir::braid::test::generator
