get_property(upstream GLOBAL PROPERTY MLIR_UPSTREAM_CAPI_LIBS)
# What it wraps is not part of libMLIR.so.
list(REMOVE_ITEM upstream MLIRCAPIExecutionEngine)

# Makes a shared library export all of MLIR's C API.
function(braid_export_mlir_c_api target)
  foreach(library IN LISTS upstream)
    target_link_options(${target} PRIVATE
      "LINKER:--push-state,--whole-archive,--no-as-needed,$<TARGET_FILE:${library}>,--pop-state")
  endforeach()
endfunction()

if(MLIR_LINK_MLIR_DYLIB)
  # libMLIR.so lacks the C API, whose own targets would bring a second, static MLIR. Its archives
  # also hide the IDs of traits: linked beside Braid, they would part Braid's IDs from MLIR's.
  file(CONFIGURE OUTPUT Empty.cpp CONTENT "")
  add_library(braid_mlir_c SHARED "${CMAKE_CURRENT_BINARY_DIR}/Empty.cpp")
  braid_export_mlir_c_api(braid_mlir_c)
  target_link_libraries(braid_mlir_c PRIVATE MLIR LLVM)
  target_link_options(braid_mlir_c PRIVATE LINKER:-z,defs)
  braid_install(braid_mlir_c)
  set(mlir_c_api braid_mlir_c)
else()
  set(mlir_c_api ${upstream})
endif()

add_mlir_public_c_api_library(BraidCAPI
  Dialect.cpp
  Register.cpp
  TraitIDs.cpp

  # Only Bazel builds Library.cpp.
  PARTIAL_SOURCES_INTENDED
  DISABLE_INSTALL
  LINK_LIBS PUBLIC
  BraidDialect
  BraidRegister
  ${mlir_c_api}
)
# For the include paths and the version of C++, which the objects do not get from LINK_LIBS.
target_link_libraries(obj.BraidCAPI PRIVATE BraidHeaders)
# These objects must not hide the IDs of traits either.
set_target_properties(obj.BraidCAPI PROPERTIES CXX_VISIBILITY_PRESET default)
braid_install(BraidCAPI)

# For languages that load a library at run time.
if(BRAID_BUILD_TOOLS)
  add_library(braid_c SHARED $<TARGET_OBJECTS:obj.BraidCAPI>)
  target_link_libraries(braid_c PRIVATE BraidRegister INTERFACE BraidHeaders)
  if(MLIR_LINK_MLIR_DYLIB)
    target_link_libraries(braid_c PUBLIC braid_mlir_c)
    target_link_options(braid_c PRIVATE LINKER:--no-as-needed)
  else()
    braid_export_mlir_c_api(braid_c)
    target_link_libraries(braid_c PRIVATE ${upstream})
  endif()
  braid_install(braid_c)
endif()
