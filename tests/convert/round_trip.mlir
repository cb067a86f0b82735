// RUN: braid-opt %s --convert-to-braid | FileCheck %s --implicit-check-not=async.execute --implicit-check-not=scf.while
// RUN: braid-opt %s --mlir-print-op-generic --mlir-print-debuginfo -o %t.before
// RUN: braid-opt %s --convert-to-braid --emit-bytecode | braid-opt --convert-from-braid --mlir-print-op-generic --mlir-print-debuginfo -o %t.after
// RUN: diff %t.before %t.after
// RUN: braid-run %s | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-opt %s --convert-to-braid | braid-run - | FileCheck %s --check-prefix=OUT --match-full-lines

// CHECK: braid.func private @later(%arg0: i32 {app.arg}) -> (!braid.value<i32> {app.result})
// CHECK-SAME: attributes {app.type = !braid.value<!braid.token>, no_inline}
// CHECK: braid.execute -> !braid.value<i32> attributes {app.priority = 3 : i64}
// CHECK-NEXT: braid.yield {app.tag}
func.func private @later(%x: i32 {app.arg}) -> (!async.value<i32> {app.result})
    attributes {app.type = !async.value<!async.token>, no_inline} {
  %t, %v = async.execute -> !async.value<i32> attributes {app.priority = 3} {
    async.yield %x : i32 {app.tag}
  }
  return %v : !async.value<i32> loc("elsewhere":1:2)
}

// func.constant can name only a func.func.
// CHECK: func.func private @pointed_at
// CHECK: {{^ *}}return
func.func private @pointed_at(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

// CHECK-LABEL: braid.func @main
// CHECK:   braid.while
// CHECK:     braid.condition
// CHECK:     func.call @pointed_at
// CHECK:     scf.if
// CHECK-NEXT:  scf.yield
// CHECK:     braid.yield
// CHECK:   braid.call @later(%{{.*}}) {no_inline}
// CHECK:   %[[CAST:.*]] = builtin.unrealized_conversion_cast %{{.*}} : !braid.value<i32> to !async.value<i32>
// CHECK-NEXT: async.add_to_group %[[CAST]]
// CHECK:   braid.await
// OUT: 32
func.func @main() -> i32 {
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %ten = arith.constant 10 : i32
  %r = scf.while (%x = %one) : (i32) -> i32 {
    %more = arith.cmpi slt, %x, %ten : i32
    scf.condition(%more) %x : i32
  } do {
  ^bb0(%x: i32):
    %y = func.call @pointed_at(%x) : (i32) -> i32
    %grew = arith.cmpi sgt, %y, %x : i32
    %z = scf.if %grew -> i32 {
      scf.yield %y : i32
    } else {
      scf.yield %ten : i32
    }
    scf.yield %z : i32
  } attributes {app.tag}
  %v = call @later(%r) {no_inline} : (i32) -> !async.value<i32>
  %group = async.create_group %c1 : !async.group
  %rank = async.add_to_group %v, %group : !async.value<i32>
  async.await_all %group
  %x = async.await %v : !async.value<i32>
  %f = constant @pointed_at : (i32) -> i32
  %y = call_indirect %f(%x) : (i32) -> i32
  return %y : i32
}

// The results and arguments of an op without a mirror keep their types.
// CHECK-LABEL: async.func private @coroutine(%arg0: !async.token)
// CHECK-NEXT:    builtin.unrealized_conversion_cast %arg0 : !async.token to !braid.token
// CHECK-NEXT:    braid.await
async.func private @coroutine(%t: !async.token) -> !async.token {
  async.await %t : !async.token
  async.return
}
