#include "braid/tools/compile/Target.h"

#include "braid/tools/program/Translation.h"
#include "llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/TargetParser/X86TargetParser.h"

namespace mlir::braid {

llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createMachine(StringRef cpu, unsigned level) {
  initializeNativeTarget();
  auto builder = llvm::orc::JITTargetMachineBuilder::detectHost();
  if (!builder)
    return builder.takeError();
  if (cpu != "native") {
    // LLVM would only warn of an unknown name, and abort on a 32-bit one.
    if (llvm::X86::parseArchX86(cpu, /*Only64Bit=*/true) == llvm::X86::CK_None)
      return llvm::createStringError("--cpu takes native or a name such as "
                                     "x86-64, x86-64-v3 or znver4, not '" +
                                     cpu + "'");
    builder->setCPU(cpu.str()).setFeatures("");
  }
  builder->setCodeGenOptLevel(static_cast<llvm::CodeGenOptLevel>(level));
  builder->setRelocationModel(llvm::Reloc::PIC_);
  builder->setCodeModel(llvm::CodeModel::Small);
  builder->getOptions().EmulatedTLS = false;
  return builder->createTargetMachine();
}

unsigned getVectorBits(const llvm::TargetMachine &machine) {
  const llvm::MCSubtargetInfo &features = *machine.getMCSubtargetInfo();
  if (features.checkFeatures("+avx512f"))
    return 512;
  return features.checkFeatures("+avx") ? 256 : 128;
}

void annotateFunctions(llvm::Module &code, const llvm::TargetMachine &machine) {
  code.setPICLevel(llvm::PICLevel::BigPIC);
  for (llvm::Function &function : code) {
    if (function.isDeclaration() || function.hasFnAttribute("target-cpu"))
      continue;
    function.addFnAttr("target-cpu", machine.getTargetCPU());
    if (!machine.getTargetFeatureString().empty() &&
        !function.hasFnAttribute("target-features"))
      function.addFnAttr("target-features", machine.getTargetFeatureString());
  }
}

llvm::Expected<std::string> emitObject(llvm::Module &code,
                                       llvm::TargetMachine &machine) {
  SmallString<0> object;
  llvm::raw_svector_ostream out(object);
  llvm::legacy::PassManager passes;
  if (machine.addPassesToEmitFile(passes, out, nullptr,
                                  llvm::CodeGenFileType::ObjectFile))
    return llvm::createStringError("this LLVM cannot write object files");
  passes.run(code);
  if (code.getContext().getDiagHandlerPtr()->HasErrors)
    return llvm::createStringError("LLVM could not generate code");
  return object.str().str();
}

} // namespace mlir::braid
