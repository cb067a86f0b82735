// Which memory each op may touch, in a form that compares in constant time.

#ifndef BRAID_TRANSFORMS_GPU_FOOTPRINTS_H
#define BRAID_TRANSFORMS_GPU_FOOTPRINTS_H

#include "Effects.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <bitset>

namespace mlir::braid::gpu_detail {

/// A bit stands for buffers that may alias. When the bits run out, unrelated
/// buffers share one, which can only add order.
struct Footprint {
  using Bits = std::bitset<256>;
  Bits touched;
  Bits written;

  /// Conflicts with any op that touches memory or runs on the device.
  static Footprint everything() { return {~Bits(), ~Bits()}; }

  bool conflictsWith(const Footprint &other) const {
    return ((written & other.touched) | (touched & other.written)).any();
  }
  bool contains(const Footprint &other) const {
    return ((other.touched & ~touched) | (other.written & ~written)).none();
  }
  bool operator==(const Footprint &other) const {
    return touched == other.touched && written == other.written;
  }
  /// What of this lies outside `other`.
  Footprint operator-(const Footprint &other) const {
    return {(touched & ~other.touched) | (written & ~other.written),
            written & ~other.written};
  }
  Footprint &operator|=(const Footprint &other) {
    touched |= other.touched;
    written |= other.written;
    return *this;
  }
};

/// Leaves out ops that touch nothing. An op's footprint includes its regions
/// only if it runs on the device; a terminator's has the stack that it frees.
using Footprints = DenseMap<Operation *, Footprint>;

/// Serves all the functions of a run, so that each kernel is read once.
class FootprintAnalysis {
public:
  /// With `groupOperands`, the buffers of one device op count as one buffer in
  /// the whole function, so that two chains never have to join. With
  /// `separateViews`, disjoint views of a buffer do not conflict.
  FootprintAnalysis(bool groupOperands, bool separateViews)
      : groupOperands(groupOperands), separateViews(separateViews) {}

  Footprints run(FunctionOpInterface function);

private:
  class Scanner;

  bool groupOperands, separateViews;
  KernelReader kernels;
};

} // namespace mlir::braid::gpu_detail

#endif // BRAID_TRANSFORMS_GPU_FOOTPRINTS_H
