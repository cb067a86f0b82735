#include "braid/transforms/bufferize/ir/Masks.h"

using namespace mlir;

void braid::bufferize::clearMask(vector::MaskOp mask) {
  Block *body = mask.getMaskBlock();
  auto masked = body->getOps<vector::MaskableOpInterface>();
  if (masked.empty())
    return;
  Operation *op = *masked.begin();
  while (op->getPrevNode())
    body->front().moveBefore(mask);
  while (op->getNextNode() != &body->back())
    body->back().getPrevNode()->moveAfter(mask);
}
