// RUN: braid-opt %s --braid-bufferize=strict-loops | braid-run - --no-pipeline --stats 2>&1 | FileCheck %s --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - --stats 2>&1 | FileCheck %s --match-full-lines

// Conjugate gradient for the 1-D Poisson matrix of order 512, with every vector operation
// computed into tensor.empty as a front end would emit it. Prints the iteration count, one
// entry of the solution and the residual norm, truncated.
// CHECK: 25
// CHECK: 1338714
// CHECK: 181025
// CHECK: allocations: [[COUNT:[1-7]]]
// CHECK: frees: [[COUNT]]

#vec = affine_map<(d0) -> (d0)>

func.func @main() {
  %trips = arith.constant 25 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %c511 = arith.constant 511 : index
  %i7 = arith.constant 7 : i64
  %i131 = arith.constant 131 : i64
  %i1009 = arith.constant 1009 : i64
  %zero = arith.constant 0.0 : f64
  %tiny = arith.constant 1.0e-12 : f64

  %rhs.empty = tensor.empty() : tensor<512xf64>
  %rhs = linalg.generic {indexing_maps = [#vec], iterator_types = ["parallel"]}
      outs(%rhs.empty : tensor<512xf64>) {
  ^bb0(%unused: f64):
    %at = linalg.index 0 : index
    %pos = arith.index_cast %at : index to i64
    %slope = arith.muli %pos, %i7 : i64
    %line = arith.addi %slope, %i131 : i64
    %curve = arith.muli %line, %pos : i64
    %lifted = arith.addi %curve, %i131 : i64
    %value = arith.remui %lifted, %i1009 : i64
    %real = arith.sitofp %value : i64 to f64
    linalg.yield %real : f64
  } -> tensor<512xf64>

  %guess.empty = tensor.empty() : tensor<512xf64>
  %guess = linalg.fill ins(%zero : f64) outs(%guess.empty : tensor<512xf64>) -> tensor<512xf64>

  %rr0.start = tensor.from_elements %zero : tensor<f64>
  %rr0.box = linalg.dot ins(%rhs, %rhs : tensor<512xf64>, tensor<512xf64>) outs(%rr0.start : tensor<f64>) -> tensor<f64>
  %rr0 = tensor.extract %rr0.box[] : tensor<f64>

  %out:5 = scf.while (%x = %guess, %r = %rhs, %p = %rhs, %rr = %rr0, %k = %c0)
      : (tensor<512xf64>, tensor<512xf64>, tensor<512xf64>, f64, index) -> (tensor<512xf64>, tensor<512xf64>, tensor<512xf64>, f64, index) {
    %allowed = arith.cmpi ult, %k, %trips : index
    %unsolved = arith.cmpf ogt, %rr, %tiny : f64
    %more = arith.andi %allowed, %unsolved : i1
    scf.condition(%more) %x, %r, %p, %rr, %k : tensor<512xf64>, tensor<512xf64>, tensor<512xf64>, f64, index
  } do {
  ^bb0(%x: tensor<512xf64>, %r: tensor<512xf64>, %p: tensor<512xf64>, %rr: f64, %k: index):
    %q.empty = tensor.empty() : tensor<512xf64>
    %q = linalg.generic {indexing_maps = [#vec, #vec], iterator_types = ["parallel"]}
        ins(%p : tensor<512xf64>) outs(%q.empty : tensor<512xf64>) {
    ^bb0(%here: f64, %unused: f64):
      %at = linalg.index 0 : index
      %dec = arith.subi %at, %c1 : index
      %inc = arith.addi %at, %c1 : index
      %left = arith.maxsi %dec, %c0 : index
      %right = arith.minsi %inc, %c511 : index
      %west.any = tensor.extract %p[%left] : tensor<512xf64>
      %east.any = tensor.extract %p[%right] : tensor<512xf64>
      %is.first = arith.cmpi eq, %at, %c0 : index
      %is.last = arith.cmpi eq, %at, %c511 : index
      %west = arith.select %is.first, %zero, %west.any : f64
      %east = arith.select %is.last, %zero, %east.any : f64
      %s0 = arith.addf %here, %here : f64
      %s1 = arith.subf %s0, %west : f64
      %s2 = arith.subf %s1, %east : f64
      linalg.yield %s2 : f64
    } -> tensor<512xf64>
    %pq.start = tensor.from_elements %zero : tensor<f64>
    %pq.box = linalg.dot ins(%p, %q : tensor<512xf64>, tensor<512xf64>) outs(%pq.start : tensor<f64>) -> tensor<f64>
    %pq = tensor.extract %pq.box[] : tensor<f64>
    %alpha = arith.divf %rr, %pq : f64
    %x.next.empty = tensor.empty() : tensor<512xf64>
    %x.next = linalg.generic {indexing_maps = [#vec, #vec, #vec], iterator_types = ["parallel"]}
        ins(%x, %p : tensor<512xf64>, tensor<512xf64>) outs(%x.next.empty : tensor<512xf64>) {
    ^bb0(%s: f64, %t: f64, %unused: f64):
      %part = arith.mulf %alpha, %t : f64
      %sum = arith.addf %s, %part : f64
      linalg.yield %sum : f64
    } -> tensor<512xf64>
    %r.next.empty = tensor.empty() : tensor<512xf64>
    %r.next = linalg.generic {indexing_maps = [#vec, #vec, #vec], iterator_types = ["parallel"]}
        ins(%r, %q : tensor<512xf64>, tensor<512xf64>) outs(%r.next.empty : tensor<512xf64>) {
    ^bb0(%s: f64, %t: f64, %unused: f64):
      %part = arith.mulf %alpha, %t : f64
      %sum = arith.subf %s, %part : f64
      linalg.yield %sum : f64
    } -> tensor<512xf64>
    %rr.next.start = tensor.from_elements %zero : tensor<f64>
    %rr.next.box = linalg.dot ins(%r.next, %r.next : tensor<512xf64>, tensor<512xf64>) outs(%rr.next.start : tensor<f64>) -> tensor<f64>
    %rr.next = tensor.extract %rr.next.box[] : tensor<f64>
    %beta = arith.divf %rr.next, %rr : f64
    %p.next.empty = tensor.empty() : tensor<512xf64>
    %p.next = linalg.generic {indexing_maps = [#vec, #vec, #vec], iterator_types = ["parallel"]}
        ins(%r.next, %p : tensor<512xf64>, tensor<512xf64>) outs(%p.next.empty : tensor<512xf64>) {
    ^bb0(%s: f64, %t: f64, %unused: f64):
      %part = arith.mulf %beta, %t : f64
      %sum = arith.addf %s, %part : f64
      linalg.yield %sum : f64
    } -> tensor<512xf64>
    %k.next = arith.addi %k, %c1 : index
    scf.yield %x.next, %r.next, %p.next, %rr.next, %k.next : tensor<512xf64>, tensor<512xf64>, tensor<512xf64>, f64, index
  }

  %count = arith.index_cast %out#4 : index to i64
  vector.print %count : i64
  %probe = tensor.extract %out#0[%c9] : tensor<512xf64>
  %entry = arith.fptosi %probe : f64 to i64
  vector.print %entry : i64
  %norm = math.sqrt %out#3 : f64
  %residual = arith.fptosi %norm : f64 to i64
  vector.print %residual : i64
  return
}
