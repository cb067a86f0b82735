#include "braid/transforms/convert/Passes.h"

#include "braid/dialect/Ops.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinOps.h"

namespace mlir::braid {
#define GEN_PASS_DEF_CONVERTFROMBRAIDPASS
#define GEN_PASS_DEF_CONVERTTOBRAIDPASS
#include "braid/transforms/convert/Passes.h.inc"
} // namespace mlir::braid

using namespace mlir;
using namespace mlir::braid;

namespace {
struct Mirror {
  StringLiteral original, braid;
  /// For a terminator, the original op that it must end.
  StringLiteral parent = "";
};
} // namespace

static constexpr Mirror mirrors[] = {
    {"async.await", "braid.await"},
    {"async.execute", "braid.execute"},
    {"async.yield", "braid.yield", "async.execute"},
    {"func.call", "braid.call"},
    {"func.func", "braid.func"},
    {"func.return", "braid.return", "func.func"},
    {"scf.condition", "braid.condition", "scf.while"},
    {"scf.while", "braid.while"},
    {"scf.yield", "braid.yield", "scf.while"},
};

/// Finds the pair that `op`, of either side, belongs to.
static const Mirror *findMirror(Operation *op) {
  StringRef name = op->getName().getStringRef();
  for (const Mirror &mirror : mirrors) {
    if (name != mirror.original && name != mirror.braid)
      continue;
    if (mirror.parent.empty())
      return &mirror;
    const Mirror *parent = findMirror(op->getParentOp());
    if (parent && parent->original == mirror.parent)
      return &mirror;
  }
  return nullptr;
}

/// A mirror has its original's operands, attributes, results and regions.
static void renameOps(ArrayRef<std::pair<Operation *, StringRef>> renames) {
  for (auto [op, name] : renames) {
    if (op->getName().getStringRef() == name)
      continue;
    OperationState state(op->getLoc(), name, op->getOperands(),
                         op->getResultTypes(), op->getAttrs());
    for (Region &region : op->getRegions())
      state.addRegion()->takeBody(region);
    op->replaceAllUsesWith(OpBuilder(op).create(state));
    op->erase();
  }
}

static void replaceTypesIn(Operation *op, AttrTypeReplacer &replacer) {
  replacer.replaceElementsIn(op, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                             /*replaceTypes=*/true);
}

template <typename FromToken, typename FromValue, typename ToToken,
          typename ToValue>
static void mapTaskTypes(AttrTypeReplacer &replacer) {
  replacer.addReplacement(
      [](FromToken type) -> Type { return ToToken::get(type.getContext()); });
  replacer.addReplacement([&](FromValue type) -> Type {
    return ToValue::get(replacer.replace(type.getValueType()));
  });
}

/// Returns the functions that an op other than `func.call` refers to.
static DenseSet<Operation *> findPinnedFunctions(Operation *root) {
  SymbolTableCollection symbols;
  DenseSet<Operation *> pinned;
  root->walk([&](Operation *op) {
    if (isa<func::CallOp>(op))
      return;
    op->getAttrDictionary().walk([&](SymbolRefAttr name) {
      if (Operation *symbol = symbols.lookupNearestSymbolFrom(op, name))
        pinned.insert(symbol);
    });
  });
  return pinned;
}

namespace {
/// Changes the task types, except at the `async` ops that have no mirror.
class TaskTypeConversion {
public:
  TaskTypeConversion() {
    mapTaskTypes<async::TokenType, async::ValueType, TokenType, ValueType>(
        replacer);
  }

  void add(Operation *op, bool keepsTypes) {
    if (!keepsTypes)
      return retyped.push_back(op);
    for (OpOperand &operand : op->getOpOperands())
      if (changes(operand.get()))
        keptUses.emplace_back(&operand, operand.get().getType());
    llvm::append_range(keptValues, op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::append_range(keptValues, block.getArguments());
  }

  void apply() {
    for (Operation *op : retyped)
      replaceTypesIn(op, replacer);
    for (Value value : keptValues) {
      if (!changes(value) || value.use_empty())
        continue;
      OpBuilder builder(value.getContext());
      builder.setInsertionPointAfterValue(value);
      Value converted = cast(builder, value, replacer.replace(value.getType()));
      value.replaceAllUsesExcept(converted, converted.getDefiningOp());
    }
    for (auto [operand, type] : keptUses) {
      OpBuilder builder(operand->getOwner());
      operand->set(cast(builder, operand->get(), type));
    }
  }

private:
  bool changes(Value value) {
    return replacer.replace(value.getType()) != value.getType();
  }

  static Value cast(OpBuilder &builder, Value value, Type type) {
    return UnrealizedConversionCastOp::create(builder, value.getLoc(), type,
                                              value)
        .getResult(0);
  }

  AttrTypeReplacer replacer;
  SmallVector<Operation *> retyped;
  SmallVector<Value> keptValues;
  SmallVector<std::pair<OpOperand *, Type>> keptUses;
};

using Renames = SmallVector<std::pair<Operation *, StringRef>>;

struct ConvertToBraidPass
    : braid::impl::ConvertToBraidPassBase<ConvertToBraidPass> {
  void runOnOperation() override {
    SymbolTableCollection symbols;
    DenseSet<Operation *> pinned = findPinnedFunctions(getOperation());
    auto isPinned = [&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op))
        op = symbols.lookupNearestSymbolFrom(op, call.getCalleeAttr());
      else if (isa<func::ReturnOp>(op))
        op = op->getParentOp();
      return pinned.contains(op);
    };

    Renames renames;
    TaskTypeConversion types;
    getOperation()->walk([&](Operation *op) {
      const Mirror *mirror = findMirror(op);
      if (mirror && !isPinned(op))
        renames.emplace_back(op, mirror->braid);
      types.add(op, /*keepsTypes=*/!mirror &&
                        isa_and_present<async::AsyncDialect>(op->getDialect()));
    });
    types.apply();
    renameOps(renames);
  }
};

struct ConvertFromBraidPass
    : braid::impl::ConvertFromBraidPassBase<ConvertFromBraidPass> {
  void runOnOperation() override {
    AttrTypeReplacer replacer;
    mapTaskTypes<TokenType, ValueType, async::TokenType, async::ValueType>(
        replacer);

    Renames renames;
    SmallVector<UnrealizedConversionCastOp> casts;
    getOperation()->walk([&](Operation *op) {
      if (const Mirror *mirror = findMirror(op))
        renames.emplace_back(op, mirror->original);
      if (auto cast = dyn_cast<UnrealizedConversionCastOp>(op))
        if (!isIdentity(cast))
          casts.push_back(cast);
    });
    getOperation()->walk([&](Operation *op) { replaceTypesIn(op, replacer); });
    for (UnrealizedConversionCastOp cast : casts) {
      if (!isIdentity(cast))
        continue;
      cast->replaceAllUsesWith(cast.getInputs());
      cast.erase();
    }
    renameOps(renames);
  }

  static bool isIdentity(UnrealizedConversionCastOp cast) {
    return cast->getOperandTypes() == cast->getResultTypes();
  }
};
} // namespace
