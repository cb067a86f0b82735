add_braid_library(BraidAsyncModels
  AsyncModels.cpp

  BRAID_LIBS
  BraidTaskInterfaces

  MLIR_LIBS
  MLIRAsyncDialect
)

add_braid_library(BraidBufferizationModels
  BufferizationModels.cpp

  BRAID_LIBS
  BraidDialect

  MLIR_LIBS
  MLIRBufferizationDialect
  MLIRBufferizationTransforms
  MLIRMemRefDialect
)

add_braid_library(BraidArrayModels
  ArrayModels.cpp

  BRAID_LIBS
  BraidDialect

  MLIR_LIBS
  MLIRArithDialect
  MLIRArithUtils
  MLIRBufferizationDialect
  MLIRMemRefDialect
  MLIRTensorDialect
)

add_braid_library(BraidGuardModels
  GuardModels.cpp

  BRAID_LIBS
  BraidDialect

  MLIR_LIBS
  MLIRBufferizationDialect
)
