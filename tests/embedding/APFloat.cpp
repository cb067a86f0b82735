// Stands in for the APFloat wrappers, which MLIR has from 22 on.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void _mlir_apfloat_add() {}
extern "C" void _mlir_apfloat_multiply() {}
// NOLINTEND(readability-identifier-naming)
