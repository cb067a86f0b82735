// Heat spreads along a rod, on an NVIDIA GPU:
//
//   braid-run examples/gpu_heat.mlir --cuda --graphs
//
// Prints the temperature at the middle after 1,000 steps, which is about 1.78.

!Rod = memref<4096xf32>

func.func @main() -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %blocks = arith.constant 16 : index
  %threads = arith.constant 256 : index
  %middle = arith.constant 2048 : index
  %steps = arith.constant 1000 : index
  %zero = arith.constant 0.0 : f32
  %hot = arith.constant 100.0 : f32

  %host = memref.alloc() : !Rod
  linalg.fill ins(%zero : f32) outs(%host : !Rod)
  memref.store %hot, %host[%middle] : !Rod
  %first = gpu.alloc() : !Rod
  %second = gpu.alloc() : !Rod
  gpu.memcpy %first, %host : !Rod, !Rod

  %last:2 = scf.for %step = %c0 to %steps step %c1 iter_args(%old = %first, %new = %second) -> (!Rod, !Rod) {
    gpu.launch blocks(%block, %by, %bz) in (%nx = %blocks, %ny = %c1, %nz = %c1)
               threads(%thread, %ty, %tz) in (%size = %threads, %sy = %c1, %sz = %c1) {
      %i = affine.apply affine_map<(b, t) -> (b * 256 + t)>(%block, %thread)
      %before = affine.max affine_map<(i) -> (i - 1, 0)>(%i)
      %after = affine.min affine_map<(i) -> (i + 1, 4095)>(%i)
      %left = memref.load %old[%before] : !Rod
      %here = memref.load %old[%i] : !Rod
      %right = memref.load %old[%after] : !Rod
      %quarter = arith.constant 0.25 : f32
      %sides = arith.addf %left, %right : f32
      %twice = arith.addf %here, %here : f32
      %sum = arith.addf %sides, %twice : f32
      %next = arith.mulf %sum, %quarter : f32
      memref.store %next, %new[%i] : !Rod
      gpu.terminator
    }
    scf.yield %new, %old : !Rod, !Rod
  }

  gpu.memcpy %host, %last#0 : !Rod, !Rod
  gpu.dealloc %first : !Rod
  gpu.dealloc %second : !Rod
  %temperature = memref.load %host[%middle] : !Rod
  memref.dealloc %host : !Rod
  return %temperature : f32
}
