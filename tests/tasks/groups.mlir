// RUN: sh %S/check.sh %s %t

memref.global @count : memref<i64> = dense<0>

func.func private @add_members(%group: !async.group, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %done, %before = async.execute -> !async.value<i64> {
      %one = arith.constant 1 : i64
      %count = memref.get_global @count : memref<i64>
      %x = memref.atomic_rmw addi %one, %count[] : (i64, memref<i64>) -> i64
      async.yield %x : i64
    }
    %rank = async.add_to_group %before, %group : !async.value<i64>
  }
  return
}

func.func private @print_count() {
  %count = memref.get_global @count : memref<i64>
  %x = memref.load %count[] : memref<i64>
  vector.print %x : i64
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %n = arith.constant 500 : index

  // CHECK: 0
  %empty = async.runtime.create_group %c0 : !async.group
  async.await_all %empty
  call @print_count() : () -> ()

  // CHECK: 500
  %first = async.create_group %n : !async.group
  call @add_members(%first, %n) : (!async.group, index) -> ()
  async.await_all %first
  call @print_count() : () -> ()

  // CSE makes this group the same as the first.
  // CHECK: 1000
  %second = async.create_group %n : !async.group
  call @add_members(%second, %n) : (!async.group, index) -> ()
  %done = async.execute {
    async.await_all %second
    func.call @print_count() : () -> ()
    async.yield
  }
  async.await %done : !async.token
  return
}
