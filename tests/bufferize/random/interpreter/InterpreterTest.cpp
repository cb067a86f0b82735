#include "braid/tests/bufferize/random/interpreter/Interpreter.h"

#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/Parser/Parser.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

namespace {
class Interpreting : public testing::Test {
protected:
  Interpreting() {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    registerDialects(registry);
    context.appendDialectRegistry(registry);
  }

  /// Runs `body` as the rest of a `@main` that has a few constants, and a
  /// buffer `%m` of four sevens.
  Outcome run(const std::string &body, const std::string &symbols = "",
              Schedule schedule = Schedule::TasksFirst) {
    auto module = parseSourceString<ModuleOp>("!m = memref<4xi32>\n" + symbols +
                                                  R"(
      func.func @main() {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c2 = arith.constant 2 : index
        %c4 = arith.constant 4 : index
        %seven = arith.constant 7 : i32
        %nine = arith.constant 9 : i32
        %m = memref.alloc() : !m
        linalg.fill ins(%seven : i32) outs(%m : !m)
    )" + body + "\nreturn }",
                                              &context);
    if (!module)
      return {"", {}, "invalid IR", ""};
    return interpret(*module, schedule, /*stepLimit=*/100000);
  }

  std::string getFault(const std::string &body,
                       const std::string &symbols = "") {
    return run(body, symbols).fault;
  }

  MLIRContext context{MLIRContext::Threading::DISABLED};
  const std::string free = "\nmemref.dealloc %m : !m\n";
  const std::string print = R"(
    %all = vector.load %m[%c0] : !m, vector<4xi32>
    vector.print %all : vector<4xi32>
  )";
};

TEST_F(Interpreting, Lifetimes) {
  EXPECT_EQ(getFault(print + free), "");
  EXPECT_EQ(run(free).leaks, 0u);
  EXPECT_EQ(run("").leaks, 1u);
  EXPECT_EQ(getFault(free + print), "use after free");
  EXPECT_EQ(getFault(free + free), "double free");
  EXPECT_EQ(getFault("%r = memref.realloc %m : !m to memref<8xi32>" + print),
            "use after free");
  EXPECT_EQ(getFault("%a = memref.alloca() : !m memref.dealloc %a : !m"),
            "invalid free");
  EXPECT_EQ(getFault(R"(
    %a = memref.alloca_scope -> !m {
      %inner = memref.alloca() : !m
      memref.alloca_scope.return %inner : !m
    }
    memref.copy %m, %a : !m to !m)"),
            "use after scope");
}

TEST_F(Interpreting, Constants) {
  EXPECT_EQ(
      getFault("%g = memref.get_global @g : !m memref.copy %m, %g : !m to !m",
               "memref.global constant @g : !m = dense<1>"),
      "write to a constant");
  EXPECT_EQ(getFault(R"(
    %t = tensor.splat %nine : tensor<4xi32>
    %b = bufferization.to_buffer %t read_only : tensor<4xi32> to !m
    memref.copy %m, %b : !m to !m)"),
            "write to a constant");
}

TEST_F(Interpreting, Bounds) {
  for (const char *body : {
           "%x = memref.load %m[%c4] : !m",
           "%x = vector.load %m[%c1] : !m, vector<4xi32>",
           R"(%s = memref.subview %m[%c1] [4] [1]
                  : !m to memref<4xi32, strided<[1], offset: ?>>)",
           R"(%v = vector.transfer_read %m[%c1], %nine {in_bounds = [true]}
                  : !m, vector<4xi32>)",
           R"(%r = memref.reinterpret_cast %m
                  to offset: [0], sizes: [8], strides: [1] : !m to memref<8xi32>
              %x = memref.load %r[%c4] : memref<8xi32>)",
       })
    EXPECT_EQ(getFault(body), "access out of bounds") << body;
}

TEST_F(Interpreting, Copies) {
  EXPECT_EQ(getFault("memref.copy %m, %m : !m to !m"), "");
  EXPECT_EQ(getFault(R"(
    %a = memref.subview %m[0] [2] [1] : !m to !low
    %b = memref.subview %m[1] [2] [1] : !m to !high
    memref.copy %a, %b : !low to !high)",
                     R"(
    !low = memref<2xi32, strided<[1]>>
    !high = memref<2xi32, strided<[1], offset: 1>>)"),
            "overlapping copy");
  std::string small = "%s = memref.alloc(%c2) : memref<?xi32>\n";
  EXPECT_EQ(getFault(small + "memref.copy %m, %s : !m to memref<?xi32>"),
            "mismatched shapes");
  EXPECT_EQ(
      getFault(small +
               "linalg.add ins(%m, %s : !m, memref<?xi32>) outs(%m : !m)"),
      "mismatched shapes");
}

TEST_F(Interpreting, StaticTypes) {
  EXPECT_EQ(getFault(R"(
    %t = tensor.empty(%c2) : tensor<?xi32>
    %u = tensor.cast %t : tensor<?xi32> to tensor<4xi32>)"),
            "shape contradicts the type");
  auto castSlice = [&](const std::string &offset, const std::string &stride) {
    return getFault(
        "%s = memref.subview %m[" + offset + "] [2] [" + stride +
            "] : !m to !s %d = memref.cast %s : !s to memref<2xi32>",
        "!s = memref<2xi32, strided<[?], offset: ?>>");
  };
  EXPECT_EQ(castSlice("%c0", "%c1"), "");
  EXPECT_EQ(castSlice("%c1", "%c1"), "offset contradicts the type");
  EXPECT_EQ(castSlice("%c0", "%c2"), "strides contradict the type");
}

