// Stands in for the APFloat wrappers, which MLIR has from 22 on.
extern "C" void _mlir_apfloat_add() {}
extern "C" void _mlir_apfloat_multiply() {}
