#include "braid/tools/run/Sanitizer.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Transforms/Instrumentation/AddressSanitizer.h"

using namespace llvm;

static constexpr bool isHostSanitized = LLVM_ADDRESS_SANITIZER_BUILD;

void mlir::braid::sanitizeLikeHost(Module &code, TargetMachine &machine) {
  if (!isHostSanitized)
    return;
  for (Function &function : code)
    if (!function.isDeclaration())
      function.addFnAttr(llvm::Attribute::SanitizeAddress);

  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  llvm::ModuleAnalysisManager modules;
  PassBuilder builder(&machine);
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  // The sanitizer skips a coroutine that has not been split, as this does.
  ModulePassManager passes =
      builder.buildO0DefaultPipeline(OptimizationLevel::O0);
  AddressSanitizerOptions options;
  // That check keeps frames by thread, and a blocked task may change threads.
  options.UseAfterReturn = AsanDetectStackUseAfterReturnMode::Never;
  // Collecting unused globals relies on symbols that a static linker defines.
  passes.addPass(AddressSanitizerPass(options, /*UseGlobalGC=*/false));
  passes.run(code, modules);
}
