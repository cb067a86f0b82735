add_braid_library(BraidRun INTERNAL
  EntryPoint.cpp
  HostArray.cpp
  Literals.cpp
  Npy.cpp
  NpyHeader.cpp
  Run.cpp
  Statistics.cpp

  BRAID_LIBS
  BraidJit
  BraidProgram
  BraidRuntimeCalls
  BraidSupport
  BraidToLLVM

  MLIR_LIBS
  MLIRArithDialect
  MLIRAsmParser
  MLIRDataLayoutInterfaces
  MLIRDialectUtils
  MLIRFuncDialect
  MLIRIR
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRPass
  MLIRSCFDialect
)

# libMLIR.so has none of these.
target_link_libraries(BraidRun INTERFACE
  BraidRuntimeArrays
  BraidRuntimeCuda
  BraidRuntimeIO
  BraidRuntimeTasks
  mlir_c_runner_utils
  mlir_runner_utils
)

# Programs find the runtime, the functions here and MLIR's runner utilities by name.
target_link_options(BraidRun INTERFACE
  "LINKER:--dynamic-list=${CMAKE_CURRENT_SOURCE_DIR}/exports.lds"
  LINKER:--no-as-needed
)
