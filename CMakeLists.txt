# Bazel is the main build. docs/guides/cmake.md describes this one.

cmake_minimum_required(VERSION 3.20)

file(STRINGS transforms/Register.h version_line REGEX "version = ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
# LLVM's package runs checks in C.
project(Braid VERSION ${version} LANGUAGES C CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" BRAID_IS_TOP_LEVEL)
option(BRAID_BUILD_TOOLS "Build the tools, the plugin and libbraid_c.so" ${BRAID_IS_TOP_LEVEL})
option(BRAID_INCLUDE_TESTS "Declare check-braid, which needs the tools" ${BRAID_IS_TOP_LEVEL})
option(BRAID_INSTALL "Install Braid, with a package for find_package" ${BRAID_IS_TOP_LEVEL})
option(BRAID_PRECOMPILE_HEADERS "Parse MLIR's headers once for all libraries" OFF)
if(BRAID_IS_TOP_LEVEL)
  set(runtime_default AUTO)
else()
  set(runtime_default OFF)
endif()
set(BRAID_BUILD_RUNTIME ${runtime_default} CACHE STRING
  "Build the runtime and braid-run: ON, OFF, or AUTO if oneTBB and OpenBLAS are found")

include(cmake/Dependencies.cmake)
include(cmake/AddBraid.cmake)
include(cmake/BraidLibrary.cmake)

# Generated files land at braid/<path>, which is how the sources include them.
add_subdirectory(dialect braid/dialect)
add_subdirectory(transforms braid/transforms)
add_subdirectory(capi)
if(BRAID_HAS_RUNTIME)
  add_subdirectory(runtime)
endif()
if(BRAID_BUILD_TOOLS)
  add_subdirectory(tools)
  if(BRAID_INCLUDE_TESTS)
    add_subdirectory(tests)
  endif()
endif()
if(BRAID_INSTALL)
  include(cmake/Install.cmake)
endif()
