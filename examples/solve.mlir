// Solves A x = b by conjugate gradients, with tasks, a loop, calls, a guard and intrinsics:
//
//     ./bazelw run //tools:braid-run -- examples/solve.mlir --arg=100 < examples/solve.txt
//
// It reads n, a symmetric positive definite matrix of n x n, and b. It prints the steps taken, x,
// and a status: 0 for success, -1 for short input, 1 for a bad token, 2 for a size out of range,
// and 3 if the matrix is not positive definite or a number is not finite.

!vec = tensor<?xf64>
!mat = tensor<?x?xf64>

braid.func private @dot(%a: !vec, %b: !vec) -> f64 {
  %zero = arith.constant dense<0.0> : tensor<f64>
  %box = linalg.dot ins(%a, %b : !vec, !vec) outs(%zero : tensor<f64>) -> tensor<f64>
  %sum = tensor.extract %box[] : tensor<f64>
  braid.return %sum : f64
}

// a * x + y
braid.func private @axpy(%a: f64, %x: !vec, %y: !vec) -> !vec {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : !vec
  %as = braid.spread %a copies %n dim 0 : (f64, index) -> !vec
  %ax = arith.mulf %as, %x : !vec
  %sum = arith.addf %ax, %y : !vec
  braid.return %sum : !vec
}

braid.func @main(%limit: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %largest = arith.constant 4096 : index
  %zero = arith.constant 0.0 : f64
  %tolerance = arith.constant 1.0e-20 : f64
  %good = arith.constant 0 : i32
  %bad_size = arith.constant 2 : i32
  %indefinite = arith.constant 3 : i32
  %status = braid.guard {
    %header, %n = braid.read status report (index)
    braid.check %header
    %fits = arith.cmpi ule, %n, %largest : index
    %size = arith.select %fits, %good, %bad_size : i32
    braid.check %size
    %no_a = tensor.empty(%n, %n) : !mat
    %no_b = tensor.empty(%n) : !vec
    %body, %a, %b = braid.read status report (%no_a : !mat, %no_b : !vec)
    braid.check %body

    %x0 = braid.spread %zero copies %n dim 0 : (f64, index) -> !vec
    %bb = braid.call @dot(%b, %b) : (!vec, !vec) -> f64
    %end:5 = braid.while (%x = %x0, %r = %b, %p = %b, %rr = %bb, %k = %c0)
        : (!vec, !vec, !vec, f64, index) -> (!vec, !vec, !vec, f64, index) {
      %far = arith.cmpf ugt, %rr, %tolerance : f64
      %has_time = arith.cmpi ult, %k, %limit : index
      %more = arith.andi %far, %has_time : i1
      braid.condition(%more) %x, %r, %p, %rr, %k : !vec, !vec, !vec, f64, index
    } do {
    ^bb0(%x: !vec, %r: !vec, %p: !vec, %rr: f64, %k: index):
      %ap = braid.matmul %a, %p : (!mat, !vec) -> !vec
      %curve = braid.call @dot(%p, %ap) : (!vec, !vec) -> f64
      %convex = arith.cmpf ogt, %curve, %zero : f64
      %shape = arith.select %convex, %good, %indefinite : i32
      braid.check %shape
      %alpha = arith.divf %rr, %curve : f64

      // One task moves the solution while another updates the residual.
      %moved, %x_later = braid.execute -> !braid.value<!vec> {
        %new = braid.call @axpy(%alpha, %p, %x) : (f64, !vec, !vec) -> !vec
        braid.yield %new : !vec
      }
      %updated, %r_later = braid.execute -> !braid.value<!vec> {
        %minus = arith.negf %alpha : f64
        %new = braid.call @axpy(%minus, %ap, %r) : (f64, !vec, !vec) -> !vec
        braid.yield %new : !vec
      }
      %x_next = braid.await %x_later : !braid.value<!vec>
      %r_next = braid.await %r_later : !braid.value<!vec>
      %rr_next = braid.call @dot(%r_next, %r_next) : (!vec, !vec) -> f64
      %beta = arith.divf %rr_next, %rr : f64
      %p_next = braid.call @axpy(%beta, %p, %r_next) : (f64, !vec, !vec) -> !vec
      %k_next = arith.addi %k, %c1 : index
      braid.yield %x_next, %r_next, %p_next, %rr_next, %k_next : !vec, !vec, !vec, f64, index
    }
    braid.write (%end#4 : index)
    braid.write (%end#0 : !vec)
  }
  braid.return %status : i32
}
