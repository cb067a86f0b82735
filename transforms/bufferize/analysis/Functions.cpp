#include "braid/transforms/bufferize/analysis/Functions.h"

#include "braid/transforms/bufferize/ir/Ops.h"
#include "braid/transforms/support/Loops.h"
#include "braid/transforms/support/WritableArguments.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

static ArrayRef<int64_t> getList(DenseI64ArrayAttr list) {
  return list ? list.asArrayRef() : ArrayRef<int64_t>();
}

static Function load(FunctionOpInterface op, const BufferizeOptions &options) {
  Function function{op};
  function.hasWork = !op.isExternal();
  function.writesArgument = findWritableArguments(op);
  // An external function cannot have the attribute that the others get.
  if (options.writableArguments && op.isExternal())
    function.writesArgument |= findUnmarkedTensors(op);
  function.ignoresArgument.resize(op.getNumArguments());
  function.aliasedArgument.resize(op.getNumResults());
  auto convention = op->getAttrOfType<ConventionAttr>(conventionName);
  if (!convention)
    return function;

  function.isInternal = true;
  function.writesArgument.reset();
  for (int64_t index : getList(convention.getWrites()))
    function.writesArgument.set(index);
  for (int64_t index : getList(convention.getIgnores()))
    function.ignoresArgument.set(index);
  for (bool isSame : {false, true})
    for (auto [alias, index] : llvm::zip(
             function.aliasedArgument,
             getList(isSame ? convention.getReturns() : convention.getViews())))
      if (index >= 0)
        alias = {static_cast<unsigned>(index), isSame};
  return function;
}

Functions::Functions(const FunctionGraph &graph,
                     const BufferizeOptions &options, Selection selection)
    : selection(std::move(selection)), options(&options) {
  for (FunctionGraph::Node *node : graph.getPostOrder()) {
    indices[node->op] = functions.size();
    Function &function = functions.emplace_back(load(node->op, options));
    function.keepsSignature = this->selection.keptFunctions.contains(node->op);
    if (function.keepsSignature)
      function.writesArgument.reset();
    else
      function.knowsCallers = node->op.isPrivate() && !node->hasOtherUses;
  }
  LoopFinder loops;
  for (auto [node, function] :
       llvm::zip(llvm::reverse(graph.getPostOrder()), llvm::reverse(functions)))
    function.isCalledInLoop = llvm::any_of(node->callers, [&](auto &call) {
      return lookup(call.caller->op)->isCalledInLoop || loops.isInLoop(call.op);
    });
}

bufferization::BufferizationOptions Functions::getModelOptions() const {
  auto forModels =
      static_cast<const bufferization::BufferizationOptions &>(*options);
  forModels.opFilter = {};
  return forModels;
}

void Functions::store() {
  for (Function &function : functions) {
    if (!function.isInternal)
      continue;
    Builder builder(function.op);
    auto getSet = [&](const BitVector &bits) {
      return bits.any() ? builder.getDenseI64ArrayAttr(
                              llvm::to_vector_of<int64_t>(bits.set_bits()))
                        : nullptr;
    };
    auto getAliases = [&](bool isSame) {
      // The storage stage may have added results.
      SmallVector<int64_t> list(function.op.getNumResults(), -1);
      for (auto [index, alias] : llvm::zip(list, function.aliasedArgument))
        if (alias && alias->isSame == isSame)
          index = alias->argument;
      return llvm::any_of(list, [](int64_t index) { return index >= 0; })
                 ? builder.getDenseI64ArrayAttr(list)
                 : nullptr;
    };
    function.op->setAttr(conventionName, builder.getAttr<ConventionAttr>(
                                             getSet(function.writesArgument),
                                             getSet(function.ignoresArgument),
                                             getAliases(/*isSame=*/true),
                                             getAliases(/*isSame=*/false)));
  }
}

Function *Functions::lookup(Operation *op) {
  if (!op)
    return nullptr;
  auto found = indices.find(op);
  return found == indices.end() ? nullptr : &functions[found->second];
}
