# The functions that Braid's own CMakeLists.txt files use.

include(GNUInstallDirs)

# Makes folders of the checkout visible as braid/<folder>.
set(links "${PROJECT_BINARY_DIR}/sources")
file(MAKE_DIRECTORY "${links}/braid")
foreach(folder compat dialect runtime tools transforms)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${links}/braid/${folder}" SYMBOLIC)
endforeach()
# The build folder may be inside the checkout, where Bazel's //... would find the packages twice.
file(TOUCH
  "${links}/braid/DONT_FOLLOW_SYMLINKS_WHEN_TRAVERSING_THIS_DIRECTORY_VIA_A_RECURSIVE_TARGET_PATTERN")

set(BRAID_TABLEGEN_FOLDERS dialect dialect/arrays dialect/calls dialect/guards dialect/loops
  dialect/tasks)
list(TRANSFORM BRAID_TABLEGEN_FOLDERS PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE folders)
set(BRAID_TABLEGEN_INCLUDE_DIRS "${folders}" CACHE INTERNAL "Where Braid's .td files are")

# Installed programs find Braid's libraries beside them, and the others where they were linked.
if(NOT CMAKE_INSTALL_RPATH)
  file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/${bin_to_lib}")
endif()
if(NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()
# Static libraries too end up in the plugin and in libbraid_c.so.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# As under Bazel, a unity build compiles each library as one file.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

function(braid_install target)
  if(BRAID_INSTALL)
    install(TARGETS ${target} EXPORT BraidTargets LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  endif()
endfunction()

# All generated headers.
add_custom_target(braid-headers)

add_library(BraidHeaders INTERFACE)
target_compile_features(BraidHeaders INTERFACE cxx_std_17)
target_include_directories(BraidHeaders INTERFACE
  "$<BUILD_INTERFACE:${links}>"
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}>"
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/capi/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>"
)
foreach(folder IN LISTS BRAID_MLIR_INCLUDE_DIRS)
  target_include_directories(BraidHeaders SYSTEM INTERFACE "$<BUILD_INTERFACE:${folder}>")
endforeach()
add_dependencies(BraidHeaders braid-headers mlir-headers)
braid_install(BraidHeaders)

if(BRAID_PRECOMPILE_HEADERS)
  file(CONFIGURE OUTPUT Precompiled.cpp CONTENT "")
  add_library(BraidPrecompiled OBJECT "${PROJECT_BINARY_DIR}/Precompiled.cpp")
  llvm_update_compile_flags(BraidPrecompiled)
  target_link_libraries(BraidPrecompiled PRIVATE BraidHeaders)
  target_precompile_headers(BraidPrecompiled PRIVATE bazel/Precompiled.h)
endif()

# braid_tablegen(<output> <flag>...)
macro(braid_tablegen)
  mlir_tablegen(${ARGV} EXTRA_INCLUDES ${BRAID_TABLEGEN_INCLUDE_DIRS} ${BRAID_MLIR_INCLUDE_DIRS})
endmacro()

# add_braid_tablegen(<target> <file.td> [<stem> <kind>]...)
#
# Generates <stem>.h.inc and <stem>.cpp.inc with -gen-<kind>-decls and -gen-<kind>-defs.
function(add_braid_tablegen target file)
  set(LLVM_TARGET_DEFINITIONS ${file})
  set(pairs ${ARGN})
  while(pairs)
    list(POP_FRONT pairs stem kind)
    braid_tablegen(${stem}.h.inc -gen-${kind}-decls)
    braid_tablegen(${stem}.cpp.inc -gen-${kind}-defs)
  endwhile()
  add_public_tablegen_target(${target})
  add_dependencies(braid-headers ${target})
endfunction()

# Generates Passes.h.inc, with register<group>Passes(), from this folder's Passes.td.
function(add_braid_pass_declarations group)
  set(LLVM_TARGET_DEFINITIONS Passes.td)
  braid_tablegen(Passes.h.inc -gen-pass-decls -name=${group})
  add_public_tablegen_target(Braid${group}PassIncGen)
  add_dependencies(braid-headers Braid${group}PassIncGen)
endfunction()

# add_braid_library(<name> <source>... [INTERNAL] [LINK_COMPONENTS <LLVM component>...]
#                   [BRAID_LIBS <target>...] [MLIR_LIBS <target>...])
#
# libMLIR.so may take the place of MLIR_LIBS. An INTERNAL library is not installed.
function(add_braid_library name)
  cmake_parse_arguments(ARG "INTERNAL" "" "BRAID_LIBS;LINK_COMPONENTS;MLIR_LIBS" ${ARGN})
  add_mlir_library(${name} ${ARG_UNPARSED_ARGUMENTS}
    PARTIAL_SOURCES_INTENDED EXCLUDE_FROM_LIBMLIR DISABLE_INSTALL
    LINK_COMPONENTS ${ARG_LINK_COMPONENTS}
    LINK_LIBS PUBLIC BraidHeaders ${ARG_BRAID_LIBS}
  )
  mlir_target_link_libraries(${name} PUBLIC MLIRSupport ${ARG_MLIR_LIBS})
  # As under Bazel, a private header is included by its path from the root.
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  set_target_properties(${name} PROPERTIES UNITY_BUILD_CODE_AFTER_INCLUDE "#undef DEBUG_TYPE")
  if(BRAID_PRECOMPILE_HEADERS)
    target_precompile_headers(${name} REUSE_FROM BraidPrecompiled)
  endif()
  if(NOT ARG_INTERNAL)
    braid_install(${name})
  endif()
endfunction()

# add_braid_executable(<name> <source>... [INTERNAL] [BRAID_LIBS <target>...]
#                      [MLIR_LIBS <target>...])
#
# An INTERNAL program is not installed, and is built only for a target that needs it.
function(add_braid_executable name)
  cmake_parse_arguments(ARG "INTERNAL" "" "BRAID_LIBS;MLIR_LIBS" ${ARGN})
  set(LLVM_LINK_COMPONENTS Support)
  set(EXCLUDE_FROM_ALL ${ARG_INTERNAL})
  add_llvm_executable(${name} ${ARG_UNPARSED_ARGUMENTS} PARTIAL_SOURCES_INTENDED)
  target_link_libraries(${name} PRIVATE BraidHeaders ${ARG_BRAID_LIBS})
  mlir_target_link_libraries(${name} PRIVATE MLIRSupport ${ARG_MLIR_LIBS})
  if(NOT ARG_INTERNAL)
    braid_install(${name})
  endif()
endfunction()
