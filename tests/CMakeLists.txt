# check-braid runs the lit tests. Only Bazel builds those on GoogleTest.

find_package(Python3 3.11 COMPONENTS Interpreter QUIET)
find_program(BRAID_LIT NAMES llvm-lit lit HINTS "${LLVM_TOOLS_BINARY_DIR}")
if(NOT LLVM_EXTERNAL_LIT AND BRAID_LIT)
  set(LLVM_EXTERNAL_LIT "${BRAID_LIT}" CACHE STRING "The path of lit" FORCE)
endif()
if(NOT (Python3_FOUND AND LLVM_EXTERNAL_LIT AND TARGET FileCheck))
  message(STATUS "Braid: leaving out check-braid, which needs Python 3.11, lit and FileCheck")
  return()
endif()

add_braid_executable(capi_test INTERNAL capi/CApiTest.c BRAID_LIBS BraidCAPI)
add_braid_executable(hooks-opt INTERNAL bufferize/options/hooks-opt.cpp
  BRAID_LIBS BraidRegister BraidUpstream
  MLIR_LIBS MLIROptLib
)
add_executable(random_guards EXCLUDE_FROM_ALL guards/RandomGuards.cpp)
add_library(braid_mock_gpu MODULE EXCLUDE_FROM_ALL gpu/MockGpuRuntime.cpp)
add_library(braid_fake_cuda MODULE EXCLUDE_FROM_ALL gpu/FakeCudaDriver.cpp)
target_link_libraries(braid_fake_cuda PRIVATE BraidHeaders)
add_library(braid_test_library MODULE EXCLUDE_FROM_ALL run/Library.cpp)
foreach(target random_guards braid_fake_cuda braid_mock_gpu braid_test_library)
  target_compile_features(${target} PRIVATE cxx_std_17)
endforeach()

# Tells the tests where each target is, or that this build lacks it.
set(BRAID_TEST_TARGETS "")
set(needed "")
foreach(target
    FileCheck count not split-file mlir-opt mlir-runner mlir_c_runner_utils
    braid-compile braid-lsp-server braid-opt braid-run braid_c braid_plugin braid_runtime
    braid_cuda braid_fake_cuda braid_mock_gpu braid_test_library capi_test hooks-opt random_guards)
  if(TARGET ${target})
    string(APPEND BRAID_TEST_TARGETS "    \"${target}\": r\"$<TARGET_FILE:${target}>\",\n")
    list(APPEND needed ${target})
  endif()
endforeach()
configure_file(cmake/lit.site.cfg.py.in lit.site.cfg.py.in @ONLY)
file(GENERATE OUTPUT lit.site.cfg.py INPUT "${CMAKE_CURRENT_BINARY_DIR}/lit.site.cfg.py.in")

add_lit_testsuite(check-braid "Running Braid's lit tests" "${CMAKE_CURRENT_BINARY_DIR}"
  DEPENDS ${needed})
