#include "braid/transforms/runtime_calls/RuntimeCalls.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

#include <cstdlib>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid;
using testing::ElementsAre;
using testing::HasSubstr;

enum class Mode : uint8_t { Read, Write };

extern "C" {
double mixed(bool, int16_t, Mode, uint64_t, float, const void *);
void widen(int64_t, uint64_t, int64_t, int8_t, bool, double);
void note(const char *text, const char *file, int32_t line);
}

namespace {

class RuntimeCallsTest : public testing::Test {
protected:
  RuntimeCallsTest() {
    context.loadDialect<LLVM::LLVMDialect>();
    module = parseSourceString<ModuleOp>(R"(
      llvm.func @host(%byte: i8, %bit: i1, %wide: i64, %real: f32) {
        llvm.return
      }
      llvm.func @abs()
    )",
                                         &context);
    symbols.emplace(*module);
    runtime.emplace(*symbols);
    host = symbols->lookup<LLVM::LLVMFuncOp>("host");
    builder.setInsertionPointToStart(&host.front());
  }

  std::string print() {
    EXPECT_TRUE(succeeded(verify(*module)));
    std::string text;
    llvm::raw_string_ostream(text) << *module;
    return text;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  OpBuilder builder{&context};
  Location loc = FileLineColLoc::get(&context, "input.f90", 12, 3);
  std::vector<std::string> errors;
  ScopedDiagnosticHandler handler{
      &context, [this](Diagnostic &error) { errors.push_back(error.str()); }};
  OwningOpRef<ModuleOp> module;
  std::optional<SymbolTable> symbols;
  std::optional<RuntimeCalls> runtime;
  LLVM::LLVMFuncOp host;
};

TEST_F(RuntimeCallsTest, DerivesTheTypeFromTheDeclaration) {
  Value result = runtime->call(builder, loc, BRAID_RUNTIME_FUNCTION(mixed),
                               true, -2, Mode::Write, 7, 0.5, nullptr);
  EXPECT_TRUE(result.getType().isF64());
  EXPECT_THAT(print(), HasSubstr("llvm.func @mixed(i1 {llvm.zeroext}, "
                                 "i16 {llvm.signext}, i8 {llvm.zeroext}, i64, "
                                 "f32, !llvm.ptr) -> f64"));
  EXPECT_THAT(print(), HasSubstr("llvm.mlir.constant(-2 : i16)"));
  EXPECT_TRUE(succeeded(runtime->getStatus()));
}

TEST_F(RuntimeCallsTest, ConvertsValuesAsCWould) {
  Value byte = host.getArgument(0), bit = host.getArgument(1),
        wide = host.getArgument(2), real = host.getArgument(3);
  EXPECT_FALSE(runtime->call(builder, loc, BRAID_RUNTIME_FUNCTION(widen), byte,
                             byte, bit, wide, wide, real));
  std::vector<std::string> conversions;
  for (Value operand : (*host.getOps<LLVM::CallOp>().begin()).getOperands())
    conversions.push_back(
        operand.getDefiningOp()->getName().stripDialect().str());
  EXPECT_THAT(conversions,
              ElementsAre("sext", "zext", "zext", "trunc", "icmp", "fpext"));
  EXPECT_TRUE(succeeded(verify(*module)));
}

TEST_F(RuntimeCallsTest, PassesFileAndLineAndDeclaresOnce) {
  for (StringRef text : {"one", "two", "one"})
    runtime->call(builder, loc, BRAID_RUNTIME_FUNCTION(note), text,
                  FileAndLine());
  // Another pass finds the declaration that the first one left.
  RuntimeCalls later(*symbols);
  later.call(builder, loc, BRAID_RUNTIME_FUNCTION(note), nullptr, nullptr, 0);
  EXPECT_TRUE(succeeded(later.getStatus()));
  EXPECT_EQ(llvm::range_size(module->getOps<LLVM::LLVMFuncOp>()), 3u);
  EXPECT_EQ(llvm::range_size(module->getOps<LLVM::GlobalOp>()), 3u);
  EXPECT_THAT(print(), HasSubstr(R"("input.f90\00")"));
  EXPECT_THAT(print(), HasSubstr("llvm.mlir.constant(12 : i32)"));
}

TEST_F(RuntimeCallsTest, RefusesAValueOfTheWrongKind) {
  runtime->call(builder, loc, BRAID_RUNTIME_FUNCTION(free),
                host.getArgument(3));
  EXPECT_TRUE(failed(runtime->getStatus()));
  EXPECT_THAT(errors,
              ElementsAre("cannot pass a value of type 'f32' as argument "
                          "0 of 'free', which has type '!llvm.ptr'"));
}

TEST_F(RuntimeCallsTest, RefusesANameThatIsTaken) {
  runtime->call(builder, loc, RuntimeFunction<int(int)>{"abs"}, 1);
  EXPECT_TRUE(failed(runtime->getStatus()));
  EXPECT_THAT(errors, ElementsAre(HasSubstr("'abs' is needed as a runtime")));
}

} // namespace
