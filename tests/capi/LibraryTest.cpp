#include "braid-c/Library.h"
#include "braid-c/Register.h"
#include "mlir-c/RegisterEverything.h"

#include <cstdlib>
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <string>

namespace {

struct Vector {
  float *allocated, *aligned;
  int64_t offset, size, stride;
};

class LibraryTest : public testing::Test {
protected:
  void compile(const std::string &source, const char *options) {
    MlirDialectRegistry registry = mlirDialectRegistryCreate();
    mlirRegisterAllDialects(registry);
    mlirBraidRegisterDialects(registry);
    context = mlirContextCreateWithRegistry(registry, false);
    mlirDialectRegistryDestroy(registry);
    mlirRegisterAllLLVMTranslations(context);
    MlirModule module = mlirBraidModuleParse(
        context, mlirStringRefCreate(source.data(), source.size()),
        mlirStringRefCreateFromCString("a.mlir"));
    ASSERT_FALSE(mlirModuleIsNull(module));
    library =
        mlirBraidLibraryCreate(module, mlirStringRefCreateFromCString(options),
                               0, nullptr, 0, nullptr);
    mlirModuleDestroy(module);
    ASSERT_TRUE(library.ptr);
  }

  void TearDown() override {
    mlirBraidLibraryDestroy(library);
    mlirContextDestroy(context);
  }

  /// Returns the error, or else the first element of the result.
  std::string call(float first) {
    float data[] = {first, 9};
    Vector in = {data, data, 0, 2, 1}, out = {};
    void *slots[] = {&in, &out};
    std::string text;
    auto onError = [](MlirStringRef error, void *text) {
      static_cast<std::string *>(text)->assign(error.data, error.length);
    };
    if (mlirLogicalResultIsSuccess(
            mlirBraidLibraryCall(library, 0, slots, onError, &text))) {
      text = std::to_string(out.aligned[0]);
      std::free(out.allocated);
    }
    return text;
  }

  MlirContext context = {};
  MlirBraidLibrary library = {};
};

// Under LeakSanitizer this shows that a failed call frees the roots too.
TEST_F(LibraryTest, ReturnsAResultOrAnError) {
  ASSERT_NO_FATAL_FAILURE(compile(R"(
    func.func @roots(%x: tensor<?xf32>) -> tensor<?xf32> {
      %zero = arith.constant 0 : index
      %y = math.sqrt %x : tensor<?xf32>
      %first = tensor.extract %y[%zero] : tensor<?xf32>
      %is_number = arith.cmpf ord, %first, %first : f32
      cf.assert %is_number, "negative"
      return %y : tensor<?xf32>
    })",
                                  "optimize=false"));
  ASSERT_EQ(mlirBraidLibraryGetNumFunctions(library), 1);
  ASSERT_EQ(mlirBraidLibraryGetNumParameters(library, 0), 2);
  MlirBraidParameter result = mlirBraidLibraryGetParameter(library, 0, 1);
  EXPECT_EQ(result.role, MlirBraidAllocated);
  EXPECT_EQ(result.kind, 'f');
  EXPECT_EQ(result.rank, 1);
  EXPECT_LT(result.sizes[0], 0);

  EXPECT_THAT(call(-1),
              testing::HasSubstr("a.mlir:7:7: error: assertion failed"));
  EXPECT_EQ(call(4), "2.000000");
}

} // namespace
