// Views that upstream's lowering gets wrong. ../simplify/memref.mlir has more.

// RUN: rm -f %t
// DEFINE: %{run} = braid-run %s --no-pipeline >> %t

!any1 = memref<?xi32, strided<[?], offset: ?>>

// RUN: %{run} --entry=expand --arg='dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]>' --arg=2 --arg=3
// CHECK: dense<{{\[}}[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
// CHECK-NEXT: dense<{{\[\[}}[12, 10, 8]], {{\[}}[6, 4, 2]]]> : tensor<2x1x3xi32>
!any2 = memref<?x?xi32, strided<[?, ?], offset: ?>>
!deep = memref<?x1x?xi32, strided<[?, ?, -2], offset: 11>>
func.func @expand(%m: memref<12xi32>, %rows: index, %columns: index) -> (memref<?x?xi32>, !deep) {
  %n = arith.muli %rows, %columns : index
  %first = memref.reinterpret_cast %m to offset: [0], sizes: [%n], strides: [1] : memref<12xi32> to memref<?xi32>
  %a = memref.expand_shape %first [[0, 1]] output_shape [%rows, %columns] : memref<?xi32> into memref<?x?xi32>
  %even = memref.subview %m[11] [%n] [-2] : memref<12xi32> to memref<?xi32, strided<[-2], offset: 11>>
  %b = memref.expand_shape %even [[0, 1, 2]] output_shape [%rows, 1, %columns]
      : memref<?xi32, strided<[-2], offset: 11>> into !deep
  return %a, %b : memref<?x?xi32>, !deep
}

// The last size is 1 only at run time, so the column has the stride of the rows.
// RUN: %{run} --entry=collapse --arg='dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>' --arg=3 --arg=1
// CHECK-NEXT: dense<[2, 4, 6]> : tensor<3xi32>
func.func @collapse(%m: !any2, %rows: index, %one: index) -> !any1 {
  %column = memref.subview %m[0, 1] [%rows, %one] [1, 1] : !any2 to !any2
  %flat = memref.collapse_shape %column [[0, 1]] : !any2 into !any1
  return %flat : !any1
}

// RUN: %{run} --entry=nested_unit_sizes --arg='dense<[[1, 2], [3, 4], [5, 6]]>'
// CHECK-NEXT: dense<[6]> : tensor<1xi32>
!last = memref<1x2xi32, strided<[4, 1], offset: 4>>
!one = memref<1xi32, strided<[1], offset: 5>>
func.func @nested_unit_sizes(%m: memref<3x2xi32>) -> !one {
  %row = memref.subview %m[2, 0] [1, 2] [2, 1] : memref<3x2xi32> to !last
  %r = memref.subview %row[0, 1] [1, 1] [2, 1] : !last to !one
  return %r : !one
}

// RUN: %{run} --entry=unranked --arg='dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>'
// CHECK-NEXT: dense<{{\[}}[1, 3], [2, 4]]> : tensor<2x2xi32>
// CHECK-NEXT: dense<[2, 3, 4]> : tensor<3xi32>
!tail = memref<3xi32, strided<[1], offset: 1>>
func.func @unranked(%m: memref<*xi32>) -> (!any2, !tail) {
  %copy = bufferization.clone %m : memref<*xi32> to memref<*xi32>
  %ranked = memref.cast %copy : memref<*xi32> to !any2
  %whole = memref.cast %m : memref<*xi32> to !any2
  memref.copy %ranked, %whole : !any2 to !any2
  memref.dealloc %copy : memref<*xi32>
  %a = memref.transpose %whole (i, j) -> (j, i) : !any2 to !any2
  %b = memref.reinterpret_cast %m to offset: [1], sizes: [3], strides: [1] : memref<*xi32> to !tail
  return %a, %b : !any2, !tail
}

// RUN: %{run} --entry=signedness --arg='dense<[-1, 2]>'
// CHECK-NEXT: dense<[4294967295, 2]> : tensor<2xui32>
func.func @signedness(%m: memref<2xi32>) -> memref<2xui32> {
  %r = builtin.unrealized_conversion_cast %m : memref<2xi32> to memref<2xui32>
  return %r : memref<2xui32>
}

// RUN: FileCheck %s --match-full-lines < %t
