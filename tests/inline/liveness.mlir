// RUN: braid-opt %s --split-input-file --allow-unregistered-dialect --braid-inline | FileCheck %s --implicit-check-not=@dead

// CHECK-LABEL: module @cycles
// CHECK: func private @declared
// CHECK: func @main
// CHECK-NEXT: return
module @cycles {
  func.func private @declared()
  func.func private @dead_unused() {
    call @dead_leaf() : () -> ()
    return
  }
  func.func private @dead_leaf() attributes {no_inline} { return }
  func.func private @dead_ping() {
    call @dead_pong() : () -> ()
    return
  }
  func.func private @dead_pong() {
    call @dead_ping() : () -> ()
    call @dead_ping() : () -> ()
    return
  }
  func.func @main() {
    %false = arith.constant false
    scf.if %false {
      func.call @dead_ping() : () -> ()
    }
    return
  }
}

// -----

// Each function is inlined, and lives on for its other use.
// CHECK-LABEL: module @other_uses
// CHECK: func private @by_module
// CHECK: func private @by_address
// CHECK: func private @by_function
// CHECK: func private @by_argument
// CHECK: func private @by_nested_attribute
// CHECK: func private @by_property
// CHECK: func @main
// CHECK-NOT: call
module @other_uses attributes {app.entry = @by_module} {
  func.func private @by_module() { return }
  func.func private @by_address() { return }
  func.func private @by_function() { return }
  func.func private @by_argument() { return }
  func.func private @by_nested_attribute() { return }
  func.func private @by_property() { return }
  func.func private @dead_with_its_user() { return }
  func.func private @dead_user() attributes {app.peer = @dead_with_its_user} { return }
  "app.hook"() <{target = @by_property}> : () -> ()
  func.func @main(%x: i1 {app.check = @by_argument}) -> (() -> ()) attributes {app.peer = @by_function} {
    call @by_module() : () -> ()
    call @by_address() : () -> ()
    call @by_function() : () -> ()
    call @by_argument() : () -> ()
    call @by_nested_attribute() : () -> ()
    call @by_property() : () -> ()
    call @dead_user() : () -> ()
    "app.table"() {rows = [{handler = @by_nested_attribute}]} : () -> ()
    %f = constant @by_address : () -> ()
    return %f : () -> ()
  }
}

// -----

// The same name means another function in each table.
// CHECK-LABEL: module @left
// CHECK-NEXT:    llvm.func @setup
// CHECK:       module @right
// CHECK-NEXT:    llvm.func @setup
// CHECK:       module @middle
// CHECK-NEXT:    func @entry
// CHECK-NEXT:      arith.constant 7
// CHECK:         func nested @named_from_outside
module @left {
  llvm.func @setup() attributes {sym_visibility = "private"} { llvm.return }
  llvm.mlir.global_ctors ctors = [@setup], priorities = [0 : i32], data = [#llvm.zero]
}
module @right {
  llvm.func @setup() attributes {sym_visibility = "private"} { llvm.return }
  llvm.mlir.global_ctors ctors = [@setup], priorities = [0 : i32], data = [#llvm.zero]
}
module @middle {
  func.func private @setup() -> i32 {
    %0 = arith.constant 7 : i32
    return %0 : i32
  }
  func.func @entry() -> i32 {
    %0 = call @setup() : () -> i32
    return %0 : i32
  }
  func.func nested @named_from_outside() { return }
  func.func nested @dead_nested() { return }
}
"app.launch"() {kernel = @middle::@named_from_outside} : () -> ()

// -----

// A call outside any function stays, and so does its callee.
// CHECK-LABEL: llvm.func @initial
// CHECK: llvm.call @initial
llvm.func @initial() -> i32 attributes {sym_visibility = "private"} {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.return %0 : i32
}
%value = llvm.call @initial() : () -> i32
