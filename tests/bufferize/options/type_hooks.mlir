// RUN: split-file %s %t
// RUN: hooks-opt %t/spaces.mlir --with-spaces | FileCheck %t/spaces.mlir
// RUN: hooks-opt %t/other.mlir --with-other-space | FileCheck %t/other.mlir
// RUN: hooks-opt %t/failing.mlir --with-other-space --verify-diagnostics

//--- spaces.mlir
!T = tensor<4xi32>

// CHECK-LABEL: func.func @strided(
// CHECK-SAME:    %[[T:.*]]: memref<4xi32, strided<[?], offset: ?>, 1>, %{{.*}}: index, %{{.*}}: i32)
// CHECK:         memref.alloc() {{.*}} : memref<4xi32, 1>
// CHECK:         return %{{.*}} : memref<4xi32, strided<[?], offset: ?>, 1>
func.func @strided(%t: !T, %i: index, %x: i32) -> !T {
  %r = tensor.insert %x into %t[%i] : !T
  return %r : !T
}

// The filter keeps the splat, which is in the default space. The hook's is another.
// CHECK-LABEL: func.func @dense(
// CHECK:         %[[SPLAT:.*]] = tensor.splat
// CHECK-NEXT:    bufferization.to_buffer %[[SPLAT]] read_only : {{.*}}, 1>
// CHECK:         return %{{.*}} : memref<4xi32>
func.func @dense(%x: i32) -> !T {
  %r = tensor.splat %x : !T
  return %r : !T
}

// The hook sees any kind of function.
module {
  // CHECK: ml_program.func @strided(%{{.*}}: memref<4xi32, strided<[?], offset: ?>, 1>,
  ml_program.func @strided(%t: !T, %i: index) -> i32 {
    %x = tensor.extract %t[%i] : !T
    ml_program.return %x : i32
  }
}

//--- other.mlir
// CHECK:      %[[M:.*]] = memref.alloc() : memref<4xi32, 3>
// CHECK-NEXT: memref.memory_space_cast %[[M]] : memref<4xi32, 3> to memref<4xi32>
// CHECK-NOT:  memref.dealloc
func.func @f(%x: i32, %i: index) -> i32 {
  %t = tensor.splat %x : tensor<4xi32>
  %r = tensor.extract %t[%i] : tensor<4xi32>
  return %r : i32
}

//--- failing.mlir
func.func @f(%n: index) -> tensor<?xi32> {
  // expected-error @below {{allocationFn failed for 'memref<?xi32>'}}
  %t = tensor.empty(%n) : tensor<?xi32>
  return %t : tensor<?xi32>
}
