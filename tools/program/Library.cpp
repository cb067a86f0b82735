#include "braid/tools/program/Library.h"

#include "braid/runtime/Recovery.h"
#include "braid/tools/program/Heap.h"
#include "braid/tools/program/Translation.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

#include <cstdio>
#include <mutex>

namespace mlir::braid {

/// Whether a buffer may outlive a call without being its result. It takes a
/// global or an external function that handles memrefs or pointers.
static bool mayKeepBuffers(ModuleOp module) {
  auto isAddress = [](Type type) {
    return isa<BaseMemRefType, LLVM::LLVMPointerType>(type);
  };
  return llvm::any_of(module.getOps(), [&](Operation &op) {
    if (auto function = dyn_cast<FunctionOpInterface>(op))
      return function.isExternal() &&
             (llvm::any_of(function.getArgumentTypes(), isAddress) ||
              llvm::any_of(function.getResultTypes(), isAddress));
    if (auto global = dyn_cast<memref::GlobalOp>(op))
      return isAddress(global.getType().getElementType());
    auto global = dyn_cast<LLVM::GlobalOp>(op);
    return global && !global.getConstant();
  });
}

std::unique_ptr<Library> Library::create(ModuleOp module,
                                         const Options &options) {
  bool recordsHeap = !mayKeepBuffers(module);
  FailureOr<std::vector<Export>> exports =
      lowerForExport(module, options.entries, options.lowering);
  if (failed(exports))
    return nullptr;
  std::unique_ptr<Library> library(new Library);
  library->exports = std::move(*exports);
  library->threads = options.threads;
  library->needsScheduler = usesTasks(module) || options.threads > 1;

  Jit::Options compiling;
  compiling.libraryPaths = options.libraryPaths;
  compiling.level = options.level;
  if (recordsHeap)
    compiling.symbols = HeapRecord::getSymbols(library->needsScheduler);
  for (const Export &function : library->exports)
    compiling.exported.push_back(function.packedName);
  library->jit = Jit::create(module, compiling);
  if (!library->jit)
    return nullptr;
  if (llvm::Error error = library->jit->runConstructors()) {
    module.emitError(toString(std::move(error)));
    return nullptr;
  }
  for (StringRef name : compiling.exported)
    library->functions.push_back(
        reinterpret_cast<void (*)(void *)>(library->jit->lookup(name)));
  return library;
}

Library::~Library() {
  if (jit)
    llvm::consumeError(jit->runDestructors());
}

std::optional<std::string> Library::call(size_t index, void **slots) const {
  // The runtime has one set of tasks, and cannot tell whose has failed.
  static std::mutex schedulerMutex;
  std::unique_lock lock(schedulerMutex, std::defer_lock);
  if (needsScheduler)
    lock.lock();
  HeapRecord heap(needsScheduler);
  void *argument = static_cast<void *>(slots);
  std::optional<std::string> error =
      needsScheduler ? runtime::tryRun(static_cast<int32_t>(threads),
                                       functions[index], argument)
                     : runtime::tryCall(functions[index], argument);
  if (error)
    heap.freeAll();
  std::fflush(stdout);
  return error;
}

} // namespace mlir::braid
