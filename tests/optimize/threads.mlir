// RUN: braid-opt %s --braid-optimize='parallel remarks' -o %t 2>&1 | grep 'remark.* thread' | FileCheck %s
// RUN: braid-opt %s --braid-pipeline='optimize parallel' --braid-to-llvm | grep -c 'call @braidParallelFor' \
// RUN:   | FileCheck %s --check-prefix=CALLS
// CALLS: {{^}}2{{$}}

// Without `parallel`, the program needs no runtime.
// RUN: braid-opt %s --braid-pipeline=optimize --braid-to-llvm | not grep braidParallelFor

// RUN: same-output %s --entry=in_tasks --arg=3000 | FileCheck %s --check-prefix=ROWS
// RUN: same-output %s --entry=in_tasks --arg=0 | FileCheck %s --check-prefix=NONE
// ROWS: 1799400000
// NONE: {{^}}0{{$}}
// CHECK: threads.mlir:[[@LINE+3]]:{{.*}} runs on threads
func.func private @sum_of_rows(%n: index) -> i64 attributes {no_inline} {
  %empty = tensor.empty(%n) : tensor<?x200xi64>
  %rows = scf.forall (%i) in (%n) shared_outs(%all = %empty) -> tensor<?x200xi64> {
    %x = arith.index_cast %i : index to i64
    %row = tensor.extract_slice %all[%i, 0] [1, 200] [1, 1] : tensor<?x200xi64> to tensor<200xi64>
    %filled = linalg.fill ins(%x : i64) outs(%row : tensor<200xi64>) -> tensor<200xi64>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %filled into %all[%i, 0] [1, 200] [1, 1] : tensor<200xi64> into tensor<?x200xi64>
    }
  }
  %zero = arith.constant dense<0> : tensor<i64>
  %sum = linalg.reduce {arith.addi} ins(%rows : tensor<?x200xi64>) outs(%zero : tensor<i64>) dimensions = [0, 1]
  %r = tensor.extract %sum[] : tensor<i64>
  return %r : i64
}

func.func @in_tasks(%n: index) -> i64 {
  %token, %value = async.execute -> !async.value<i64> {
    %sum = func.call @sum_of_rows(%n) : (index) -> i64
    async.yield %sum : i64
  }
  %own = call @sum_of_rows(%n) : (index) -> i64
  %other = async.await %value : !async.value<i64>
  %r = arith.addi %own, %other : i64
  return %r : i64
}

// RUN: same-output %s --entry=strided --arg='dense<0>' | FileCheck %s --check-prefix=STRIDED
// STRIDED: 997002
// STRIDED-NEXT: {{^}}0{{$}}
// CHECK: threads.mlir:[[@LINE+6]]:{{.*}} runs on threads
func.func @strided(%m: memref<1000x1000xindex>) -> (index, index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c999 = arith.constant 999 : index
  %c1000 = arith.constant 1000 : index
  scf.parallel (%i, %j) = (%c1, %c2) to (%c1000, %c999) step (%c2, %c1) {
    %x = arith.muli %i, %j : index
    memref.store %x, %m[%i, %j] : memref<1000x1000xindex>
  }
  %c998 = arith.constant 998 : index
  %last = memref.load %m[%c999, %c998] : memref<1000x1000xindex>
  %skipped = memref.load %m[%c998, %c998] : memref<1000x1000xindex>
  return %last, %skipped : index, index
}

// CHECK: stays on one thread: the order of its iterations would show
func.func @prints(%n: index) {
  scf.forall (%i) in (%n) {
    vector.print %i : index
  }
  return
}
