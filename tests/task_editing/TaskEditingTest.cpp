#include "braid/dialect/TaskEditing.h"

#include "JobDialect.h"
#include "braid/dialect/Ops.h"
#include "braid/dialect/models/AsyncModels.h"
#include "braid/transforms/gpu/Passes.h"
#include "mlir/Dialect/Async/IR/Async.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"

using namespace mlir;
using namespace mlir::braid;

namespace {

// `$` stands for the dialect. Each op and value is found by its location.
constexpr StringLiteral kProgram = R"mlir(
braid.func @f(%argument: i64 loc("argument")) {
  %before = "x.def"() : () -> i16 loc("before")
  %other = "x.def"() : () -> !async.value<i8> loc("async value")
  %own = "x.def"() : () -> !braid.value<i8> loc("braid value")
  %p:3 = "$.execute"() ({
    "$.yield"(%before, %argument) : (i16, i64) -> ()
  }) {operandSegmentSizes = array<i32: 0, 0>}
      : () -> (!$.token, !$.value<i16>, !$.value<i64>) loc("producer")
  %q:2 = "$.execute"() ({
    "$.yield"(%before) : (i16) -> ()
  }) {operandSegmentSizes = array<i32: 0, 0>}
      : () -> (!$.token, !$.value<i16>) loc("stranger")
  %enclosing = "x.region"() ({
    %t:4 = "$.execute"(%p#0) ({
      %a = "x.def"() : () -> i32 loc("a")
      %b = "x.def"() : () -> f32 loc("b")
      "x.region"() ({
        %hidden = "x.def"() : () -> i32 loc("hidden")
      }) : () -> ()
      "$.yield"(%a, %b, %a) {app.note} : (i32, f32, i32) -> () loc("yield")
    }) {app.priority = 3, operandSegmentSizes = array<i32: 1, 0>} : (!$.token)
        -> (!$.token, !$.value<i32>, !$.value<f32>, !$.value<i32>) loc("task")
    "x.use"(%t#0, %t#2) : (!$.token, !$.value<f32>) -> () loc("user")
    %after = "x.def"() : () -> !$.value<i32> loc("after")
    "x.branch"()[^next] : () -> ()
  ^next:
    "x.end"() : () -> ()
  }) : () -> i32 loc("enclosing")
  braid.return
}
braid.func @g(%foreign: i32 loc("foreign")) {
  braid.return
}
%global = "x.def"() : () -> i32 loc("global")
)mlir";

constexpr StringLiteral kGpuProgram = R"mlir(
braid.func @f(%buffer: memref<8xi32>, %value: i32) {
  %first = "$.execute"() ({
    gpu.memset %buffer, %value : memref<8xi32>, i32
    "$.yield"() : () -> ()
  }) {operandSegmentSizes = array<i32: 0, 0>} : () -> !$.token
  %second = "$.execute"(%first) ({
    gpu.memset %buffer, %value : memref<8xi32>, i32
    "$.yield"() : () -> ()
  }) {operandSegmentSizes = array<i32: 1, 0>}
      : (!$.token) -> !$.token loc("task")
  "$.await"(%second) : (!$.token) -> ()
  braid.return
}
)mlir";

StringRef getName(Location loc) {
  auto name = dyn_cast<NameLoc>(loc);
  return name ? name.getName().getValue() : "";
}

struct Recorder : RewriterBase::Listener {
  void note(StringRef what, Operation *op) {
    events += (what + " " + getName(op->getLoc()) + "; ").str();
  }
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    note("insert", op);
  }
  void notifyBlockInserted(Block *block, Region *previous,
                           Region::iterator) override {
    note(previous ? "move into" : "add to", block->getParentOp());
  }
  void notifyOperationModified(Operation *op) override { note("modify", op); }
  using Listener::notifyOperationReplaced;
  void notifyOperationReplaced(Operation *op, ValueRange) override {
    note("replace", op);
  }
  void notifyOperationErased(Operation *op) override { note("erase", op); }

  std::string events;
};

class TaskEditingTest : public testing::TestWithParam<std::string> {
protected:
  TaskEditingTest() {
    DialectRegistry registry;
    registry.insert<async::AsyncDialect, BraidDialect, gpu::GPUDialect,
                    job::JobDialect>();
    registerAsyncModels(registry);
    context.appendDialectRegistry(registry);
    context.allowUnregisteredDialects();
  }

  void SetUp() override { parse(kProgram); }
  void TearDown() override {
    EXPECT_TRUE(module && succeeded(verify(*module)));
  }