TEST_F(Interpreting, UndefinedElements) {
  std::string body = R"(
    %t = tensor.empty() : tensor<4xindex>
    %u = arith.addi %t, %t : tensor<4xindex>
    %x = tensor.extract %u[%c0] : tensor<4xindex>
    %b = arith.cmpi eq, %x, %c0 : index
  )";
  EXPECT_EQ(getFault(body), "");
  for (const char *use : {"vector.print %x : index", "scf.if %b {}",
                          "%y = memref.load %m[%x] : !m"})
    EXPECT_EQ(getFault(body + use), "use of an undefined value") << use;
}

TEST_F(Interpreting, Races) {
  auto loop = [&](const std::string &read, const std::string &written) {
    return getFault("scf.forall (%i) in (4) { %x = memref.load %m[" + read +
                    "] : !m memref.store %x, %m[" + written + "] : !m }");
  };
  EXPECT_EQ(loop("%i", "%i"), "");
  EXPECT_EQ(loop("%c2", "%i"), "race between iterations");
  EXPECT_EQ(loop("%i", "%c0"), "race between iterations");
}

TEST_F(Interpreting, WhatCannotEnd) {
  EXPECT_EQ(getFault("cf.br ^loop ^loop: cf.br ^loop ^never:"), "step limit");
  EXPECT_EQ(getFault("call @main() : () -> ()"), "nesting limit");
  EXPECT_EQ(getFault("%t = tensor.empty() : tensor<100000x100000xi32>"),
            "size limit");
  EXPECT_EQ(getFault("%x = arith.remui %c1, %c0 : index"), "invalid division");
  EXPECT_EQ(getFault("%x = gpu.thread_id x"), "unknown op");
  EXPECT_EQ(getFault(R"(
    %t = async.runtime.create : !async.token
    async.await %t : !async.token)"),
            "deadlock");
}

TEST_F(Interpreting, AnAsyncFunctionPausesAtItsFirstAwait) {
  std::string function = R"(
    async.func @f(%go: !async.token, %m: !m) -> !async.token {
      %c0 = arith.constant 0 : index
      %before = memref.load %m[%c0] : !m
      async.await %go : !async.token
      %after = memref.load %m[%c0] : !m
      vector.print %before : i32
      vector.print %after : i32
      async.return
    })";
  std::string body = R"(
    %go = async.execute { async.yield }
    %done = async.call @f(%go, %m) : (!async.token, !m) -> !async.token
    memref.store %nine, %m[%c0] : !m
    async.await %done : !async.token)";
  EXPECT_EQ(run(body, function, Schedule::TasksFirst).output, "7\n7\n");
  EXPECT_EQ(run(body, function, Schedule::TasksLast).output, "7\n9\n");
}

TEST_F(Interpreting, AMaterializationReachesTheMemRef) {
  EXPECT_EQ(run(R"(
    %t = bufferization.to_tensor %m restrict writable : !m to tensor<4xi32>
    %e = tensor.expand_shape %t [[0, 1]] output_shape [2, 2]
        : tensor<4xi32> into tensor<2x2xi32>
    %s = tensor.extract_slice %e[0, 1] [2, 1] [1, 1] : tensor<2x2xi32> to !t
    %u = tensor.insert %nine into %s[%c0] : !t
    %new = arith.constant dense<[1, 2]> : !t
    %r = bufferization.materialize_in_destination %new in %u : (!t, !t) -> !t
    %old = tensor.extract %t[%c1] : tensor<4xi32>
    vector.print %old : i32)" +
                    print,
                "!t = tensor<2xi32>")
                .output,
            "7\n( 7, 1, 7, 2 )\n");
}

TEST_F(Interpreting, ATransferMasksInTheOrderOfItsSource) {
  EXPECT_EQ(run(R"(
    %t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
    %mask = vector.create_mask %c1, %c4 : vector<2x3xi1>
    %v = vector.transfer_read %t[%c0, %c1], %nine, %mask
        {permutation_map = affine_map<(i, j) -> (j, i)>}
        : tensor<2x3xi32>, vector<3x2xi32>
    vector.print %v : vector<3x2xi32>)")
                .output,
            "( ( 2, 9 ), ( 3, 9 ), ( 9, 9 ) )\n");
}

TEST_F(Interpreting, IntegersWrapAtTheirWidth) {
  EXPECT_EQ(run(R"(
    %x = arith.constant 100 : i8
    %y = arith.addi %x, %x : i8
    %u = builtin.unrealized_conversion_cast %y : i8 to ui8
    %true = arith.constant true
    %minus = arith.extsi %true : i1 to i32
    vector.print %y : i8
    vector.print %u : ui8
    vector.print %minus : i32)")
                .output,
            "-56\n200\n-1\n");
}
} // namespace
