#ifndef BRAID_TOOLS_PROGRAM_ENTRIES_H
#define BRAID_TOOLS_PROGRAM_ENTRIES_H

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace mlir::braid {

/// Finds a function with a body, and makes it public so that passes keep it and
/// its calling convention.
FailureOr<FunctionOpInterface> keepEntry(ModuleOp module, StringRef name);

/// What awaiting a value of `type` gives, however deeply it is wrapped.
Type getAwaitedType(Type type);

/// Whether awaiting a value of `type` gives nothing.
bool isToken(Type type);

/// Builds code that calls a function on buffers, in upstream's dialects, and
/// passes values through memory in the form that they have in LLVM.
class EntryBuilder : public OpBuilder {
public:
  explicit EntryBuilder(Location loc);

  /// Calls `entry` and awaits its results. A token's result is null.
  SmallVector<Value> call(FunctionOpInterface entry, ValueRange arguments);

  Value load(Value address, Type type);
  void store(Value value, Value address);
  /// Stores `value` in a new stack slot, and returns that.
  Value spill(Value value);

  Location loc;
  Type pointerType;

private:
  LLVMTypeConverter converter;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_ENTRIES_H
