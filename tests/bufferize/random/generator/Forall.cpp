// Parallel loops, whose iterations each give a tile of every output.

#include "Writer.h"

using namespace mlir::braid::test::generator;

namespace {
/// One induction variable, and the dimension that it divides.
struct Axis {
  int64_t position, count, tile;
  /// Whether a tile is every `count`th element, and not a run of them.
  bool isCyclic;
  string index;
};
} // namespace

static Slice getTile(Writer &w, const Type &type,
                     const std::vector<Axis> &axes) {
  Slice slice{
      Strings(type.rank(), "0"), {}, Strings(type.rank(), "1"), type, type};
  for (const Axis &axis : axes) {
    slice.extent.dims[axis.position] = w.dim(axis.tile);
    slice.offsets[axis.position] = axis.index;
    if (axis.isCyclic)
      slice.strides[axis.position] = std::to_string(axis.count);
    else if (axis.tile > 1)
      slice.offsets[axis.position] =
          w.value("affine.apply affine_map<(d0) -> (d0 * {0})>({1})", axis.tile,
                  axis.index);
  }
  for (Dim dim : slice.extent.dims)
    slice.sizes.push_back(w.size(dim));
  slice.type = w.oneIn(2) ? slice.extent : w.dropUnitDims(slice.extent);
  return slice;
}

static void forall(Writer &w) {
  Type first = w.anyType(1);
  std::vector<Axis> axes;
  Strings indices, counts;
  bool coversAll = true;
  for (int64_t position : w.permutation(first.rank())) {
    int64_t size = first.dims[position].size;
    int64_t count =
        size == 1 || w.oneIn(8) ? 1 : w.between(2, std::min<int64_t>(size, 4));
    axes.push_back({position, count, size / count, w.oneIn(5), w.fresh()});
    coversAll &= size % count == 0;
    indices.push_back(axes.back().index);
    counts.push_back(w.mixed(count));
    if (axes.size() == 2 || !w.oneIn(3))
      break;
  }
  Tensors inits;
  std::vector<bool> isDefined;
  for (unsigned count = w.between(1, 3); count; --count) {
    Type type = w.oneIn(3) ? w.typeOf(first.sizes(), first.element) : first;
    isDefined.push_back(!coversAll || !w.oneIn(3));
    inits.push_back(isDefined.back() ? w.pick(type) : w.empty(type));
  }
  Tensors shared = w.declare(typesOf(inits)),
          results = w.declare(typesOf(inits));
  w.emit("{0} = scf.forall ({1}) in ({2}) shared_outs({3}) -> ({0:t}) {{",
         results, indices, counts, bindings(shared, inits));
  w.nested([&] {
    w.isolate();
    w.scope.number = w.mixIndices(w.scope.number, indices);
    std::vector<Slice> tiles;
    Types types;
    for (auto [i, output] : llvm::enumerate(shared)) {
      const Slice &tile = tiles.emplace_back(getTile(w, output.type, axes));
      types.push_back(tile.type);
      if (isDefined[i] && w.oneIn(2)) {
        w.scope.live.push_back(w.extractSlice(output, tile));
      } else if (!w.oneIn(3)) {
        Tensor input = w.extractSlice(w.pick(output.type), tile);
        w.add(w.oneIn(3) ? input
                         : w.map({input}, w.extractSlice(output, tile),
                                 /*readsOutput=*/false));
      }
    }
    w.statements(w.roll(3));
    Tensors parts = w.finishBlock(types);
    w.emit("scf.forall.in_parallel {{");
    for (int64_t i : w.permutation(shared.size()))
      if (!isDefined[i] || !w.oneIn(12))
        w.emit(
            "tensor.parallel_insert_slice {0} into {1}{2} : {0:t} into {1:t}",
            parts[i], shared[i], tiles[i]);
    w.emit("}\n}");
  });
  w.add(results);
}

static const Family family("forall", 20, forall, Nests);
