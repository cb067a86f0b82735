#include "python/Unit.h"

#include "braid-c/Library.h"
#include "braid-c/Register.h"
#include "mlir-c/Diagnostics.h"
#include "mlir-c/Pass.h"
#include "mlir-c/RegisterEverything.h"

namespace mlir::braid::python {

void appendTo(MlirStringRef text, void *string) {
  static_cast<std::string *>(string)->append(text.data, text.length);
}

/// Returns the innermost position in a file that `loc` has, or else `loc`.
static MlirLocation findPosition(MlirLocation loc) {
  if (mlirLocationIsACallSite(loc))
    return findPosition(mlirLocationCallSiteGetCallee(loc));
  if (mlirLocationIsAName(loc))
    return findPosition(mlirLocationNameGetChildLoc(loc));
  if (mlirLocationIsAFused(loc)) {
    std::vector<MlirLocation> parts(mlirLocationFusedGetNumLocations(loc));
    mlirLocationFusedGetLocations(loc, parts.data());
    for (MlirLocation part : parts)
      if (MlirLocation found = findPosition(part);
          mlirLocationIsAFileLineColRange(found))
        return found;
  }
  return loc;
}

static MlirLogicalResult record(MlirDiagnostic diagnostic, void *list) {
  static constexpr const char *kSeverities[] = {"error", "warning", "note",
                                                "remark"};
  auto &[severity, message, file, line, column] =
      static_cast<std::vector<Diagnostic> *>(list)->emplace_back();
  severity = kSeverities[mlirDiagnosticGetSeverity(diagnostic)];
  mlirDiagnosticPrint(diagnostic, appendTo, &message);
  if (MlirLocation loc = findPosition(mlirDiagnosticGetLocation(diagnostic));
      mlirLocationIsAFileLineColRange(loc)) {
    appendTo(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(loc)),
             &file);
    line = mlirLocationFileLineColRangeGetStartLine(loc);
    column = mlirLocationFileLineColRangeGetStartColumn(loc);
  }
  for (intptr_t note = 0; note < mlirDiagnosticGetNumNotes(diagnostic); ++note)
    (void)record(mlirDiagnosticGetNote(diagnostic, note), list);
  return mlirLogicalResultSuccess();
}

Unit::Unit(const std::string &source, const std::string &name) {
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  mlirRegisterAllDialects(registry);
  mlirBraidRegisterDialects(registry);
  context = mlirContextCreateWithRegistry(registry, /*threadingEnabled=*/false);
  mlirDialectRegistryDestroy(registry);
  mlirRegisterAllLLVMTranslations(context);
  mlirContextAttachDiagnosticHandler(context, record, &diagnostics, nullptr);
  module = mlirBraidModuleParse(context, toRef(source), toRef(name));
}

Unit::~Unit() {
  releaseModule();
  mlirContextDestroy(context);
}

void Unit::releaseModule() {
  if (!mlirModuleIsNull(module))
    mlirModuleDestroy(module);
  module = {nullptr};
}

bool Unit::runPasses(const std::string &pipeline) {
  MlirPassManager passes = mlirPassManagerCreateOnOperation(
      context, mlirStringRefCreateFromCString("builtin.module"));
  auto *parse = pipeline.rfind("builtin.module(", 0) == 0
                    ? mlirParsePassPipeline
                    : mlirOpPassManagerAddPipeline;
  std::string error;
  MlirLogicalResult result = parse(mlirPassManagerGetAsOpPassManager(passes),
                                   toRef(pipeline), appendTo, &error);
  if (mlirLogicalResultIsFailure(result))
    diagnostics.emplace_back("error", "invalid pipeline: " + error, "", 0, 0);
  else
    result = mlirPassManagerRunOnOp(passes, mlirModuleGetOperation(module));
  mlirPassManagerDestroy(passes);
  return mlirLogicalResultIsSuccess(result);
}

} // namespace mlir::braid::python
