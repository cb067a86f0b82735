/* What braid-run exports. LLVM's own symbols stay out: they would take the
   place of those in a library of --shared-libs. */
{
  /* The runtime, and the functions in this folder that programs call. */
  braid*;
  mgpu*;
  mlirAsyncRuntim*;

  /* Upstream's runner utilities. */
  __trunc?fbf2;
  _mlir_apfloat_*;
  _mlir_ciface_*;
  createSparseTensorWriter;
  delSparseTensor*;
  endLexInsert;
  getSparseTensorReader*;
  getTensorFilename;
  memrefCopy;
  mlirAligned*;
  mlirAlloc;
  mlirFree;
  print[A-Z]*;
  rtclock;
  rt*rand;
  sparse???Size;
  verifyMemRef*;
};
