add_braid_library(BraidBufferizeToMemRef
  Constants.cpp
  Layouts.cpp
  Models.cpp
  Signatures.cpp
  SubViews.cpp
  ToMemRef.cpp
  Values.cpp

  BRAID_LIBS
  BraidBufferizeAnalysis
  BraidBufferizeIR
  BraidSupport

  MLIR_LIBS
  MLIRAnalysis
  MLIRArithDialect
  MLIRArithUtils
  MLIRBufferizationDialect
  MLIRIR
  MLIRMemRefDialect
  MLIRTensorDialect
  MLIRVectorDialect
)
