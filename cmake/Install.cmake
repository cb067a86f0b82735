# Installs the headers and the package. Each target installs itself.

include(CMakePackageConfigHelpers)

set(headers "${CMAKE_INSTALL_INCLUDEDIR}/braid")
install(DIRECTORY compat dialect transforms DESTINATION "${headers}"
  FILES_MATCHING PATTERN "*.h" PATTERN "*.td")
install(DIRECTORY "${PROJECT_BINARY_DIR}/braid/" DESTINATION "${headers}"
  FILES_MATCHING PATTERN "*.h.inc" PATTERN CMakeFiles EXCLUDE)
install(DIRECTORY capi/include/braid-c TYPE INCLUDE PATTERN Library.h EXCLUDE)
# Typed runtime calls need these even where the runtime is not built.
install(FILES runtime/Runtime.h DESTINATION "${headers}/runtime")
install(FILES runtime/arrays/Arrays.h DESTINATION "${headers}/runtime/arrays")
install(FILES runtime/cuda/Cuda.h DESTINATION "${headers}/runtime/cuda")
install(FILES runtime/io/IO.h DESTINATION "${headers}/runtime/io")
install(FILES LICENSE TYPE DOC)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/braid")
set(staged "${PROJECT_BINARY_DIR}/package")
configure_package_config_file(cmake/BraidConfig.cmake.in "${staged}/BraidConfig.cmake"
  INSTALL_DESTINATION "${package}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR
  NO_CHECK_REQUIRED_COMPONENTS_MACRO
)
write_basic_package_version_file("${staged}/BraidConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)
install(FILES "${staged}/BraidConfig.cmake" "${staged}/BraidConfigVersion.cmake"
  cmake/BraidLibrary.cmake DESTINATION "${package}")
install(EXPORT BraidTargets DESTINATION "${package}")
