#include "braid/tools/run/HostArray.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::braid {

HostArray::HostArray(Type type, const void *value)
    : element(getElementTypeOrSelf(type)),
      format(getNumberFormat(element).value_or(NumberFormat())),
      data(static_cast<const char *>(value)) {
  auto buffer = dyn_cast<BaseMemRefType>(type);
  if (!buffer)
    return;
  struct Unranked {
    int64_t rank;
    const DescriptorHead *head;
  };
  auto [rank, head] = buffer.hasRank()
                          ? Unranked{buffer.getRank(),
                                     static_cast<const DescriptorHead *>(value)}
                          : *static_cast<const Unranked *>(value);
  data = head->aligned + head->offset * static_cast<int64_t>(format.bytes);
  sizes = ArrayRef(reinterpret_cast<const int64_t *>(head + 1), rank);
  strides = ArrayRef(sizes.end(), rank);
}

} // namespace mlir::braid
