// Idioms for the rewrites of reshapes, which tensors and buffers share.

#include "Idioms.h"

using namespace mlir::braid::test::generator;

namespace {
/// Two types of which one is the other with groups of dimensions collapsed.
struct Reshape {
  Type collapsed, expanded;
  Strings groups;
};

/// A tensor, or a buffer without a layout, on its way through reshapes.
struct Chain {
  Site &s;
  bool isBuffer;
  string name;

  string spell(const Type &type) const {
    return isBuffer ? type.memref() : type.str();
  }
  const char *dialect() const { return isBuffer ? "memref" : "tensor"; }

  void collapse(const Reshape &r) {
    name = s.w.value("{0}.collapse_shape {1} [{2}] : {3} into {4}", dialect(),
                     name, r.groups, spell(r.expanded), spell(r.collapsed));
  }
  void expand(const Reshape &r) {
    Strings sizes;
    for (Dim dim : r.expanded.dims)
      sizes.push_back(s.w.oneIn(8) ? std::to_string(dim.size) : s.w.size(dim));
    name = s.w.value(
        "{0}.expand_shape {1} [{2}] output_shape [{3}] : {4} into {5}",
        dialect(), name, r.groups, sizes, spell(r.collapsed),
        spell(r.expanded));
  }
};
} // namespace

/// `type` with dimension `i` merged into the one before, if `joins` has bit
/// `i`.
static Type join(const Type &type, unsigned joins) {
  Dims dims;
  for (auto [position, dim] : llvm::enumerate(type.dims)) {
    if (joins >> position & 1)
      dims.back() = {dims.back().size * dim.size,
                     std::max(dims.back().kind, dim.kind)};
    else
      dims.push_back(dim);
  }
  return type.withDims(dims);
}

/// Joins or parts one or two more dimensions, and returns the new joins.
static unsigned step(Chain &chain, const Type &finest, unsigned joins) {
  Writer &w = chain.s.w;
  auto anyBit = [&] { return 2u << w.roll(finest.rank() - 1); };
  unsigned bit = anyBit(), bits = bit | (w.oneIn(2) ? anyBit() : 0);
  bool expands = joins & bit;
  unsigned few = expands ? joins & ~bits : joins;
  unsigned many = expands ? joins : joins | bits;
  std::vector<Integers> groups;
  for (int64_t position = 0, next = 0; position < finest.rank(); ++position) {
    if (!(many >> position & 1))
      groups.emplace_back();
    if (!(few >> position & 1))
      groups.back().push_back(next++);
  }
  Reshape reshape{join(finest, many), join(finest, few), {}};
  for (const Integers &group : groups)
    reshape.groups.push_back(format("[{0}]", group));
  expands ? chain.expand(reshape) : chain.collapse(reshape);
  return expands ? few : many;
}

static Tensor reshapeTwice(Site &s, bool isBuffer,
                           llvm::function_ref<string(const Type &)> start) {
  Writer &w = s.w;
  Type finest = w.newType(w.between(3, 4));
  finest = w.oneIn(2) ? finest.asStatic() : s.retype(finest);
  unsigned all = (1u << finest.rank()) - 2, joins = w.roll(all + 1) & all;
  Chain chain{s, isBuffer, start(join(finest, joins))};
  joins = step(chain, finest, joins);
  // A flat value may be expanded to other sizes than it had.
  if (joins == all && w.oneIn(2))
    finest = finest.select(w.permutation(finest.rank()));
  joins = step(chain, finest, joins);
  return {chain.name, join(finest, joins)};
}

static void tensors(Site &s) {
  s.use(reshapeTwice(s, /*isBuffer=*/false, [&](const Type &type) {
    if (type.isStatic() && s.w.oneIn(2))
      return s.literal(type).name;
    return s.w.oneIn(4) ? s.fill(s.w.scalar(type.element), type).name
                        : s.input(type).name;
  }));
}

static void buffers(Site &s) {
  Buffer buffer;
  Tensor view = reshapeTwice(s, /*isBuffer=*/true, [&](const Type &type) {
    buffer = s.allocate(type);
    return buffer.name;
  });
  s.w.observe(Buffer{view.name, view.type});
  s.release(buffer);
}

/// Changes the dynamic size beside a static zero.
static void noElements(Site &s) {
  Writer &w = s.w;
  Dim some{2, Dim::Dynamic}, more{3, Dim::Dynamic};
  Type flat{{{0, Dim::Dynamic}}}, from{{{0}, some}}, to{{{0}, more}};
  Strings groups{"[0, 1]"};
  if (w.oneIn(2)) {
    from.dims.push_back({1});
    groups = {"[0, 1, 2]"};
  }
  Buffer buffer{
      w.value("memref.alloc({0}) : {1}", w.opaque(some.size), from.memref()),
      from};
  Chain chain{s, /*isBuffer=*/true, buffer.name};
  chain.collapse({flat, from, groups});
  chain.expand({flat, to, {"[0, 1]"}});
  w.observe(Buffer{chain.name, to});
  s.release(buffer);
}

/// Collapses rows that have gaps between them if the code never runs.
static void collapseRows(Site &s) {
  Writer &w = s.w;
  Buffer buffer = s.allocate(Type::get({8}));
  int64_t stride = 2 + s.error();
  Type type = Type::get({2, 2});
  Buffer rows{w.fresh(), type, format(", strided<[{0}, 1]>", stride)};
  w.emit("{0} = memref.reinterpret_cast {1} to offset: [0], sizes: [2, 2], "
         "strides: [{2}, 1] : {1:t} to {0:t}",
         rows, buffer, stride);
  Buffer flat{w.fresh(), Type::get({4}), ", strided<[1]>"};
  w.emit("{0} = memref.collapse_shape {1} [[0, 1]] : {1:t} into {0:t}", flat,
         s.cast(rows, type, ", strided<[?, 1]>"));
  w.observe(flat);
  s.release(buffer);
}

static void byShape(Site &s) {
  Writer &w = s.w;
  Tensor t = w.pick(s.retype(w.anyType(1, 2)));
  for (unsigned count = w.between(1, 2); count; --count) {
    Type type = s.retype(join(t.type, 2 * w.roll(2)));
    if (!t.type.isStatic())
      type.dims[0].size += s.error();
    Strings sizes;
    for (Dim dim : type.dims)
      sizes.push_back(w.operand(dim.size));
    Type shape = Type::get({type.rank()}, "index");
    t = w.tensor(type, "tensor.reshape {0}({1}) : ({0:t}, {2}) -> {3}", t,
                 w.value("tensor.from_elements {0} : {1}", sizes, shape), shape,
                 type);
  }
  s.use(t);
}

static const Family families[] = {
    {"idiom-reshape", 30,
     [](Writer &w) { writeIdiom(w, {tensors, tensors, tensors, byShape}); }},
    {"idiom-reshape-buffer", 25,
     [](Writer &w) {
       writeIdiom(
           w, {buffers, buffers, buffers, buffers, collapseRows, noElements});
     }},
};
