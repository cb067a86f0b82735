add_braid_library(BraidCompile INTERNAL
  CInterface.cpp
  Header.cpp
  Linker.cpp
  Support.cpp
  Target.cpp
  Wrappers.cpp

  LINK_COMPONENTS
  Core
  MC
  OrcJIT
  Passes
  Target
  TargetParser

  BRAID_LIBS
  BraidProgram
  BraidSupport
  BraidToLLVM
)
