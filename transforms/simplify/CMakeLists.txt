add_braid_pass_declarations(Simplify)

add_braid_library(BraidSimplifyRules
  LinalgRules.cpp
  MemRefRules.cpp
  Rules.cpp
  SCFRules.cpp
  Shapes.cpp
  TensorRules.cpp
  VectorRules.cpp

  MLIR_LIBS
  MLIRArithDialect
  MLIRComplexDialect
  MLIRDialectUtils
  MLIRIR
  MLIRLinalgDialect
  MLIRMemRefDialect
  MLIRSCFDialect
  MLIRSideEffectInterfaces
  MLIRSupport
  MLIRTensorDialect
  MLIRUBDialect
  MLIRVectorDialect
  MLIRViewLikeInterface
)

add_braid_library(BraidCanonicalizer
  Canonicalizer.cpp
  Materializations.cpp
  Rewrites.cpp

  BRAID_LIBS
  BraidSimplifyRules
  BraidSupport

  MLIR_LIBS
  MLIRBufferizationDialect
  MLIRCallInterfaces
  MLIRFunctionInterfaces
  MLIRIR
  MLIRRewrite
  MLIRTransformUtils
)

add_braid_library(BraidSimplify
  Passes.cpp

  BRAID_LIBS
  BraidCanonicalizer

  MLIR_LIBS
  MLIRAsyncDialect
  MLIRBufferizationDialect
  MLIRIR
  MLIRLinalgDialect
  MLIRLinalgTransforms
  MLIRMemRefDialect
  MLIRPass
  MLIRRewrite
  MLIRTensorDialect
  MLIRTransforms
)
