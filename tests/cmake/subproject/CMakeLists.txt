# Takes Braid in with FetchContent, which calls add_subdirectory.

cmake_minimum_required(VERSION 3.20)
project(Parent LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG)

include(FetchContent)
FetchContent_Declare(Braid SOURCE_DIR "${PROJECT_SOURCE_DIR}/../../..")
FetchContent_MakeAvailable(Braid)

if(NOT (TARGET BraidRegister AND TARGET BraidCAPI))
  message(FATAL_ERROR "Braid's libraries are missing")
endif()
foreach(target braid-opt braid_runtime check-braid)
  if(TARGET ${target})
    message(FATAL_ERROR "${target} was not asked for")
  endif()
endforeach()
if(DEFINED CACHE{TBB_DIR} OR DEFINED CACHE{OpenBLAS_DIR} OR DEFINED CACHE{GTest_DIR})
  message(FATAL_ERROR "Braid looked for a package that the passes do not need")
endif()
if(CMAKE_BUILD_TYPE OR DEFINED CACHE{MLIR_LINK_MLIR_DYLIB})
  message(FATAL_ERROR "Braid changed a setting of its parent")
endif()

add_executable(parent Parent.cpp)
target_link_libraries(parent PRIVATE BraidAsyncModels)
llvm_update_compile_flags(parent)
