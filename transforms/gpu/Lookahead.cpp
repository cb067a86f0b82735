#include "Lookahead.h"

#include "Tokens.h"

namespace mlir::braid::gpu_detail {
namespace {

constexpr size_t kWindow = 64;

class Lookahead {
public:
  explicit Lookahead(const Footprints &footprints) : footprints(footprints) {}

  /// Lists the ops of `regions`, and then looks ahead from those that are not
  /// in an inner loop.
  void visit(MutableArrayRef<Region> regions, bool repeats) {
    size_t begin = ops.size();
    SmallVector<size_t> own;
    for (Region &region : regions)
      list(region, own);
    for (size_t position : own)
      lookAhead(position, repeats ? begin : position);
  }

  Footprints concurrent;

private:
  void list(Region &region, SmallVectorImpl<size_t> &own) {
    for (Operation &op : region.getOps()) {
      Role role = getRole(&op);
      if (auto found = footprints.find(&op); found != footprints.end()) {
        if (role == Role::Device)
          own.push_back(ops.size());
        ops.push_back({&op, role == Role::Device, &found->second});
      }
      if (role == Role::Loop)
        visit(op.getRegions(), /*repeats=*/true);
      else if (role != Role::Device && !isa<SymbolOpInterface>(op))
        for (Region &inner : op.getRegions())
          list(inner, own);
    }
  }

  /// After the last op it goes on from `restart`.
  void lookAhead(size_t position, size_t restart) {
    Footprint dependent = *ops[position].footprint, independent;
    size_t count = ops.size() - restart;
    for (size_t distance : llvm::seq<size_t>(1, std::min(count, kWindow))) {
      const Entry &next =
          ops[restart + (position - restart + distance) % count];
      if (!next.footprint->conflictsWith(dependent))
        independent |= *next.footprint;
      else if (next.isOnDevice)
        dependent |= *next.footprint;
      else
        break;
    }
    if (independent.touched.any())
      concurrent[ops[position].op] = independent;
  }

  struct Entry {
    Operation *op;
    bool isOnDevice;
    const Footprint *footprint;
  };

  const Footprints &footprints;
  SmallVector<Entry> ops;
};

} // namespace

Footprints findConcurrent(FunctionOpInterface function,
                          const Footprints &footprints) {
  Lookahead lookahead(footprints);
  Region &body = function.getFunctionBody();
  lookahead.visit(body, /*repeats=*/!body.hasOneBlock());
  return std::move(lookahead.concurrent);
}

} // namespace mlir::braid::gpu_detail
