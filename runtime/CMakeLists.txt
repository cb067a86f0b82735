# Compiled programs look these functions up by name, so each user links all the objects.
function(add_braid_runtime_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_compile_options(${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(${name} PRIVATE BraidHeaders)
endfunction()

# Without MLIR's headers these files compile quickly, and their private names may clash.
set(CMAKE_UNITY_BUILD OFF)

add_subdirectory(arrays)
add_subdirectory(cuda)
add_subdirectory(io)

add_braid_runtime_objects(BraidRuntimeTasks
  AsyncAbi.cpp
  Errors.cpp
  Future.cpp
  Group.cpp
  Recovery.cpp
  Scheduler.cpp
  Task.cpp
)
target_link_libraries(BraidRuntimeTasks PUBLIC TBB::tbb TBB::tbbmalloc Threads::Threads)

add_library(braid_runtime SHARED)
target_link_libraries(braid_runtime
  PRIVATE BraidRuntimeArrays BraidRuntimeIO BraidRuntimeTasks
  INTERFACE BraidHeaders
)
# oneTBB's threads outlive the host's dlclose.
target_link_options(braid_runtime PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete)
braid_install(braid_runtime)
