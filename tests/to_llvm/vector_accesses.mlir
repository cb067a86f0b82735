// RUN: rm -f %t
// DEFINE: %{run} = braid-run %s --no-pipeline >> %t

!M = vector<4xi1>
!V = vector<4xi32>

// A memref has a byte for each `i1`.
// RUN: %{run} --entry=booleans --arg='dense<[[false, true, true, false], [true, false, false, false]]>'
// CHECK: ( ( 0, 1, 1, 0 ), ( 1, 0, 0, 0 ) )
// CHECK-NEXT: ( 1, 0, 1, 1 )
// CHECK-NEXT: ( 1, 0, 1, 0 )
// CHECK-NEXT: dense<{{\[}}[true, false, true, true], [true, false, true, false]]> : tensor<2x4xi1>
func.func @booleans(%m: memref<2x4xi1>) -> memref<2x4xi1> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %true = arith.constant true
  %all = vector.load %m[%c0, %c0] : memref<2x4xi1>, vector<2x4xi1>
  vector.print %all : vector<2x4xi1>
  %padded = vector.transfer_read %m[%c0, %c2], %true : memref<2x4xi1>, !M
  vector.print %padded : !M
  %offsets = arith.constant dense<[2, 0, 1, 3]> : !V
  %gathered = vector.gather %m[%c0, %c0] [%offsets], %padded, %padded : memref<2x4xi1>, !V, !M, !M into !M
  vector.print %gathered : !M
  vector.transfer_write %padded, %m[%c0, %c0] : !M, memref<2x4xi1>
  vector.maskedstore %m[%c1, %c0], %padded, %gathered : memref<2x4xi1>, !M, !M
  return %m : memref<2x4xi1>
}

// RUN: %{run} --entry=odd_widths --arg='dense<[1, -2, 3, -4]>' --arg='dense<[5, -6, 7, 8]>'
// CHECK-NEXT: dense<[1, -2, 1, -2]> : tensor<4xi4>
// CHECK-NEXT: dense<[5, -6, 5, -6]> : tensor<4xsi24>
func.func @odd_widths(%a: memref<4xi4>, %b: memref<4xsi24>) -> (memref<4xi4>, memref<4xsi24>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %x = vector.load %a[%c0] : memref<4xi4>, vector<2xi4>
  vector.store %x, %a[%c2] : memref<4xi4>, vector<2xi4>
  %y = vector.load %b[%c0] : memref<4xsi24>, vector<2xsi24>
  vector.store %y, %b[%c2] : memref<4xsi24>, vector<2xsi24>
  return %a, %b : memref<4xi4>, memref<4xsi24>
}

!even = memref<4xi32, strided<[2]>>

// RUN: %{run} --entry=strided_reads --arg='dense<[1, 0, 2, 0, 3, 0, 4, 0]>'
// CHECK-NEXT: ( 2, 3, 4, 9 )
// CHECK-NEXT: ( 2 )
// CHECK-NEXT: ( 1, 9, 3, 4 )
// CHECK-NEXT: ( 2, 9, 3, 4 )
// CHECK-NEXT: ( 4, 9, 1, 3 )
func.func @strided_reads(%m: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %nines = arith.constant dense<9> : !V
  %mask = arith.constant dense<[true, false, true, true]> : !M
  %offsets = arith.constant dense<[2, 0, -1, 1]> : !V
  %even = memref.subview %m[0] [4] [2] : memref<8xi32> to !even
  %a = vector.transfer_read %even[%c1], %nine : !even, !V
  vector.print %a : !V
  %b = vector.transfer_read %even[%c1], %nine {permutation_map = affine_map<(i) -> ()>} : !even, vector<i32>
  vector.print %b : vector<i32>
  %c = vector.maskedload %even[%c0], %mask, %nines : !even, !M, !V into !V
  vector.print %c : !V
  %d = vector.expandload %even[%c1], %mask, %nines : !even, !M, !V into !V
  vector.print %d : !V
  %e = vector.gather %even[%c1] [%offsets], %mask, %nines : !even, !V, !M, !V into !V
  vector.print %e : !V
  return
}

// RUN: %{run} --entry=strided_writes --arg='dense<0>'
// CHECK-NEXT: dense<{{\[}}[1, 1, 4, 0, 1], [0, 3, 0, 7, 2], [3, 4, 3, 0, 3], [4, 0, 1, 0, 4]]> : tensor<4x5xi32>
!column = memref<4xi32, strided<[5], offset: ?>>
func.func @strided_writes(%m: memref<4x5xi32>) -> memref<4x5xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %v = arith.constant dense<[1, 2, 3, 4]> : !V
  %seven = arith.constant dense<7> : vector<i32>
  %mask = arith.constant dense<[true, false, true, true]> : !M
  %offsets = arith.constant dense<[3, 1, 2, 0]> : !V
  %a = memref.subview %m[0, %c0] [4, 1] [1, 1] : memref<4x5xi32> to !column
  vector.maskedstore %a[%c0], %mask, %v : !column, !M, !V
  %b = memref.subview %m[0, %c1] [4, 1] [1, 1] : memref<4x5xi32> to !column
  vector.compressstore %b[%c0], %mask, %v : !column, !M, !V
  %c = memref.subview %m[0, %c2] [4, 1] [1, 1] : memref<4x5xi32> to !column
  vector.scatter %c[%c0] [%offsets], %mask, %v : !column, !V, !M, !V
  %d = memref.subview %m[0, %c3] [4, 1] [1, 1] : memref<4x5xi32> to !column
  vector.transfer_write %seven, %d[%c1] {permutation_map = affine_map<(i) -> ()>} : vector<i32>, !column
  %e = memref.subview %m[0, %c4] [4, 1] [1, 1] : memref<4x5xi32> to !column
  vector.transfer_write %v, %e[%c0] : !V, !column
  return %m : memref<4x5xi32>
}

// The map skips a dimension and swaps the others. The mask is in the order of
// the memref.
// RUN: %{run} --entry=skipping_map --arg='dense<[[[1, 2, 3], [0, 0, 0]], [[4, 5, 6], [0, 0, 0]]]>'
// CHECK-NEXT: ( ( 1, 9 ), ( 2, 5 ), ( 9, 6 ) )
// CHECK-NEXT: dense<{{\[\[}}[1, 2, 3], [1, 2, 0]], {{\[}}[4, 5, 6], [0, 5, 6]]]> : tensor<2x2x3xi32>
#skip = affine_map<(i, j, k) -> (k, i)>
func.func @skipping_map(%m: memref<2x2x3xi32>) -> memref<2x2x3xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %mask = arith.constant dense<[[true, true, false], [false, true, true]]> : vector<2x3xi1>
  %v = vector.transfer_read %m[%c0, %c0, %c0], %nine, %mask {permutation_map = #skip} : memref<2x2x3xi32>, vector<3x2xi32>
  vector.print %v : vector<3x2xi32>
  vector.transfer_write %v, %m[%c0, %c1, %c0], %mask {permutation_map = #skip} : vector<3x2xi32>, memref<2x2x3xi32>
  return %m : memref<2x2x3xi32>
}

// RUN: FileCheck %s --match-full-lines < %t
