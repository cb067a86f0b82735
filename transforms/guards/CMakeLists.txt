add_braid_pass_declarations(Guard)

add_braid_library(BraidGuards
  AffineOperands.cpp
  Exits.cpp
  ForToWhile.cpp
  LowerGuards.cpp
  LowerIO.cpp
  Outcomes.cpp
  Predication.cpp

  BRAID_LIBS
  BraidDialect
  BraidGuardModels
  BraidRuntimeCalls
  BraidSupport

  MLIR_LIBS
  MLIRArithDialect
  MLIRAsyncDialect
  MLIRDestinationStyleOpInterface
  MLIRIR
  MLIRLLVMCommonConversion
  MLIRLLVMDialect
  MLIRMemRefDialect
  MLIRPass
  MLIRSCFDialect
  MLIRSideEffectInterfaces
  MLIRTensorDialect
  MLIRUBDialect
)
