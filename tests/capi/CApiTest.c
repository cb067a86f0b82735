// Without arguments, checks the dialect handle and the types. With a pipeline
// and a file, prints the file after the pipeline.

#include "braid-c/Dialect.h"
#include "braid-c/Register.h"
#include "mlir-c/BuiltinTypes.h"
#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"
#include "mlir-c/RegisterEverything.h"

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition)                                                      \
  do {                                                                         \
    if (!(condition)) {                                                        \
      fprintf(stderr, "line %d: expected %s\n", __LINE__, #condition);         \
      exit(2);                                                                 \
    }                                                                          \
  } while (0)

static MlirStringRef ref(const char *text) {
  return mlirStringRefCreateFromCString(text);
}

static void writeTo(MlirStringRef text, void *file) {
  fwrite(text.data, 1, text.length, (FILE *)file);
}

static void ignore(MlirStringRef text, void *unused) {
  (void)text;
  (void)unused;
}

// MLIR's C API has to see the traits of Braid's ops, even if the two come from
// different compilers and nothing has been parsed.
static void checkTraits(MlirContext context) {
  MlirOperationState state = mlirOperationStateGet(
      ref("braid.return"), mlirLocationUnknownGet(context));
  MlirOperation op = mlirOperationCreate(&state);
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  mlirBlockAppendOwnedOperation(block, op);
  EXPECT(mlirOperationEqual(mlirBlockGetTerminator(block), op));
  mlirBlockDestroy(block);
}

static void checkTypes(void) {
  MlirContext context = mlirContextCreate();
  MlirDialectHandle handle = mlirGetDialectHandle__braid__();
  EXPECT(
      mlirStringRefEqual(mlirDialectHandleGetNamespace(handle), ref("braid")));
  EXPECT(!mlirContextIsRegisteredOperation(context, ref("braid.execute")));
  mlirDialectHandleLoadDialect(handle, context);
  EXPECT(mlirContextIsRegisteredOperation(context, ref("braid.execute")));

  checkTraits(context);

  MlirType f32 = mlirF32TypeGet(context);
  MlirType token = mlirBraidTokenTypeGet(context);
  MlirType value = mlirBraidValueTypeGet(f32);
  EXPECT(mlirTypeEqual(token, mlirTypeParseGet(context, ref("!braid.token"))));
  EXPECT(mlirTypeEqual(value,
                       mlirTypeParseGet(context, ref("!braid.value<f32>"))));
  EXPECT(mlirTypeEqual(mlirBraidValueTypeGetValueType(value), f32));

  EXPECT(mlirTypeIsABraidToken(token));
  EXPECT(!mlirTypeIsABraidToken(value) && !mlirTypeIsABraidToken(f32));
  EXPECT(mlirTypeIsABraidValue(value));
  EXPECT(!mlirTypeIsABraidValue(token) && !mlirTypeIsABraidValue(f32));
  EXPECT(
      mlirTypeIDEqual(mlirTypeGetTypeID(token), mlirBraidTokenTypeGetTypeID()));
  EXPECT(
      mlirTypeIDEqual(mlirTypeGetTypeID(value), mlirBraidValueTypeGetTypeID()));
  mlirContextDestroy(context);

  MlirStringRef version = mlirBraidGetVersion();
  printf("Braid %.*s\n", (int)version.length, version.data);
}

static int runPipeline(const char *pipeline, const char *path) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirRegisterAllDialects(registry);
  mlirBraidRegisterDialects(registry);
  MlirContext context = mlirContextCreateWithRegistry(registry, true);
  mlirDialectRegistryDestroy(registry);

  MlirPassManager passes = mlirPassManagerCreate(context);
  MlirOpPassManager top = mlirPassManagerGetAsOpPassManager(passes);
  EXPECT(mlirLogicalResultIsFailure(
      mlirParsePassPipeline(top, ref(pipeline), ignore, NULL)));
  mlirBraidRegisterPasses();
  // Two front ends in one process may each call it.
  mlirBraidRegisterPasses();

  MlirModule module = mlirModuleCreateParseFromFile(context, ref(path));
  EXPECT(!mlirModuleIsNull(module));
  MlirOperation op = mlirModuleGetOperation(module);
  bool succeeded =
      mlirLogicalResultIsSuccess(
          mlirParsePassPipeline(top, ref(pipeline), writeTo, stderr)) &&
      mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(passes, op));
  if (succeeded)
    mlirOperationPrint(op, writeTo, stdout);

  mlirModuleDestroy(module);
  mlirPassManagerDestroy(passes);
  mlirContextDestroy(context);
  return succeeded ? 0 : 1;
}

int main(int argc, char **argv) {
  if (argc == 3)
    return runPipeline(argv[1], argv[2]);
  EXPECT(argc == 1);
  checkTypes();
  return 0;
}
