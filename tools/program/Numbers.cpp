#include "braid/tools/program/Numbers.h"

#include "mlir/IR/BuiltinTypes.h"

namespace mlir::braid {

std::optional<NumberFormat> getNumberFormat(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    std::optional<NumberFormat> format =
        getNumberFormat(complex.getElementType());
    if (format) {
      format->kind = format->kind == 'f' && format->bytes >= 4 ? 'c' : 'V';
      format->bytes *= 2;
    }
    return format;
  }
  if (!type.isIntOrIndexOrFloat())
    return std::nullopt;
  unsigned width = type.isIndex() ? IndexType::kInternalStorageBitWidth
                                  : type.getIntOrFloatBitWidth();
  // Targets differ in how they pad anything wider.
  if (width == 0 || width > 128)
    return std::nullopt;
  char kind = 'V';
  if (type.isSignlessInteger(1))
    kind = 'b';
  else if (type.isIntOrIndex() && width <= 64)
    kind = type.isUnsignedInteger() ? 'u' : 'i';
  else if (isa<Float16Type, Float32Type, Float64Type, Float80Type>(type))
    kind = 'f';
  return NumberFormat{kind, llvm::PowerOf2Ceil(llvm::divideCeil(width, 8)),
                      width};
}

} // namespace mlir::braid
