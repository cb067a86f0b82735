add_braid_runtime_objects(BraidRuntimeArrays
  Bessel.cpp
  Blas.cpp
  Call.cpp
  Copy.cpp
  Masks.cpp
  Matmul.cpp
  Reshapes.cpp
  Shifts.cpp
)
target_link_libraries(BraidRuntimeArrays PUBLIC BraidRuntimeTasks ${CMAKE_DL_LIBS})

# OpenBLAS is loaded at the first product, so it is put within reach of dlopen rather than linked.
target_include_directories(BraidRuntimeArrays SYSTEM PRIVATE ${OpenBLAS_INCLUDE_DIRS})
list(GET OpenBLAS_LIBRARIES 0 library)
if(TARGET "${library}")
  get_target_property(library ${library} LOCATION)
endif()
if(IS_ABSOLUTE "${library}")
  get_filename_component(folder "${library}" DIRECTORY)
  target_link_options(BraidRuntimeArrays INTERFACE "LINKER:-rpath,${folder}")
endif()
