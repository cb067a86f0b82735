// Each level of a recursion passes its buffer on to the next.

// RUN: rm -f %t
// DEFINE: %{run} = run-twice %s >> %t

!T = tensor<?xindex>

func.func private @set(%t: !T, %n: index) -> !T {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> !T {
    scf.yield %t : !T
  } else {
    %i = arith.subi %n, %c1 : index
    %u = tensor.insert %i into %t[%i] : !T
    %w = func.call @set(%u, %i) : (!T, index) -> !T
    scf.yield %w : !T
  }
  return %r : !T
}

// RUN: %{run} --entry=one_element_per_level --at-most=1,0 --arg=6
// CHECK: dense<[0, 1, 2, 3, 4, 5]> : tensor<6xindex>
func.func @one_element_per_level(%n: index) -> !T {
  %t = tensor.splat %n[%n] : !T
  %r = call @set(%t, %n) : (!T, index) -> !T
  return %r : !T
}

// RUN: %{run} --entry=argument_stays_in_use --at-most=2,1 --arg=3
// CHECK-NEXT: dense<[3, 3, 3]> : tensor<3xindex>
// CHECK-NEXT: dense<[0, 1, 2]> : tensor<3xindex>
func.func @argument_stays_in_use(%n: index) -> (!T, !T) {
  %t = tensor.splat %n[%n] : !T
  %r = call @set(%t, %n) : (!T, index) -> !T
  return %t, %r : !T, !T
}

func.func private @even(%t: !T, %n: index) -> !T attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  cf.cond_br %done, ^stop, ^go
^stop:
  return %t : !T
^go:
  %i = arith.subi %n, %c1 : index
  %r = call @odd(%t, %i) : (!T, index) -> !T
  return %r : !T
}

func.func private @odd(%t: !T, %n: index) -> !T attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %u = tensor.insert %n into %t[%n] : !T
  %i = arith.subi %n, %c1 : index
  %r = call @even(%u, %i) : (!T, index) -> !T
  return %r : !T
}

// RUN: %{run} --entry=mutual --at-most=1,0 --arg=6
// CHECK-NEXT: dense<[6, 1, 6, 3, 6, 5]> : tensor<6xindex>
func.func @mutual(%n: index) -> !T {
  %t = tensor.splat %n[%n] : !T
  %r = call @even(%t, %n) : (!T, index) -> !T
  return %r : !T
}

func.func private @halve(%t: !T, %start: index, %size: index) -> !T {
  %c1 = arith.constant 1 : index
  %leaf = arith.cmpi eq, %size, %c1 : index
  %r = scf.if %leaf -> !T {
    %u = tensor.insert %start into %t[%start] : !T
    scf.yield %u : !T
  } else {
    %half = arith.shrui %size, %c1 : index
    %middle = arith.addi %start, %half : index
    %left = func.call @halve(%t, %start, %half) : (!T, index, index) -> !T
    %both = func.call @halve(%left, %middle, %half) : (!T, index, index) -> !T
    scf.yield %both : !T
  }
  return %r : !T
}

// RUN: %{run} --entry=two_calls_per_level --at-most=1,0 --arg=8
// CHECK-NEXT: dense<[0, 1, 2, 3, 4, 5, 6, 7]> : tensor<8xindex>
func.func @two_calls_per_level(%n: index) -> !T {
  %c0 = arith.constant 0 : index
  %t = tensor.empty(%n) : !T
  %r = call @halve(%t, %c0, %n) : (!T, index, index) -> !T
  return %r : !T
}

// Each level reads its own tensor again after the call.
// RUN: %{run} --entry=read_on_the_way_back --at-most=4,4 --arg='dense<9> : tensor<3xindex>' --arg=3
// CHECK-NEXT: 9 1 2
// CHECK-NEXT: 9 9 2
// CHECK-NEXT: 9 9 9
func.func @read_on_the_way_back(%t: !T, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %more = arith.cmpi ne, %n, %c0 : index
  scf.if %more {
    %i = arith.subi %n, %c1 : index
    %u = tensor.insert %i into %t[%i] : !T
    func.call @read_on_the_way_back(%u, %i) : (!T, index) -> ()
    braid.write (%t : !T)
  }
  return
}

func.func private @unranked(%n: index, %depth: index) -> tensor<*xindex> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %depth, %c0 : index
  %r = scf.if %done -> tensor<*xindex> {
    %t = tensor.splat %n[%n] : !T
    %u = tensor.cast %t : !T to tensor<*xindex>
    scf.yield %u : tensor<*xindex>
  } else {
    %less = arith.subi %depth, %c1 : index
    %u = func.call @unranked(%n, %less) : (index, index) -> tensor<*xindex>
    scf.yield %u : tensor<*xindex>
  }
  return %r : tensor<*xindex>
}

// The sum may take over the buffer of its input, whose size no type shows.
// RUN: %{run} --entry=reshaped_result_dies --at-most=9,0 --arg=4
// CHECK-NEXT: 2000
// CHECK-NEXT: 4000
// CHECK-NEXT: 6000
func.func @reshaped_result_dies(%end: index) {
  %c1 = arith.constant 1 : index
  %size = arith.constant 1000 : index
  scf.for %i = %c1 to %end step %c1 {
    %n = arith.muli %i, %size : index
    %u = func.call @unranked(%n, %i) : (index, index) -> tensor<*xindex>
    %shape = tensor.from_elements %n : tensor<1xindex>
    %x = tensor.reshape %u(%shape) : (tensor<*xindex>, tensor<1xindex>) -> !T
    %e = tensor.empty(%n) : !T
    %sum = linalg.map {arith.addi} ins(%x, %x : !T, !T) outs(%e : !T)
    %y = tensor.extract %sum[%i] : !T
    vector.print %y : index
  }
  return
}

// RUN: FileCheck %s --match-full-lines < %t
