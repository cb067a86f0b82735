add_subdirectory(arrays)
add_subdirectory(bufferize)
add_subdirectory(convert)
add_subdirectory(gpu)
add_subdirectory(guards)
add_subdirectory(inline)
add_subdirectory(kernels)
add_subdirectory(lower_tasks)
add_subdirectory(optimize)
add_subdirectory(packing)
add_subdirectory(plan_memory)
add_subdirectory(runtime_calls)
add_subdirectory(simplify)
add_subdirectory(support)
add_subdirectory(to_llvm)

add_braid_library(BraidPipeline
  Pipeline.cpp

  BRAID_LIBS
  BraidBufferize
  BraidGuards
  BraidInline
  BraidOptimize
  BraidSimplify

  MLIR_LIBS
  MLIRPass
)

add_braid_library(BraidRegister
  Register.cpp

  BRAID_LIBS
  BraidArrays
  BraidAsyncModels
  BraidBufferizationModels
  BraidBufferize
  BraidConvert
  BraidDialect
  BraidGpu
  BraidGuards
  BraidInline
  BraidLowerTasks
  BraidOptimize
  BraidPipeline
  BraidPlanMemory
  BraidSimplify
  BraidToLLVM

  MLIR_LIBS
  MLIRPass
)
