#include "braid/tools/compile/Wrappers.h"

#include "llvm/IR/IRBuilder.h"

namespace mlir::braid {

using Builder = llvm::IRBuilder<>;

static llvm::Type *getNumberType(Builder &builder, NumberFormat format) {
  if (format.kind == 'f')
    return format.bytes == 4 ? builder.getFloatTy() : builder.getDoubleTy();
  return builder.getIntNTy(format.width);
}

/// C expects a narrow integer to be extended.
static llvm::AttrBuilder getExtension(llvm::LLVMContext &context,
                                      NumberFormat format) {
  llvm::AttrBuilder attributes(context);
  if (format.bytes < 4)
    attributes.addAttribute(format.kind == 'i' ? llvm::Attribute::SExt
                                               : llvm::Attribute::ZExt);
  return attributes;
}

/// Stores `values`, each of 8 bytes at most, in consecutive words of the stack.
static llvm::Value *storeWords(Builder &builder,
                               ArrayRef<llvm::Value *> values) {
  llvm::Value *words = builder.CreateAlloca(
      llvm::ArrayType::get(builder.getInt64Ty(), values.size()));
  for (auto [index, value] : llvm::enumerate(values))
    builder.CreateStore(
        value, builder.CreateConstGEP1_64(builder.getInt64Ty(), words, index));
  return words;
}

/// `parts` are the array's address, its dynamic sizes and its dynamic strides.
static llvm::Value *buildDescriptor(Builder &builder, const Parameter &array,
                                    ArrayRef<llvm::Value *> parts) {
  MemRefType type = array.buffer;
  llvm::Value *data = parts.consume_front();
  SmallVector<llvm::Value *> words = {data, data, builder.getInt64(0)};
  auto append = [&](ArrayRef<int64_t> extents) {
    for (int64_t extent : extents)
      words.push_back(ShapedType::isDynamic(extent) ? parts.consume_front()
                                                    : builder.getInt64(extent));
  };
  append(type.getShape());
  if (!array.strides.empty()) {
    append(array.strides);
    return storeWords(builder, words);
  }
  SmallVector<llvm::Value *> strides;
  llvm::Value *stride = builder.getInt64(1);
  for (llvm::Value *size :
       llvm::reverse(ArrayRef(words).take_back(type.getRank())))
    strides.push_back(std::exchange(stride, builder.CreateMul(stride, size)));
  llvm::append_range(words, llvm::reverse(strides));
  return storeWords(builder, words);
}

static llvm::Function *declareWrapper(llvm::Module &code,
                                      const CFunction &function) {
  Builder builder(code.getContext());
  ArrayRef<Parameter> parameters = function.source->parameters;
  auto types = llvm::map_to_vector(
      function.parameters, [&](const CParameter &part) -> llvm::Type * {
        if (part.kind == CParameter::Kind::Number)
          return getNumberType(builder, parameters[part.position].format);
        if (part.kind == CParameter::Kind::Size ||
            part.kind == CParameter::Kind::Stride)
          return builder.getInt64Ty();
        return builder.getPtrTy();
      });
  llvm::Type *result =
      function.returned
          ? getNumberType(builder, parameters[*function.returned].format)
          : builder.getVoidTy();
  auto *wrapper = llvm::Function::Create(
      llvm::FunctionType::get(result, types, /*isVarArg=*/false),
      llvm::GlobalValue::ExternalLinkage, function.name, code);
  if (function.returned)
    wrapper->addRetAttrs(
        getExtension(code.getContext(), parameters[*function.returned].format));
  return wrapper;
}

LogicalResult defineWrapper(llvm::Module &code, const CFunction &function,
                            std::optional<unsigned> threads) {
  if (llvm::GlobalValue *other = code.getNamedValue(function.name)) {
    if (other->isDeclaration())
      return emitError(function.source->loc)
             << "the program needs an external '" << function.name
             << "', which would be this function's name in C; choose a "
                "--prefix";
    other->setName(function.name + ".body");
  }
  llvm::Function *wrapper = declareWrapper(code, function);
  Builder builder(llvm::BasicBlock::Create(code.getContext(), "", wrapper));
  ArrayRef<Parameter> parameters = function.source->parameters;
  SmallVector<SmallVector<llvm::Value *>> parts(parameters.size());
  for (auto [part, argument] :
       llvm::zip_equal(function.parameters, wrapper->args())) {
    argument.setName(part.name);
    parts[part.position].push_back(&argument);
  }

  SmallVector<llvm::Value *> slots;
  for (auto [parameter, values] : llvm::zip_equal(parameters, parts)) {
    if (values.empty())
      slots.push_back(builder.CreateAlloca(wrapper->getReturnType()));
    else if (!values.front()->getType()->isPointerTy())
      slots.push_back(storeWords(builder, values));
    else if (parameter.buffer && !parameter.isFilledIn())
      slots.push_back(buildDescriptor(builder, parameter, values));
    else
      slots.push_back(values.front());
  }
  llvm::Value *packed = storeWords(builder, slots);
  llvm::Function *body = code.getFunction(function.source->packedName);
  if (threads)
    builder.CreateCall(code.getOrInsertFunction("braidRun", builder.getVoidTy(),
                                                builder.getInt32Ty(),
                                                builder.getPtrTy(),
                                                builder.getPtrTy()),
                       {builder.getInt32(*threads), body, packed});
  else
    builder.CreateCall(body, packed);
  if (function.returned)
    builder.CreateRet(builder.CreateLoad(wrapper->getReturnType(),
                                         slots[*function.returned]));
  else
    builder.CreateRetVoid();
  return success();
}

} // namespace mlir::braid
