#include "Constants.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

/// The names are upstream's, such as `__constant_4xf32_0` for the second.
static std::string makeName(MemRefType type, unsigned earlier) {
  std::string name = "__constant_";
  llvm::raw_string_ostream out(name);
  llvm::interleave(type.getShape(), out, "x");
  out << 'x' << type.getElementType();
  if (earlier)
    out << '_' << earlier - 1;
  return name;
}

Value Constants::getBuffer(OpBuilder &builder, arith::ConstantOp op,
                           MemRefType type) {
  Operation *table = SymbolTable::getNearestSymbolTable(op);
  StringAttr &name = names[{table, op.getValue()}];
  if (!name) {
    OpBuilder detached(op.getContext());
    auto global = memref::GlobalOp::create(
        detached, op.getLoc(), makeName(type, counts[type]++),
        detached.getStringAttr("private"), type, op.getValue(),
        /*constant=*/true,
        alignment ? detached.getI64IntegerAttr(alignment) : nullptr);
    name = symbols.getSymbolTable(table).insert(
        global, table->getRegion(0).front().begin());
  }
  return memref::GetGlobalOp::create(builder, op.getLoc(), type, name);
}
