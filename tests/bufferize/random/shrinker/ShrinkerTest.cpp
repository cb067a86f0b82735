#include "braid/tests/bufferize/random/shrinker/Shrinker.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "braid/tools/Upstream.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

namespace {
class Shrinking : public testing::Test {
protected:
  Shrinking() {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    context.appendDialectRegistry(registry);
  }

  static std::string listOps(ModuleOp module) {
    std::string names;
    module.getBody()->walk([&](Operation *op) {
      names += (op->getName().stripDialect() + " ").str();
    });
    return names;
  }

  /// Shrinks a program for as long as it has some ops and prints, and names the
  /// ops left.
  std::string shrinkAround(StringRef name, StringRef text) {
    auto program = parseSourceString<ModuleOp>(text, &context);
    if (!program || !isWellDefined(*program))
      return "a faulty program";
    OwningOpRef<ModuleOp> small = shrink(*program, [&](ModuleOp candidate) {
      EXPECT_TRUE(isWellDefined(candidate));
      return StringRef(listOps(candidate)).contains(name) &&
             !interpret(candidate, Schedule::TasksFirst).printed.empty();
    });
    return listOps(*small);
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
};

TEST_F(Shrinking, RemovesLoopsBranchesAndFunctions) {
  EXPECT_EQ(shrinkAround("muli print", R"(
    func.func private @unused() { return }
    func.func private @f(%x: index, %go: i1) -> index {
      cf.cond_br %go, ^work, ^done(%x : index)
    ^work:
      %end = arith.addi %x, %x : index
      %r = scf.for %i = %x to %end step %x iter_args(%a = %x) -> index {
        %b = scf.if %go -> index {
          %sum = arith.addi %a, %i : index
          %product = arith.muli %sum, %a : index
          vector.print %product : index
          scf.yield %product : index
        } else {
          scf.yield %a : index
        }
        scf.yield %b : index
      }
      cf.br ^done(%r : index)
    ^done(%y: index):
      return %y : index
    }
    func.func @main() {
      %c2 = arith.constant 2 : index
      %go = arith.constant true
      %y = call @f(%c2, %go) : (index, i1) -> index
      vector.print %y : index
      return
    })"),
            "constant muli print return func ");
}

TEST_F(Shrinking, AsksOnlyAboutWellDefinedPrograms) {
  EXPECT_EQ(shrinkAround("load print", R"(
    func.func @main() {
      %one = arith.constant 1 : i32
      %two = arith.addi %one, %one : i32
      %m = memref.alloc() : memref<i32>
      memref.store %one, %m[] : memref<i32>
      memref.store %two, %m[] : memref<i32>
      %x = memref.load %m[] : memref<i32>
      vector.print %x : i32
      memref.dealloc %m : memref<i32>
      return
    })"),
            "constant alloc load print return func ");
}

TEST_F(Shrinking, RejectsOutputThatDependsOnTheSchedule) {
  auto program = parseSourceString<ModuleOp>(R"(
    func.func @main() {
      scf.forall (%i) in (2) { vector.print %i : index }
      return
    })",
                                             &context);
  ASSERT_TRUE(program);
  EXPECT_FALSE(isWellDefined(*program));
}
} // namespace
