add_braid_pass_declarations(Convert)

add_braid_library(BraidConvert
  Convert.cpp

  BRAID_LIBS
  BraidDialect

  MLIR_LIBS
  MLIRAsyncDialect
  MLIRFuncDialect
  MLIRIR
  MLIRPass
  MLIRSCFDialect
)
