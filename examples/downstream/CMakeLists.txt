cmake_minimum_required(VERSION 3.20)
project(Tally LANGUAGES C CXX)

# Braid's package finds the MLIR that it was built with.
find_package(Braid 0.1 REQUIRED CONFIG)

set(CMAKE_CXX_STANDARD 17)
list(APPEND CMAKE_MODULE_PATH "${MLIR_CMAKE_DIR}" "${LLVM_CMAKE_DIR}")
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
include_directories("${PROJECT_BINARY_DIR}")

set(LLVM_TARGET_DEFINITIONS Tally.td)
mlir_tablegen(TallyDialect.cpp.inc -gen-dialect-defs)
mlir_tablegen(TallyDialect.h.inc -gen-dialect-decls)
mlir_tablegen(TallyOps.cpp.inc -gen-op-defs)
mlir_tablegen(TallyOps.h.inc -gen-op-decls)
add_public_tablegen_target(TallyIncGen)

add_mlir_library(Tally Tally.cpp PARTIAL_SOURCES_INTENDED EXCLUDE_FROM_LIBMLIR DISABLE_INSTALL)
mlir_target_link_libraries(Tally PUBLIC
  MLIRBufferizationDialect
  MLIRBytecodeOpInterface
  MLIRCallInterfaces
  MLIRDestinationStyleOpInterface
  MLIRIR
  MLIRTransformUtils
)

# It needs nothing of Braid's.
add_llvm_executable(tally-parse tally-parse.cpp PARTIAL_SOURCES_INTENDED)
target_link_libraries(tally-parse PRIVATE Tally)
mlir_target_link_libraries(tally-parse PRIVATE MLIRFuncDialect MLIROptLib)

add_llvm_executable(tally-opt tally-opt.cpp PARTIAL_SOURCES_INTENDED)
target_link_libraries(tally-opt PRIVATE Tally BraidBufferize BraidInline)
mlir_target_link_libraries(tally-opt PRIVATE
  MLIRArithDialect
  MLIRFuncDialect
  MLIROptLib
  MLIRSCFDialect
  MLIRTensorDialect
  MLIRTensorTransforms
  MLIRTransforms
)

find_program(LIT NAMES llvm-lit lit HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
file(GENERATE OUTPUT lit.site.cfg.py INPUT lit.site.cfg.py.in)
add_custom_target(check-tally COMMAND "${LIT}" -sv "${PROJECT_BINARY_DIR}" USES_TERMINAL)
add_dependencies(check-tally tally-opt tally-parse)
