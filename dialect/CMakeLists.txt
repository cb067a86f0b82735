add_subdirectory(arrays)
add_subdirectory(guards)
add_subdirectory(models)

add_braid_tablegen(BraidTaskInterfacesIncGen BraidTaskInterfaces.td
  TaskOpInterfaces op-interface
  TaskTypeInterfaces type-interface
)

add_braid_library(BraidTaskInterfaces
  TaskEditing.cpp
  TaskInterfaces.cpp

  MLIR_LIBS
  MLIRIR
)

add_braid_tablegen(BraidOpsIncGen BraidOps.td
  Dialect dialect
  Ops op
  Types typedef
)

add_braid_library(BraidDialect
  Dialect.cpp
  calls/CallOps.cpp
  loops/LoopCanonicalization.cpp
  loops/LoopOps.cpp
  tasks/TaskOps.cpp
  arrays/ArrayOps.cpp
  arrays/ShapeRules.cpp
  guards/GuardOps.cpp

  BRAID_LIBS
  BraidTaskInterfaces

  MLIR_LIBS
  MLIRBytecodeOpInterface
  MLIRCallInterfaces
  MLIRControlFlowDialect
  MLIRControlFlowInterfaces
  MLIRFunctionInterfaces
  MLIRIR
  MLIRInferTypeOpInterface
  MLIRLoopLikeInterface
  MLIRSideEffectInterfaces
  MLIRTransformUtils
  MLIRViewLikeInterface
)
