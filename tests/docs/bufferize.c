// Usage: bufferize FILE. This is the program of docs/guides/c-api.md.

#include "braid-c/Register.h"
#include "mlir-c/Pass.h"
#include "mlir-c/RegisterEverything.h"

#include <stdio.h>

static void show(MlirStringRef text, void *file) {
  fwrite(text.data, 1, text.length, file);
}

int main(int argc, char **argv) {
  if (argc != 2)
    return 2;
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirRegisterAllDialects(registry);
  mlirBraidRegisterDialects(registry);
  mlirBraidRegisterPasses();
  MlirContext context = mlirContextCreateWithRegistry(registry, true);

  MlirStringRef path = mlirStringRefCreateFromCString(argv[1]);
  MlirModule module = mlirModuleCreateParseFromFile(context, path);
  if (mlirModuleIsNull(module))
    return 1;
  MlirOperation op = mlirModuleGetOperation(module);

  MlirPassManager passes = mlirPassManagerCreate(context);
  MlirOpPassManager top = mlirPassManagerGetAsOpPassManager(passes);
  MlirStringRef text =
      mlirStringRefCreateFromCString("builtin.module(braid-bufferize)");
  if (mlirLogicalResultIsFailure(
          mlirParsePassPipeline(top, text, show, stderr)) ||
      mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(passes, op)))
    return 1;
  mlirOperationPrint(op, show, stdout);
  return 0;
}
