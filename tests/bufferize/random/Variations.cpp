#include "Variations.h"

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

/// Returns false if some op does not take `encoding`.
static bool addEncoding(Case &test, Attribute encoding) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](RankedTensorType type) { return type.cloneWithEncoding(encoding); });
  replacer.addReplacement([&](DenseElementsAttr elements) {
    auto type = dyn_cast<RankedTensorType>(elements.getType());
    return type ? elements.reshape(type.cloneWithEncoding(encoding)) : elements;
  });
  OwningOpRef<ModuleOp> encoded = test.program->clone();
  replacer.recursivelyReplaceElementsIn(*encoded, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  ScopedDiagnosticHandler quiet(encoded->getContext(), [](Diagnostic &) {});
  if (failed(verify(*encoded)))
    return false;
  test.text.clear();
  llvm::raw_string_ostream(test.text) << *encoded << "\n";
  test.program = parseSourceString<ModuleOp>(test.text, encoded->getContext());
  return true;
}

static std::string chooseFilter(std::mt19937 &random) {
  std::string filter = "dialect-filter=bufferization";
  for (const char *dialect : {"affine", "arith", "braid", "func", "linalg",
                              "ml_program", "scf", "tensor", "vector"})
    if (random() % 4)
      (filter += ',') += dialect;
  return filter;
}

void test::varyOptions(Case &test, std::mt19937 &random) {
  SmallVector<std::string> flags;
  auto maybe = [&](unsigned oneIn, std::string flag) {
    if (random() % oneIn == 0)
      flags.push_back(std::move(flag));
  };
  maybe(8, "frees=false");
  maybe(2, "writable-arguments");
  maybe(2, "results-may-alias");
  maybe(8, "buffer-alignment=256");
  maybe(3, random() % 2 ? "function-boundary-type-conversion=infer-layout-map"
                        : "function-boundary-type-conversion=fully-dynamic-"
                          "layout-map");
  maybe(3, "unknown-type-conversion=identity-layout-map");

  Builder builder(test.program->getContext());
  switch (random() % 10) {
  case 0:
    addEncoding(test, builder.getStringAttr("ring"));
    break;
  case 1:
    if (addEncoding(test, builder.getI64IntegerAttr(1)))
      flags.push_back("use-encoding-for-memory-space");
    break;
  case 2:
  case 3:
  case 4:
    flags.push_back(chooseFilter(random));
    break;
  case 5:
    flags.push_back("bufferize-function-boundaries=false");
    break;
  case 6:
    test.pipeline = "braid-lower-guards,func.func(braid-bufferize{allow-"
                    "unknown-ops})," +
                    test.pipeline;
    break;
  default:
    break;
  }
  std::string options = "{" + llvm::join(flags, " ") + "}";
  test.pipeline += flags.empty() ? "" : options;
  // A second run must also leave a finished program as it is.
  if (isPartial(options) ? random() % 4 : random() % 8 == 0)
    test.pipeline += ",braid-bufferize";
}

bool test::isPartial(StringRef pipeline) {
  return pipeline.contains("dialect-filter") ||
         pipeline.contains("boundaries=false") ||
         pipeline.contains("allow-unknown-ops");
}
