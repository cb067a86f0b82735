#include "braid/tools/compile/Support.h"

#include "mlir/Support/LLVM.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

namespace mlir::braid {

using llvm::IRBuilder;

/// Ends the builder's block with what prints `message` and exits, as the
/// runtime does.
static void buildExit(IRBuilder<> &builder, StringRef format,
                      ArrayRef<llvm::Value *> values) {
  llvm::Module &code = *builder.GetInsertBlock()->getModule();
  llvm::Type *integer = builder.getInt32Ty();
  llvm::PointerType *pointer = builder.getPtrTy();
  builder.CreateCall(code.getOrInsertFunction("fflush", integer, pointer),
                     llvm::ConstantPointerNull::get(pointer));
  SmallVector<llvm::Value *> arguments = {builder.getInt32(2),
                                          builder.CreateGlobalString(format)};
  llvm::append_range(arguments, values);
  builder.CreateCall(
      code.getOrInsertFunction(
          "dprintf", llvm::FunctionType::get(integer, {integer, pointer},
                                             /*isVarArg=*/true)),
      arguments);
  builder.CreateCall(
      code.getOrInsertFunction("_Exit", builder.getVoidTy(), integer),
      builder.getInt32(1));
  builder.CreateUnreachable();
}

bool dropRuntimeIfUnneeded(llvm::Module &code) {
  llvm::Function *onError = code.getFunction("braidExitOnError");
  llvm::Function *onAllocation = code.getFunction("braidFailAllocation");
  if (llvm::any_of(code, [&](llvm::Function &function) {
        return function.isDeclaration() && !function.use_empty() &&
               &function != onError && &function != onAllocation &&
               (function.getName().starts_with("braid") ||
                function.getName().starts_with("mlirAsyncRuntime"));
      }))
    return true;

  auto addBlock = [](llvm::Function *function) {
    function->setLinkage(llvm::GlobalValue::InternalLinkage);
    return llvm::BasicBlock::Create(function->getContext(), "", function);
  };
  if (onError && onError->isDeclaration()) {
    IRBuilder<> builder(addBlock(onError));
    llvm::BasicBlock *failed = addBlock(onError), *passed = addBlock(onError);
    builder.CreateCondBr(builder.CreateIsNull(onError->getArg(0)), passed,
                         failed);
    IRBuilder<>(passed).CreateRetVoid();
    builder.SetInsertPoint(failed);
    buildExit(builder, "%s\n", onError->getArg(0));
  }
  if (onAllocation && onAllocation->isDeclaration()) {
    IRBuilder<> builder(addBlock(onAllocation));
    buildExit(builder,
              "%s:%d: error: cannot allocate a buffer of %.15g elements\n",
              {onAllocation->getArg(2), onAllocation->getArg(3),
               onAllocation->getArg(0)});
  }
  return false;
}

/// Returns the bits of a float. Rounding to odd leaves room to round once more.
static llvm::Value *roundToOdd(IRBuilder<> &builder, llvm::Value *wide) {
  llvm::Value *narrow = builder.CreateFPTrunc(wide, builder.getFloatTy());
  llvm::Value *back = builder.CreateFPExt(narrow, wide->getType());
  auto magnitude = [&](llvm::Value *value) {
    return builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, value);
  };
  auto toInteger = [&](llvm::Value *flag) {
    return builder.CreateZExt(flag, builder.getInt32Ty());
  };
  llvm::Value *wentUp = builder.CreateFCmpOGT(magnitude(back), magnitude(wide));
  llvm::Value *bits = builder.CreateBitCast(narrow, builder.getInt32Ty());
  bits = builder.CreateSub(bits, toInteger(wentUp));
  return builder.CreateOr(bits, toInteger(builder.CreateFCmpONE(back, wide)));
}

static void defineRounding(llvm::Module &code, StringRef name,
                           llvm::Type *from) {
  if (code.getNamedValue(name))
    return;
  // LLVM would drop an internal function before the calls exist.
  auto *function = llvm::Function::Create(
      llvm::FunctionType::get(llvm::Type::getBFloatTy(code.getContext()), from,
                              /*isVarArg=*/false),
      llvm::GlobalValue::WeakAnyLinkage, name, code);
  function->setVisibility(llvm::GlobalValue::HiddenVisibility);
  IRBuilder<> builder(
      llvm::BasicBlock::Create(code.getContext(), "", function));
  llvm::Value *value = function->getArg(0);
  llvm::Value *bits = from->isFloatTy()
                          ? builder.CreateBitCast(value, builder.getInt32Ty())
                          : roundToOdd(builder, value);
  llvm::Value *high = builder.CreateLShr(bits, 16);
  llvm::Value *bias =
      builder.CreateAdd(builder.CreateAnd(high, 1), builder.getInt32(0x7FFF));
  llvm::Value *rounded = builder.CreateLShr(builder.CreateAdd(bits, bias), 16);
  llvm::Value *quiet = builder.CreateOr(high, 0x40);
  llvm::Value *result =
      builder.CreateSelect(builder.CreateFCmpUNO(value, value), quiet, rounded);
  builder.CreateRet(
      builder.CreateBitCast(builder.CreateTrunc(result, builder.getInt16Ty()),
                            function->getReturnType()));
}

void defineBFloatConversions(llvm::Module &code) {
  auto hasBFloat = [](llvm::Function &function) {
    return llvm::any_of(
        llvm::instructions(function), [](llvm::Instruction &instruction) {
          return instruction.getType()->getScalarType()->isBFloatTy();
        });
  };
  if (llvm::none_of(code, hasBFloat))
    return;
  defineRounding(code, "__truncsfbf2",
                 llvm::Type::getFloatTy(code.getContext()));
  defineRounding(code, "__truncdfbf2",
                 llvm::Type::getDoubleTy(code.getContext()));
}

} // namespace mlir::braid
