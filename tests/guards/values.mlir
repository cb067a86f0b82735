// Values of each kind cross checks, whether or not the code that makes them ran.
// RUN: braid-run %s --stats 2>&1 | FileCheck %s --match-full-lines

func.func @cross(%first: i32, %second: i32) attributes {no_inline} {
  %x = arith.constant 2.5 : f32
  %status = braid.guard {
    braid.check %first
    %token, %value = braid.execute -> !braid.value<tensor<2xf32>> {
      %t = tensor.splat %x : tensor<2xf32>
      braid.yield %t : tensor<2xf32>
    }
    %other = async.execute {
      async.yield
    }
    %cell = memref.alloca() : memref<f32>
    memref.store %x, %cell[] : memref<f32>
    %y = memref.load %cell[] : memref<f32>
    %z = complex.create %y, %y : complex<f32>
    %v = vector.broadcast %y : f32 to vector<2xf32>
    %pair = tensor.splat %y : tensor<2xf32>
    %unranked = tensor.cast %pair : tensor<2xf32> to tensor<*xf32>
    braid.check %second
    braid.await %token : !braid.token
    async.await %other : !async.token
    %t = braid.await %value : !braid.value<tensor<2xf32>>
    %im = complex.im %z : complex<f32>
    %sum = vector.reduction <add>, %v : vector<2xf32> into f32
    %u = tensor.cast %unranked : tensor<*xf32> to tensor<?xf32>
    braid.write (%t : tensor<2xf32>, %cell : memref<f32>, %im : f32, %sum : f32, %u : tensor<?xf32>)
    braid.yield
  }
  braid.write (%status : i32)
  return
}

func.func private @keep(%m: memref<?xi32>, %i: i32) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  memref.store %i, %m[%c0] : memref<?xi32>
  return
}

// Far more stack than there is, unless each iteration gives its own back.
func.func @stack(%n: index) attributes {no_inline} {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %end = arith.constant 200000 : i32
  %last = arith.constant 100000 : i32
  %status = braid.guard {
    scf.for %i = %zero to %end step %one : i32 {
      %fixed = memref.alloca() : memref<1024xi32>
      %cast = memref.cast %fixed : memref<1024xi32> to memref<?xi32>
      %sized = memref.alloca(%n) : memref<?xi32>
      %bad = arith.divsi %i, %last : i32
      braid.check %bad
      func.call @keep(%cast, %i) : (memref<?xi32>, i32) -> ()
      func.call @keep(%sized, %i) : (memref<?xi32>, i32) -> ()
    }
    braid.yield
  }
  braid.write (%status : i32)
  return
}

func.func @main() {
  %good = arith.constant 0 : i32
  %bad = arith.constant 7 : i32
  %n = arith.constant 1024 : index
  // CHECK: 2.5 2.5 2.5 2.5 5 2.5 2.5
  // CHECK-NEXT: 0
  call @cross(%good, %good) : (i32, i32) -> ()
  // CHECK-NEXT: 7
  call @cross(%bad, %good) : (i32, i32) -> ()
  // CHECK-NEXT: 7
  call @cross(%good, %bad) : (i32, i32) -> ()
  // CHECK-NEXT: 1
  call @stack(%n) : (index) -> ()
  return
}

// CHECK: allocations: [[COUNT:[1-6]]]
// CHECK-NEXT: frees: [[COUNT]]
// CHECK: task objects leaked: 0
