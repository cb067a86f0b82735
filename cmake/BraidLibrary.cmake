# braid_library(<name> <file.mlir> [CPU <cpu>] [NO_RUNTIME] [FLAGS <flag>...])
#
# Declares a static library with the header <name>.h, whose functions start with <name>_. CPU is the
# oldest one that has to run it. Tasks, I/O and array intrinsics need Braid's runtime.
function(braid_library name source)
  cmake_parse_arguments(PARSE_ARGV 2 ARG "NO_RUNTIME" "CPU" "FLAGS")
  if(ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "braid_library does not take: ${ARG_UNPARSED_ARGUMENTS}")
  elseif(NOT TARGET braid-compile)
    message(FATAL_ERROR "braid_library needs a Braid that was built with BRAID_BUILD_TOOLS")
  elseif(NOT ARG_NO_RUNTIME AND NOT TARGET braid_runtime)
    message(FATAL_ERROR "This Braid has no runtime; give NO_RUNTIME if ${source} needs none")
  endif()
  if(NOT ARG_CPU)
    set(ARG_CPU x86-64)
  endif()
  if(NOT ARG_FLAGS MATCHES "(^|;)--prefix")
    list(APPEND ARG_FLAGS "--prefix=${name}_")
  endif()

  get_filename_component(source "${source}" ABSOLUTE)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}.braid")
  file(MAKE_DIRECTORY "${folder}")
  set(outputs "${folder}/${name}.o" "${folder}/${name}.h")
  add_custom_command(OUTPUT ${outputs}
    COMMAND braid-compile "${source}" -o "${folder}/${name}.o" --header "--cpu=${ARG_CPU}" ${ARG_FLAGS}
    DEPENDS braid-compile "${source}"
    VERBATIM
  )
  add_library(${name} STATIC ${outputs})
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
  list(GET languages 0 language)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} INTERFACE "${folder}")
  target_link_libraries(${name} INTERFACE m)
  if(NOT ARG_NO_RUNTIME)
    target_link_libraries(${name} INTERFACE braid_runtime)
  endif()
endfunction()
