add_braid_runtime_objects(BraidRuntimeCuda
  Call.cpp
  Command.cpp
  Driver.cpp
  Graphs.cpp
  Kernels.cpp
  Memory.cpp
  Queues.cpp
  Streams.cpp
)
target_link_libraries(BraidRuntimeCuda PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(braid_cuda SHARED)
target_link_libraries(braid_cuda PRIVATE BraidRuntimeCuda INTERFACE BraidHeaders)
# It has a handler that runs at exit.
target_link_options(braid_cuda PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
braid_install(braid_cuda)
