#include "braid/tools/program/Sanitizer.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"

static constexpr bool isHostSanitized = LLVM_ADDRESS_SANITIZER_BUILD;

void mlir::braid::sanitizeLikeHost(llvm::Module &code,
                                   llvm::TargetMachine &machine) {
  if (!isHostSanitized)
    return;
  for (llvm::Function &function : code)
    if (!function.isDeclaration())
      function.addFnAttr(llvm::Attribute::SanitizeAddress);

  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  // The sanitizer skips a coroutine that has not been split, as this does.
  llvm::ModulePassManager passes =
      builder.buildO0DefaultPipeline(llvm::OptimizationLevel::O0);
  llvm::AddressSanitizerOptions options;
  // That check keeps frames by thread, and a blocked task may change threads.
  options.UseAfterReturn = llvm::AsanDetectStackUseAfterReturnMode::Never;
  // Their poison may outlast the function, and then hits the next one.
  if (llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(
          "asan-instrument-dynamic-allocas"))
    option->addOccurrence(0, option->ArgStr, "false");
  // Collecting unused globals relies on symbols that a static linker defines.
  passes.addPass(llvm::AddressSanitizerPass(options, /*UseGlobalGC=*/false));
  passes.run(code, modules);
}
