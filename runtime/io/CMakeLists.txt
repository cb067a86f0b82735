add_braid_runtime_objects(BraidRuntimeIO
  Numbers.cpp
  Statements.cpp
  Stream.cpp
)
target_link_libraries(BraidRuntimeIO PUBLIC BraidRuntimeTasks)
