#include "braid/tools/program/Jit.h"

#include "braid/tools/program/Sanitizer.h"
#include "braid/tools/program/Translation.h"
#include "mlir/ExecutionEngine/ExecutionEngine.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"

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

LogicalResult Jit::compile(const Options &options) {
  initializeNativeTarget();
  auto host = orc::JITTargetMachineBuilder::detectHost();
  if (!host)
    return check(host.takeError());
  host->setCodeGenOptLevel(static_cast<llvm::CodeGenOptLevel>(options.level));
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

  // The code generator adds calls too, as for `f16`. If this code is in a
  // library that was loaded locally, a search of the process misses their
  // definitions.
  if (Dl_info self;
      dladdr(reinterpret_cast<void *>(&initializeNativeTarget), &self))
    if (auto search =
            llvm::expectedToOptional(orc::DynamicLibrarySearchGenerator::Load(
                self.dli_fname, /*GlobalPrefix=*/0)))
      jit->getProcessSymbolsJITDylib()->addGenerator(std::move(*search));

  auto context = std::make_unique<llvm::LLVMContext>();
  std::unique_ptr<llvm::Module> code =
      translateFor(**machine, module, options.exported, *context);
  if (!code)
    return failure();
  if (llvm::Function *entry = code->getFunction(options.entry)) {
    entry->removeFnAttr(llvm::Attribute::AlwaysInline);
    entry->addFnAttr(llvm::Attribute::NoInline);
  }
  sanitizeLikeHost(*code, **machine);
  hasLifecycle = code->getNamedGlobal("llvm.global_ctors") ||
                 code->getNamedGlobal("llvm.global_dtors");

  auto optimize =
      makeOptimizingTransformer(options.level, /*sizeLevel=*/0, machine->get());
  if (failed(check(optimize(code.get()))) ||
      failed(resolveDeclarations(*code)) ||
      failed(check(jit->addIRModule({std::move(code), std::move(context)}))))
    return failure();
  for (const std::string &name : options.exported) {
    auto address = jit->lookup(name);
    if (!address)
      return check(address.takeError());
    functions[name] = address->toPtr<void *>();
  }
  return success();
}

std::unique_ptr<Jit> Jit::create(ModuleOp module, const Options &options) {
  std::unique_ptr<Jit> result(new Jit(module));
  result->librarySymbols = options.symbols;
  for (StringRef path : options.libraryPaths)
    if (failed(result->loadLibrary(path)))
      return nullptr;
  if (failed(result->compile(options)))
    return nullptr;
  return result;
}

// Each of these two compiles a helper, which takes milliseconds.

llvm::Error Jit::runConstructors() {
  return hasLifecycle ? jit->initialize(jit->getMainJITDylib())
                      : llvm::Error::success();
}

llvm::Error Jit::runDestructors() {
  return hasLifecycle ? jit->deinitialize(jit->getMainJITDylib())
                      : llvm::Error::success();
}
