add_braid_tablegen(BraidBufferizeIRIncGen Ops.td
  Attributes attrdef
  Dialect dialect
  Enums enum
  Ops op
)

add_braid_library(BraidBufferizeIR
  Buffers.cpp
  Masks.cpp
  Ops.cpp

  BRAID_LIBS
  BraidSupport
  BraidTaskInterfaces

  MLIR_LIBS
  MLIRBytecodeOpInterface
  MLIRFunctionInterfaces
  MLIRIR
  MLIRInferTypeOpInterface
  MLIRMemRefDialect
  MLIRVectorDialect
)
