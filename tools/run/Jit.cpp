#include "braid/tools/run/Jit.h"

#include "braid/runtime/Runtime.h"
#include "braid/tools/run/Sanitizer.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/TargetSelect.h"

#include <dlfcn.h>

using namespace mlir;
using namespace mlir::braid;
namespace orc = llvm::orc;

Jit::Jit(ModuleOp module) : module(module) {}

Jit::~Jit() {
  for (const Library &library : libraries)
    if (library.shutDown)
      library.shutDown();
}

LogicalResult Jit::check(llvm::Error error) {
  if (!error)
    return success();
  std::string message = llvm::toString(std::move(error));
  return emitError(UnknownLoc::get(module.getContext()),
                   firstJitError.empty() ? message : firstJitError);
}

LogicalResult Jit::loadLibrary(StringRef path) {
  // A bare name is a file here if there is one, and else the loader's to find.
  SmallString<128> file = path;
  if (llvm::sys::fs::exists(file))
    (void)llvm::sys::fs::make_absolute(file);
  Library library = {file.c_str(),
                     dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL)};
  if (!library.handle)
    return check(llvm::createStringError(
        Twine("cannot load a shared library: ") + dlerror()));

  // Libraries written for mlir-runner may list their symbols in a callback.
  void *startUp = dlsym(library.handle, ExecutionEngine::kLibraryInitFnName);
  void *shutDown =
      dlsym(library.handle, ExecutionEngine::kLibraryDestroyFnName);
  if (startUp && shutDown) {
    reinterpret_cast<ExecutionEngine::LibraryInitFn>(startUp)(librarySymbols);
    library.shutDown =
        reinterpret_cast<ExecutionEngine::LibraryDestroyFn>(shutDown);
  }
  libraries.push_back(library);
  return success();
}

/// The user's libraries come before this process, but not what they link to:
/// all code must agree on which `malloc` it uses.
void *Jit::findSymbol(StringRef name) const {
  if (void *address = librarySymbols.lookup(name))
    return address;
  std::string symbol = name.str();
  for (const Library &library : libraries) {
    Dl_info origin;
    void *address = dlsym(library.handle, symbol.c_str());
    if (address && dladdr(address, &origin) && origin.dli_fname == library.path)
      return address;
  }
  return dlsym(RTLD_DEFAULT, symbol.c_str());
}

LogicalResult Jit::resolveDeclarations(llvm::Module &code) {
  orc::SymbolMap symbols;
  LogicalResult status = success();
  for (llvm::GlobalObject &object : code.global_objects()) {
    StringRef name = object.getName();
    if (!object.isDeclaration() || object.use_empty() ||
        name.starts_with("llvm."))
      continue;
    if (void *address = findSymbol(name)) {
      symbols[jit->mangleAndIntern(name)] = {
          orc::ExecutorAddr::fromPtr(address), llvm::JITSymbolFlags::Exported};
    } else if (!object.hasExternalWeakLinkage()) {
      Operation *declaration = module.lookupSymbol(name);
      status = emitError(declaration ? declaration->getLoc()
                                     : UnknownLoc::get(module.getContext()))
               << "undefined symbol '" << name
               << "'; give it a body, or name its library in --shared-libs";
    }
  }
  if (failed(status) || symbols.empty())
    return status;
  return check(
      jit->getMainJITDylib().define(orc::absoluteSymbols(std::move(symbols))));
}

/// Lets LLVM inline and drop functions freely.
static void hideAllBut(llvm::Module &code, StringRef start, StringRef entry) {
  for (llvm::GlobalObject &object : code.global_objects()) {
    if (object.isDeclaration() || object.hasAppendingLinkage())
      continue;
    object.setComdat(nullptr);
    object.setVisibility(llvm::GlobalValue::DefaultVisibility);
    bool isKept = object.getName() == start || object.getName() == entry;
    object.setLinkage(isKept ? llvm::GlobalValue::ExternalLinkage
                             : llvm::GlobalValue::InternalLinkage);
  }
  llvm::Function *function = code.getFunction(entry);
  function->removeFnAttr(llvm::Attribute::AlwaysInline);
  function->addFnAttr(llvm::Attribute::NoInline);
}

LogicalResult Jit::compile(StringRef startName, StringRef entryName,
                           unsigned level) {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  llvm::InitializeNativeTargetAsmParser();
  auto host = orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return check(host.takeError());
  host->setCodeGenOptLevel(static_cast<llvm::CodeGenOptLevel>(level));
  auto machine = host->createTargetMachine();
  if (!machine)
    return check(machine.takeError());
  if (failed(check(orc::LLJITBuilder()
                       .setJITTargetMachineBuilder(*host)
                       .create()
                       .moveInto(jit))))
    return failure();
  jit->getExecutionSession().setErrorReporter([this](llvm::Error error) {
    std::string message = llvm::toString(std::move(error));
    if (firstJitError.empty())
      firstJitError = message;
  });

  // The translation folds constants and picks alignments by this layout.
  module->setAttr(
      "llvm.data_layout",
      StringAttr::get(module.getContext(),
                      jit->getDataLayout().getStringRepresentation()));
  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> code =
      translateModuleToLLVMIR(module, *context);
  if (!code)
    return failure();
  code->setTargetTriple(jit->getTargetTriple());
  hideAllBut(*code, startName, entryName);
  sanitizeLikeHost(*code, **machine);
  hasLifecycle = code->getNamedGlobal("llvm.global_ctors") ||
                 code->getNamedGlobal("llvm.global_dtors");

  auto optimize =
      makeOptimizingTransformer(level, /*sizeLevel=*/0, machine->get());
  if (failed(check(optimize(code.get()))) ||
      failed(resolveDeclarations(*code)) ||
      failed(check(jit->addIRModule({std::move(code), std::move(context)}))))
    return failure();
  auto address = jit->lookup(startName);
  if (!address)
    return check(address.takeError());
  start = address->toPtr<decltype(start)>();
  return success();
}

std::unique_ptr<Jit> Jit::create(ModuleOp module, StringRef start,
                                 StringRef entry,
                                 ArrayRef<std::string> libraryPaths,
                                 unsigned level) {
  std::unique_ptr<Jit> result(new Jit(module));
  for (StringRef path : libraryPaths)
    if (failed(result->loadLibrary(path)))
      return nullptr;
  if (failed(result->compile(start, entry, level)))
    return nullptr;
  return result;
}

FailureOr<Jit::Seconds> Jit::run(unsigned numThreads, unsigned numRuns) {
  // Each of these two calls compiles a helper, which takes milliseconds.
  orc::JITDylib &program = jit->getMainJITDylib();
  if (hasLifecycle && failed(check(jit->initialize(program))))
    return failure();
  // The clock starts after oneTBB has.
  using Clock = std::chrono::steady_clock;
  Clock::time_point begun;
  // An exception must not unwind through oneTBB while tasks are running.
  auto timed = [&]() noexcept {
    begun = Clock::now();
    start();
  };
  Seconds taken = Seconds::max();
  for (; numRuns != 0; --numRuns) {
    braidRun(
        numThreads,
        [](void *self) { (*static_cast<decltype(&timed)>(self))(); }, &timed);
    taken = std::min<Seconds>(taken, Clock::now() - begun);
  }
  if (hasLifecycle && failed(check(jit->deinitialize(program))))
    return failure();
  return taken;
}
