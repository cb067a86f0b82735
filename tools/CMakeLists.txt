# The libraries here are parts of the programs, and are not installed.
set(BUILD_SHARED_LIBS OFF)

if(TARGET MLIRRegisterAllDialects)
  set(all_of_mlir MLIRRegisterAllDialects MLIRRegisterAllExtensions MLIRRegisterAllPasses)
else()
  # In MLIR 21 the headers do the registering.
  set(all_of_mlir MLIRTransforms)
  foreach(kind CONVERSION DIALECT EXTENSION)
    get_property(libraries GLOBAL PROPERTY MLIR_${kind}_LIBS)
    list(APPEND all_of_mlir ${libraries})
  endforeach()
endif()

add_braid_library(BraidUpstream INTERNAL
  Upstream.cpp

  MLIR_LIBS
  ${all_of_mlir}
  MLIRToLLVMIRTranslationRegistration
)

add_braid_library(BraidDriver INTERNAL
  Driver.cpp

  BRAID_LIBS
  BraidRegister

  MLIR_LIBS
  MLIRBytecodeReader
  MLIRIR
)

add_braid_executable(braid-opt
  braid-opt.cpp

  BRAID_LIBS
  BraidDriver
  BraidRegister
  BraidSupport
  BraidUpstream

  MLIR_LIBS
  MLIRIR
  MLIROptLib
)

add_braid_executable(braid-lsp-server
  braid-lsp-server.cpp

  BRAID_LIBS
  BraidDriver
  BraidRegister
  BraidUpstream

  MLIR_LIBS
  MLIRIR
  MLIRLspServerLib
)

add_subdirectory(program)
add_subdirectory(compile)
add_braid_executable(braid-compile
  braid-compile.cpp

  BRAID_LIBS
  BraidCompile
  BraidProgram
  BraidSupport
)

if(BRAID_HAS_RUNTIME)
  add_subdirectory(run)
  add_braid_executable(braid-run
    braid-run.cpp

    BRAID_LIBS
    BraidRun
    BraidRuntimeArrays
    BraidRuntimeCuda
    BraidRuntimeIO
    BraidRuntimeTasks
  )
endif()

# A plugin has to share one MLIR with the program that loads it.
if(MLIR_LINK_MLIR_DYLIB)
  add_library(braid_plugin MODULE Plugin.cpp)
  llvm_update_compile_flags(braid_plugin)
  target_link_libraries(braid_plugin PRIVATE BraidRegister)
  braid_install(braid_plugin)
endif()
