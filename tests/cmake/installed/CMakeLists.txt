# Uses what examples/downstream does not of an installed Braid: the C API, the tools, the runtime
# and the TableGen files.

cmake_minimum_required(VERSION 3.20)
project(Installed LANGUAGES C CXX)
enable_testing()

find_package(Braid REQUIRED CONFIG COMPONENTS tools)
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(AddLLVM)
include(AddMLIR)
set(tests "${PROJECT_SOURCE_DIR}/../..")

set(LLVM_TARGET_DEFINITIONS "${tests}/build/Released.td")
mlir_tablegen(Released.h.inc -gen-op-decls
  EXTRA_INCLUDES ${BRAID_TABLEGEN_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
add_custom_target(released ALL DEPENDS ${TABLEGEN_OUTPUT})

add_executable(with_shared "${tests}/capi/CApiTest.c")
target_link_libraries(with_shared PRIVATE braid_c)

add_executable(with_static "${tests}/capi/CApiTest.c")
target_link_libraries(with_static PRIVATE BraidCAPI)

# Runs a command, whose output has to satisfy the CHECK lines of a file.
function(add_checked_test name file program)
  add_test(NAME ${name} COMMAND bash -o pipefail -c [["${@:2}" | "$0" "$1"]]
    $<TARGET_FILE:FileCheck> "${tests}/${file}" $<TARGET_FILE:${program}> ${ARGN} "${tests}/${file}")
endfunction()

add_checked_test(shared capi/pipeline.mlir with_shared "builtin.module(braid-pipeline)")
add_checked_test(static capi/pipeline.mlir with_static "builtin.module(braid-pipeline)")
add_checked_test(opt capi/pipeline.mlir braid-opt --braid-pipeline)

set(examples "${tests}/../examples")
braid_library(jacobi "${examples}/jacobi.mlir" NO_RUNTIME FLAGS --fast-math)
add_executable(call_jacobi CallJacobi.c)
target_link_libraries(call_jacobi PRIVATE jacobi)
add_test(NAME library COMMAND call_jacobi)

find_package(Braid QUIET CONFIG COMPONENTS runtime)
if(WITH_RUNTIME AND Braid_FOUND)
  add_checked_test(run tasks/diamond.mlir braid-run)
  add_executable(uses_runtime UsesRuntime.cpp)
  target_link_libraries(uses_runtime PRIVATE braid_runtime)
  add_test(NAME runtime COMMAND uses_runtime)
  braid_library(libheat "${examples}/heat.mlir" FLAGS --prefix=heat_)
  add_executable(call_heat "${tests}/compile/call_heat.c")
  target_link_libraries(call_heat PRIVATE libheat)
  add_test(NAME heat COMMAND call_heat)
  set_tests_properties(heat PROPERTIES PASS_REGULAR_EXPRESSION "1751 steps")
elseif(WITH_RUNTIME OR Braid_FOUND)
  message(FATAL_ERROR "The package is wrong about having the runtime")
endif()