  void parse(StringRef text) {
    SmallVector<StringRef> pieces;
    text.split(pieces, '$');
    module =
        parseSourceString<ModuleOp>(llvm::join(pieces, GetParam()), &context);
    ASSERT_TRUE(module);
    task = cast<TaskOpInterface>(getOp("task"));
  }

  Operation *getOp(StringRef name) {
    Operation *found = nullptr;
    module->walk([&](Operation *op) {
      if (getName(op->getLoc()) == name)
        found = op;
    });
    return found;
  }

  Value getValue(StringRef name) {
    Value found;
    module->walk([&](Block *block) {
      for (Value argument : block->getArguments())
        if (getName(argument.getLoc()) == name)
          found = argument;
    });
    return found ? found : getOp(name)->getResult(0);
  }

  std::string print() {
    std::string text;
    llvm::raw_string_ostream stream(text);
    module->print(stream);
    return text;
  }

  /// Checks all that an edit must leave as it was.
  void expectIdentityKept(function_ref<TaskOpInterface()> edit) {
    Block *body = &task.getTaskBody();
    auto getOps = [&] {
      return llvm::to_vector(llvm::make_pointer_range(*body));
    };
    auto ops = getOps();
    DictionaryAttr attributes = task->getAttrDictionary();
    OperationName name = task->getName();
    Operation *next = task->getNextNode();

    TaskOpInterface edited = edit();
    ASSERT_EQ(&edited.getTaskBody(), body);
    EXPECT_TRUE(getOps() == ops);
    EXPECT_TRUE(edited->getName() == name);
    EXPECT_EQ(edited->getNextNode(), next);
    EXPECT_TRUE(edited->getAttrDictionary() == attributes);
    EXPECT_TRUE(getName(edited.getLoc()) == "task");
    EXPECT_EQ(edited.getTaskDependencies()[0].get(), getValue("producer"));
    EXPECT_TRUE(getOp("yield")->hasAttr("app.note"));
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OwningOpRef<ModuleOp> module;
  TaskOpInterface task;
  Recorder recorder;
  IRRewriter rewriter{&context, &recorder};
};

TEST_P(TaskEditingTest, AddsSeveralResultsInOneStep) {
  SmallVector<Value> values = {getValue("b"), getValue("before"),
                               getValue("argument"), getValue("b")};
  TaskOpInterface edited = *addTaskResults(rewriter, task, values);
  ASSERT_EQ(edited.getTaskResults().size(), 7u);
  for (auto [index, value] : llvm::enumerate(values)) {
    EXPECT_EQ(getOp("yield")->getOperand(3 + index), value);
    EXPECT_EQ(edited.getTaskResults()[3 + index].getType(),
              edited.getTaskValueType(value.getType()));
  }
  EXPECT_EQ(getOp("user")->getOperand(0), edited.getTaskToken());
  EXPECT_EQ(getOp("user")->getOperand(1), edited.getTaskResults()[1]);
  EXPECT_EQ(recorder.events,
            "modify yield; insert task; move into task; replace task; "
            "modify user; modify user; erase task; ");
}

TEST_P(TaskEditingTest, AddingResultsKeepsBodyAttributesAndLocation) {
  expectIdentityKept(
      [&] { return *addTaskResults(rewriter, task, getValue("a")); });
}

TEST_P(TaskEditingTest, AddsTheValuesThatAreYieldedAlready) {
  Operation *yield = getOp("yield");
  ASSERT_TRUE(succeeded(addTaskResults(rewriter, task, yield->getOperands())));
  ASSERT_EQ(yield->getNumOperands(), 6u);
  EXPECT_TRUE(llvm::equal(yield->getOperands().take_front(3),
                          yield->getOperands().take_back(3)));
}

TEST_P(TaskEditingTest, AddingNothingChangesNothing) {
  EXPECT_TRUE(*addTaskResults(rewriter, task, {}) == task);
  EXPECT_TRUE(addTaskOperands(rewriter, task, {})->empty());
  EXPECT_EQ(recorder.events, "");
}

TEST_P(TaskEditingTest, RefusesAResultThatTheYieldCannotSee) {
  std::string before = print();
  for (StringRef name :
       {"hidden", "after", "task", "enclosing", "foreign", "global"})
    EXPECT_TRUE(
        failed(addTaskResults(rewriter, task, {getValue("a"), getValue(name)})))
        << name.str();
  EXPECT_EQ(print(), before);
  EXPECT_EQ(recorder.events, "");
}

TEST_P(TaskEditingTest, KeepsTheInsertionPoint) {
  rewriter.setInsertionPoint(task);
  task = *addTaskResults(rewriter, task, getValue("a"));
  EXPECT_EQ(&*rewriter.getInsertionPoint(), task.getOperation());

  rewriter.setInsertionPoint(getOp("yield"));
  dropUnusedTaskResults(rewriter, task);
  EXPECT_EQ(&*rewriter.getInsertionPoint(), getOp("yield"));
}

TEST_P(TaskEditingTest, AddsOperandsInPlace) {
  SmallVector<Value> values = {getOp("producer")->getResult(2),
                               getOp("stranger")->getResult(1)};
  Block::BlockArgListType added = *addTaskOperands(rewriter, task, values);
  ASSERT_EQ(added.size(), 2u);
  EXPECT_TRUE(added[0].getType().isInteger(64));
  EXPECT_TRUE(added[1].getType().isInteger(16));
  EXPECT_TRUE(llvm::equal(task.getTaskOperands().getAsOperandRange(), values));
  ASSERT_EQ(task.getTaskDependencies().size(), 1u);
  EXPECT_EQ(task.getTaskDependencies()[0].get(),
            getOp("producer")->getResult(0));
  EXPECT_TRUE(task->hasAttr("app.priority"));
  EXPECT_EQ(recorder.events, "modify task; ");

  // The new arguments come last, and the yield can see them.
  Value third = addTaskOperands(rewriter, task, values[0])->front();
  EXPECT_EQ(third, task.getTaskBody().getArgument(2));
  EXPECT_TRUE(succeeded(addTaskResults(rewriter, task, third)));
}

TEST_P(TaskEditingTest, RefusesABadOperand) {
  std::string before = print();
  Value good = getOp("producer")->getResult(1);
  Value ofOtherDialect =
      getValue(GetParam() == "async" ? "braid value" : "async value");
  for (Value bad : {getValue("before"), getValue("producer"), ofOtherDialect,
                    getValue("after"), Value(task.getTaskResults()[0])})
    EXPECT_TRUE(failed(addTaskOperands(rewriter, task, {good, bad})));
  EXPECT_EQ(print(), before);
  EXPECT_EQ(recorder.events, "");
}

TEST_P(TaskEditingTest, DropsUnusedResults) {
  TaskOpInterface edited = dropUnusedTaskResults(rewriter, task);
  ASSERT_EQ(edited.getTaskResults().size(), 1u);
  EXPECT_TRUE(llvm::equal(getOp("user")->getOperands(), edited->getResults()));
  EXPECT_TRUE(
      llvm::equal(getOp("yield")->getOperands(), getOp("b")->getResults()));
  EXPECT_EQ(std::exchange(recorder.events, ""),
            "modify yield; insert task; move into task; modify user; "
            "modify user; erase task; ");

  EXPECT_TRUE(dropUnusedTaskResults(rewriter, edited) == edited);
  EXPECT_EQ(recorder.events, "");
}

TEST_P(TaskEditingTest, DroppingResultsKeepsBodyAttributesAndLocation) {
  expectIdentityKept([&] { return dropUnusedTaskResults(rewriter, task); });
}

TEST_P(TaskEditingTest, DropsOnlyWhatTheCallerAllows) {
  Value first = task.getTaskResults()[0];
  TaskOpInterface edited = dropUnusedTaskResults(
      rewriter, task, [&](Value result) { return result != first; });
  ASSERT_EQ(edited.getTaskResults().size(), 2u);
  EXPECT_EQ(getOp("user")->getOperand(1), edited.getTaskResults()[1]);
}

TEST_P(TaskEditingTest, KeepsAnUnusedToken) {
  auto stranger = cast<TaskOpInterface>(getOp("stranger"));
  EXPECT_EQ(dropUnusedTaskResults(rewriter, stranger)->getNumResults(), 1u);
}

TEST_P(TaskEditingTest, LetsTheGpuPassDeferWaits) {
  parse(kGpuProgram);
  PassManager passes(&context);
  passes.addPass(createGpuAsyncPass());
  ASSERT_TRUE(succeeded(passes.run(*module)));

  SmallVector<gpu::WaitOp> hostWaits;
  module->walk([&](gpu::WaitOp wait) {
    if (!wait.getAsyncToken())
      hostWaits.push_back(wait);
  });
  ASSERT_EQ(hostWaits.size(), 1u);
  auto await = hostWaits[0]->getOperand(0).getDefiningOp<AwaitOpInterface>();
  ASSERT_TRUE(await);
  EXPECT_EQ(await->getDialect()->getNamespace().str(), GetParam());
  auto second = await.getAwaited().getDefiningOp<TaskOpInterface>();
  EXPECT_EQ(second.getTaskOperands().size(), 1u);
}

INSTANTIATE_TEST_SUITE_P(Dialects, TaskEditingTest,
                         testing::Values("braid", "async", "job"),
                         [](const auto &info) { return info.param; });

} // namespace
