add_subdirectory(analysis)
add_subdirectory(finalize)
add_subdirectory(in_place)
add_subdirectory(ir)
add_subdirectory(prepare)
add_subdirectory(storage)
add_subdirectory(to_memref)

add_braid_pass_declarations(Bufferize)

add_braid_library(BraidBufferizeOptions
  Options.cpp

  MLIR_LIBS
  MLIRBufferizationDialect
  MLIRMemRefDialect
)

add_braid_library(BraidBufferize
  Bufferize.cpp
  BufferizePass.cpp
  StagePasses.cpp
  Stages.cpp

  BRAID_LIBS
  BraidBufferizeAnalysis
  BraidBufferizeFinalize
  BraidBufferizeIR
  BraidBufferizeInPlace
  BraidBufferizeOptions
  BraidBufferizePrepare
  BraidBufferizeStorage
  BraidBufferizeToMemRef

  MLIR_LIBS
  MLIRAffineDialect
  MLIRBufferizationDialect
  MLIRControlFlowDialect
  MLIRFuncDialect
  MLIRIR
  MLIRLinalgDialect
  MLIRMemRefDialect
  MLIRPass
  MLIRSCFDialect
  MLIRTensorDialect
  MLIRUBDialect
)
