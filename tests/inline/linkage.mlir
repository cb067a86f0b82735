// RUN: braid-opt %s --braid-inline -o %t
// RUN: grep -o '^ *llvm.func[a-z_ ]* @[a-z_]*' %t | FileCheck %s --check-prefix=KEPT --implicit-check-not=@
// RUN: grep 'call @' %t | FileCheck %s --check-prefix=CALLS --implicit-check-not=call

// An entry point is kept whatever its linkage.
// RUN: sed -n '/^llvm.func internal @internal_one/,/^}/p' %s | braid-run - --entry=internal_one | grep -x 5

llvm.func weak @weak_one() -> i32 {
  %0 = llvm.mlir.constant(0 : i32) : i32
  llvm.return %0 : i32
}
llvm.func linkonce @linkonce_one() -> i32 {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.return %0 : i32
}
llvm.func weak_odr @weak_odr_one() -> i32 {
  %0 = llvm.mlir.constant(2 : i32) : i32
  llvm.return %0 : i32
}
llvm.func linkonce_odr @linkonce_odr_one() -> i32 {
  %0 = llvm.mlir.constant(3 : i32) : i32
  llvm.return %0 : i32
}
llvm.func available_externally @available_externally_one() -> i32 {
  %0 = llvm.mlir.constant(4 : i32) : i32
  llvm.return %0 : i32
}
llvm.func internal @internal_one() -> i32 {
  %0 = llvm.mlir.constant(5 : i32) : i32
  llvm.return %0 : i32
}
llvm.func private @private_one() -> i32 {
  %0 = llvm.mlir.constant(6 : i32) : i32
  llvm.return %0 : i32
}
// KEPT: @weak_one
// KEPT: @linkonce_one
// KEPT: @weak_odr_one

// Only a comdat's one member may go.
llvm.comdat @groups {
  llvm.comdat_selector @single any
  llvm.comdat_selector @pair any
}
llvm.mlir.global linkonce_odr @partner(0 : i32) comdat(@groups::@pair) : i32
llvm.func linkonce_odr @alone() -> i32 comdat(@groups::@single) {
  %0 = llvm.mlir.constant(7 : i32) : i32
  llvm.return %0 : i32
}
llvm.func linkonce_odr @paired() -> i32 comdat(@groups::@pair) {
  %0 = llvm.mlir.constant(8 : i32) : i32
  llvm.return %0 : i32
}
// KEPT: @paired

// An alias, a constructor and the address in a global are uses.
llvm.func internal @aliased() -> i32 {
  %0 = llvm.mlir.constant(9 : i32) : i32
  llvm.return %0 : i32
}
llvm.func internal @used() -> i32 {
  %0 = llvm.mlir.constant(10 : i32) : i32
  llvm.return %0 : i32
}
llvm.func internal @constructor() {
  llvm.return
}
llvm.mlir.alias external @alias : !llvm.func<i32 ()> {
  %0 = llvm.mlir.addressof @aliased : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.global external @table() : !llvm.ptr {
  %0 = llvm.mlir.addressof @used : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
llvm.mlir.global_ctors ctors = [@constructor], priorities = [0 : i32], data = [#llvm.zero]
// KEPT: @aliased
// KEPT: @used
// KEPT: @constructor

llvm.func internal @wide() -> i32 attributes {target_features = #llvm.target_features<["+avx2"]>} {
  %0 = llvm.mlir.constant(11 : i32) : i32
  llvm.return %0 : i32
}
// KEPT: @wide

func.func @hook() -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} {
  %0 = arith.constant 12 : i32
  return %0 : i32
}

// CALLS: call @weak_one
// CALLS: call @linkonce_one
// CALLS: call @wide
// CALLS: call @hook
func.func @main() {
  %0 = llvm.call @weak_one() : () -> i32
  %1 = llvm.call @linkonce_one() : () -> i32
  %2 = llvm.call @weak_odr_one() : () -> i32
  %3 = llvm.call @linkonce_odr_one() : () -> i32
  %4 = llvm.call @available_externally_one() : () -> i32
  %5 = llvm.call @internal_one() : () -> i32
  %6 = llvm.call @private_one() : () -> i32
  %7 = llvm.call @alone() : () -> i32
  %8 = llvm.call @paired() : () -> i32
  %9 = llvm.call @wide() : () -> i32
  %10 = call @hook() : () -> i32
  return
}
