add_braid_library(BraidPacking
  FirstFit.cpp
  Packing.cpp
  Problem.cpp
  Search.cpp
  Skyline.cpp
)
