// The pipeline that is printed can be run again, and gives the same program.
// RUN: braid-opt %s --braid-pipeline=remarks --braid-to-llvm=check-allocations --dump-pass-pipeline -o %t.first 2> %t.dump
// RUN: sed -e 1d -e 's/^builtin.module(/--pass-pipeline="&/' %t.dump | tr -d '\n' > %t.flags
// RUN: echo '"' >> %t.flags
// RUN: braid-opt %s @%t.flags -o %t.second
// RUN: diff %t.first %t.second

// Task lowering runs alone.
// RUN: braid-opt %s --braid-pipeline --convert-from-braid --braid-lower-tasks -o %t.tasks
// RUN: FileCheck %s --implicit-check-not=async. < %t.tasks
// RUN: braid-opt %t.tasks --convert-to-llvm --reconcile-unrealized-casts --braid-task-coroutines | FileCheck %s --check-prefix=COROUTINE

// CHECK: llvm.call @braidAwait
// COROUTINE: llvm.intr.coro.suspend
func.func @f(%t: tensor<4xi32>, %i: index, %ready: !async.value<i32>) -> tensor<4xi32> {
  %done, %x = async.execute -> !async.value<i32> {
    %y = async.await %ready : !async.value<i32>
    async.yield %y : i32
  }
  %z = async.await %x : !async.value<i32>
  %r = tensor.insert %z into %t[%i] : tensor<4xi32>
  return %r : tensor<4xi32>
}
