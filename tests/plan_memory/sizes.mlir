// RUN: braid-opt %s --braid-plan-memory | FileCheck %s

// CHECK-LABEL: func.func @bounded(
// CHECK-NEXT:    %[[ARENA:.*]] = memref.alloc() {alignment = 16 : i64} : memref<96xi8>
// CHECK:         %[[SIZE:.*]] = affine.min
// CHECK:         memref.view %[[ARENA]][%{{.*}}][%[[SIZE]]] {tag} : memref<96xi8> to memref<?x3xf32>
func.func @bounded(%n: index, %x: f32) {
  %size = affine.min affine_map<(n) -> (8, n)>(%n)
  %m = memref.alloc(%size) {tag} : memref<?x3xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<?x3xf32>)
  memref.dealloc %m : memref<?x3xf32>
  return
}

// CHECK-LABEL: func.func @aligned(
// CHECK-NEXT:    memref.alloc() {alignment = 256 : i64} : memref<257xi8>
// CHECK-NEXT:    arith.constant {{0|256}} : index
// CHECK:         arith.constant 128 : index
func.func @aligned() {
  %a = memref.alloc() {alignment = 256} : memref<1xi8>
  %b = memref.alloc() {alignment = 128} : memref<1xi8>
  %c = memref.alloc() {alignment = 256} : memref<1xi8>
  linalg.add ins(%a, %b : memref<1xi8>, memref<1xi8>) outs(%c : memref<1xi8>)
  return
}

// CHECK-LABEL: func.func @spaces(
// CHECK-DAG:     memref.alloc() {{.*}} : memref<16xi8>
// CHECK-DAG:     memref.alloc() {{.*}} : memref<16xi8, 1>
func.func @spaces() {
  %a = memref.alloc() : memref<4xi24>
  %b = memref.alloc() : memref<4xi24, 1>
  memref.copy %a, %b : memref<4xi24> to memref<4xi24, 1>
  return
}

// The copy may still be running while the second buffer is in use, but not the third.
// CHECK-LABEL: func.func @gpu_tokens(
// CHECK-NEXT:    memref.alloc() {{.*}} : memref<128xi8>
func.func @gpu_tokens(%device: memref<64xi8>, %x: i8) {
  %a = memref.alloc() : memref<64xi8>
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %device, %a : memref<64xi8>, memref<64xi8>
  %b = memref.alloc() : memref<64xi8>
  linalg.fill ins(%x : i8) outs(%b : memref<64xi8>)
  gpu.wait [%done]
  %c = memref.alloc() : memref<128xi8>
  linalg.fill ins(%x : i8) outs(%c : memref<128xi8>)
  return
}

// The sizes are at most 9, 2 * 9 + 1, and then the larger of those.
// CHECK-LABEL: func.func @derived(
// CHECK-NEXT:    memref.alloc() {{.*}} : memref<19xi8>
// CHECK-NOT:     memref.alloc
func.func @derived(%c: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  affine.for %i = 0 to 10 {
    %twice = arith.muli %i, %c2 : index
    %odd = arith.addi %twice, %c1 : index
    scf.if %c {
      %size = arith.select %c, %i, %odd : index
      %m = memref.alloc(%size) : memref<?xi8>
      %again = memref.dim %m, %c0 : memref<?xi8>
      %n = memref.alloc(%again) : memref<?xi8>
    }
  }
  return
}

// CHECK-LABEL: func.func @vectors(
// CHECK-NEXT:    memref.alloc() {alignment = 32 : i64} : memref<96xi8>
func.func @vectors() {
  %a = memref.alloc() : memref<4xvector<f32>>
  %b = memref.alloc() : memref<vector<3x5xf32>>
  return
}

// Both buffers last until their addresses have been compared.
// CHECK-LABEL: func.func @compared(
// CHECK-NEXT:    memref.alloc() {{.*}} : memref<32xi8>
func.func @compared() -> i1 {
  %a = memref.alloc() : memref<16xi8>
  %first = memref.extract_aligned_pointer_as_index %a : memref<16xi8> -> index
  %b = memref.alloc() : memref<16xi8>
  %second = memref.extract_aligned_pointer_as_index %b : memref<16xi8> -> index
  %same = arith.cmpi eq, %first, %second : index
  return %same : i1
}
