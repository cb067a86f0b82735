#include "braid/tools/program/Globals.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

#include <sys/resource.h>
#include <sys/sysinfo.h>

using namespace mlir;

static double getMemoryLimit() {
  struct sysinfo machine = {};
  sysinfo(&machine);
  double bytes =
      double(machine.totalram + machine.totalswap) * machine.mem_unit;
  for (auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit; getrlimit(resource, &limit) == 0)
      bytes = std::min(bytes, double(limit.rlim_cur));
  return bytes;
}

/// A float, which cannot wrap. Padding is not counted.
static double countBytes(Type type, const DataLayout &layout) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return double(array.getNumElements()) *
           countBytes(array.getElementType(), layout);
  if (auto record = dyn_cast<LLVM::LLVMStructType>(type)) {
    double bytes = 0;
    for (Type field : record.getBody())
      bytes += countBytes(field, layout);
    return bytes;
  }
  if (auto shaped = dyn_cast<ShapedType>(type);
      shaped && shaped.hasStaticShape()) {
    double bytes = countBytes(shaped.getElementType(), layout);
    for (int64_t size : shaped.getShape())
      bytes *= double(size);
    return bytes;
  }
  if (type.isIntOrIndexOrFloat() ||
      isa<ComplexType, LLVM::LLVMPointerType>(type))
    return double(layout.getTypeSize(type).getFixedValue());
  return 0;
}

/// Returns the type and initial value of the data that `op` defines, if any.
static std::pair<Type, Attribute> getData(Operation *op) {
  if (auto global = dyn_cast<memref::GlobalOp>(op);
      global && !global.isExternal())
    return {global.getType(), global.getInitialValueAttr()};
  if (auto global = dyn_cast<LLVM::GlobalOp>(op);
      global && (global.getValueOrNull() || global.getInitializerBlock()))
    return {global.getType(), global.getValueOrNull()};
  if (ElementsAttr value; matchPattern(op, m_Constant(&value)))
    return {value.getType(), value};
  return {};
}

/// Data other than zeros is in LLVM's module, in the object file and in the
/// loaded program, all at once.
static int countCopies(Attribute value) {
  bool isBlank = !isa_and_present<ElementsAttr>(value) ||
                 matchPattern(value, m_Zero()) ||
                 matchPattern(value, m_PosZeroFloat());
  return isBlank ? 1 : 3;
}

LogicalResult braid::checkGlobalsFit(ModuleOp module) {
  DataLayout layout(module);
  Operation *largest = nullptr;
  double largestBytes = 0, needed = 0;
  module.walk([&](Operation *op) {
    auto [type, value] = getData(op);
    if (!type)
      return;
    double bytes = countBytes(type, layout);
    needed += bytes * countCopies(value);
    if (bytes > largestBytes) {
      largest = op;
      largestBytes = bytes;
    }
  });
  double limit = getMemoryLimit();
  if (needed <= limit)
    return success();
  auto show = [](double bytes) {
    return llvm::formatv("{0:f0}", +bytes).str();
  };
  return emitError(largest->getLoc())
         << "no memory for a constant or global of " << show(largestBytes)
         << " bytes; compiling the program's data takes " << show(needed)
         << " bytes, and the limit is " << show(limit);
}
