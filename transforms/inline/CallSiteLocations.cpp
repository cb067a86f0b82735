#include "braid/transforms/inline/CallSiteLocations.h"

#include "llvm/Support/MathExtras.h"

namespace mlir::braid::inlining {

/// Rebuilding gives a height of about twice the logarithm of the frame count,
/// so the distance from there to this limit pays for the next rebuild.
static constexpr unsigned kMaxHeight = 96;

CallSiteLocations::Shape CallSiteLocations::measure(Location loc) {
  auto node = dyn_cast<CallSiteLoc>(loc);
  if (!node)
    return {};
  if (auto known = shapes.find(loc); known != shapes.end())
    return known->second;
  Shape callee = measure(node.getCallee());
  Shape caller = measure(node.getCaller());
  Shape shape = {llvm::SaturatingAdd(callee.frames, caller.frames),
                 std::max(callee.height, caller.height) + 1};
  shapes[loc] = shape;
  return shape;
}

/// Splits `loc` into its largest subtrees that are short for their size.
void CallSiteLocations::collectBalanced(Location loc,
                                        SmallVectorImpl<Location> &pieces) {
  Shape shape = measure(loc);
  if (shape.height <= 2 * llvm::Log2_64(shape.frames))
    return pieces.push_back(loc);
  auto node = cast<CallSiteLoc>(loc);
  collectBalanced(node.getCallee(), pieces);
  collectBalanced(node.getCaller(), pieces);
}

/// Halves by frames rather than by pieces, which puts tall pieces near the top.
Location CallSiteLocations::joinBalanced(ArrayRef<Location> pieces) {
  if (pieces.size() == 1)
    return pieces.front();
  size_t split = 1;
  size_t end = pieces.size() - 1;
  uint64_t before = measure(pieces.front()).frames;
  uint64_t after = measure(pieces.back()).frames;
  while (split < end) {
    if (before < after)
      before += measure(pieces[split++]).frames;
    else
      after += measure(pieces[--end]).frames;
  }
  return CallSiteLoc::get(joinBalanced(pieces.take_front(split)),
                          joinBalanced(pieces.drop_front(split)));
}

Location CallSiteLocations::shorten(Location loc) {
  if (measure(loc).height < kMaxHeight)
    return loc;
  SmallVector<Location> pieces;
  collectBalanced(loc, pieces);
  return joinBalanced(pieces);
}

} // namespace mlir::braid::inlining
