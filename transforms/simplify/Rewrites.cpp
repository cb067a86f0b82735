#include "braid/transforms/simplify/Rewrites.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/Rewrite/PatternApplicator.h"

using namespace mlir;
using namespace mlir::braid::simplify;

static const RuleTable *findTable(StringRef dialect) {
  ArrayRef<RuleTable> tables = getRuleTables();
  const RuleTable *found = llvm::find_if(
      tables, [&](const RuleTable &table) { return table.dialect == dialect; });
  return found == tables.end() ? nullptr : found;
}

static const Rule *findRule(const RuleTable &table, StringRef root,
                            StringRef name) {
  const Rule *found = llvm::find_if(table.rules, [&](const Rule &rule) {
    return rule.root == root && rule.name == name;
  });
  return found == table.rules.end() ? nullptr : found;
}

static const Rule *findRule(const RuleTable &table, const Pattern &pattern) {
  // The debug name is the type, which each compiler qualifies in its own way.
  StringRef name = pattern.getDebugName().split('<').first;
  name = name.substr(name.rfind(':') + 1);
  std::optional<OperationName> root = pattern.getRootKind();
  return findRule(table, root ? root->getStringRef() : StringRef(anyOp),
                  name.empty() ? StringRef(unnamed) : name);
}

static bool accepts(const Rule *rule, Operation *op) {
  return !rule || !rule->precondition || rule->precondition(op);
}

/// Folders make these of `x - x` and the like, although they have no size.
static bool isConstantOfDynamicShape(OpFoldResult result) {
  auto elements =
      dyn_cast_if_present<ElementsAttr>(dyn_cast<Attribute>(result));
  return elements && !elements.getShapedType().hasStaticShape();
}

/// Many of upstream's patterns make tensors that lack the encoding.
static bool hasEncoding(Operation *op) {
  auto isEncoded = [](Type type) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    return tensor && tensor.getEncoding();
  };
  return llvm::any_of(op->getOperandTypes(), isEncoded) ||
         llvm::any_of(op->getResultTypes(), isEncoded);
}

Rewrites::Rewrites(MLIRContext *context) : context(context) {
  for (RegisteredOperationName name : context->getRegisteredOperations()) {
    const RuleTable *table = findTable(name.getDialectNamespace());
    if (!table)
      continue;
    const Rule *own = findRule(*table, name.getStringRef(), folder);
    folderRules[name] = own ? own : findRule(*table, anyOp, folder);
  }
}

Rewrites Rewrites::forLowering(RewritePatternSet patterns) {
  Rewrites rewrites(patterns.getContext());
  for (const auto &pattern : patterns.getNativePatterns())
    if (std::optional<OperationName> root = pattern->getRootKind())
      if (const RuleTable *table = findTable(root->getDialectNamespace()))
        rewrites.patternRules[pattern.get()] = findRule(*table, *pattern);
  rewrites.patterns = std::move(patterns);
  return rewrites;
}

bool Rewrites::refusesFolder(Operation *op) const {
  auto found = folderRules.find(op->getName());
  return found != folderRules.end() &&
         (!found->second || !accepts(found->second, op));
}

Rewrites::Rewrites(RewritePatternSet set) : Rewrites(set.getContext()) {
  auto &list = set.getNativePatterns();
  size_t numChecked = list.size();
  // Whose pattern it is counts, not which op it matches: an embedder's dialect
  // may rewrite upstream's ops.
  auto checkAdded = [&](const RuleTable *table) {
    for (auto &pattern :
         llvm::drop_begin(list, table ? numChecked : list.size())) {
      if (const Rule *rule = findRule(*table, *pattern))
        patternRules[pattern.get()] = rule;
      else
        pattern.reset();
    }
    numChecked = list.size();
  };

  for (Dialect *dialect : context->getLoadedDialects()) {
    dialect->getCanonicalizationPatterns(set);
    checkAdded(findTable(dialect->getNamespace()));
  }
  for (RegisteredOperationName name : context->getRegisteredOperations()) {
    name.getCanonicalizationPatterns(set, context);
    checkAdded(findTable(name.getDialectNamespace()));
  }
  llvm::erase(list, nullptr);
  for (const auto &pattern : list)
    if (const Rule *rule = findRule({"", getRestrictions()}, *pattern))
      restrictions[pattern.get()] = rule;
  populateNestedConditionPatterns(set);
  patterns = std::move(set);
}

/// The greedy driver cannot be kept from folding some ops and not others, and
/// sorts its patterns each time it starts, which takes longer than simplifying
/// a small function. So it gets this pattern alone.
class Rewrites::Dispatcher : public RewritePattern {
public:
  Dispatcher(const Rewrites &rewrites, bool remarks)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, rewrites.context),
        rewrites(rewrites), applicator(rewrites.patterns), remarks(remarks) {
    applicator.applyDefaultCostModel();
  }

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    Location loc = op->getLoc();
    const Rule *rule = nullptr;
    auto canApply = [&](const Pattern &pattern) {
      rule = rewrites.patternRules.lookup(&pattern);
      return !(rule && hasEncoding(op)) && accepts(rule, op) &&
             accepts(rewrites.restrictions.lookup(&pattern), op);
    };
    if (failed(fold(op, rewriter, rule)) &&
        failed(applicator.matchAndRewrite(op, rewriter, canApply)))
      return failure();
    if (remarks && rule)
      emitRemark(loc) << "applied " << rule->name << " to " << rule->root;
    return success();
  }

private:
  LogicalResult fold(Operation *op, PatternRewriter &rewriter,
                     const Rule *&rule) const {
    if (rewrites.refusesFolder(op))
      return failure();
    rule = rewrites.folderRules.lookup(op->getName());
    // `tryFold` may fold again, without a new look at the precondition.
    SmallVector<OpFoldResult> folded;
    if (op->hasTrait<OpTrait::ConstantLike>() || failed(op->fold(folded)) ||
        llvm::any_of(folded, isConstantOfDynamicShape))
      return failure();

    SmallVector<Value> results;
    SmallVector<Operation *> constants;
    for (auto [result, type] : llvm::zip(folded, op->getResultTypes())) {
      if (auto value = dyn_cast<Value>(result)) {
        results.push_back(value);
      } else if (Operation *constant = op->getDialect()->materializeConstant(
                     rewriter, cast<Attribute>(result), type, op->getLoc())) {
        results.push_back(constants.emplace_back(constant)->getResult(0));
      } else {
        for (Operation *unused : constants)
          rewriter.eraseOp(unused);
        return failure();
      }
    }
    if (results.empty())
      rewriter.modifyOpInPlace(op, [] {});
    else
      rewriter.replaceOp(op, results);
    return success();
  }

  const Rewrites &rewrites;
  mutable PatternApplicator applicator;
  bool remarks;
};

std::unique_ptr<RewritePattern> Rewrites::createDispatcher(bool remarks) const {
  return std::make_unique<Dispatcher>(*this, remarks);
}
