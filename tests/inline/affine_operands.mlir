// RUN: braid-opt %s --braid-inline -o %t
// RUN: FileCheck %s --implicit-check-not=call < %t
// RUN: braid-run %s --no-pipeline --arg=1 | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-run %t --no-pipeline --arg=1 | FileCheck %s --check-prefix=OUT --match-full-lines
// RUN: braid-opt %s --braid-inline=default-pipeline= | braid-run - --no-pipeline --arg=1 | FileCheck %s --check-prefix=OUT --match-full-lines

func.func private @remainder(%a: index, %n: index) -> index {
  %r = affine.apply affine_map<(d0)[s0] -> (d0 mod s0)>(%a)[%n]
  %least = affine.min affine_map<(d0)[s0] -> (d0 * s0, 4)>(%r)[%n]
  return %least : index
}

// Upstream's verifier would follow each of the 1,024 paths to the argument.
func.func private @lookup(%h0: index, %m: memref<2xindex>) -> index {
  %h1 = arith.muli %h0, %h0 : index
  %h2 = arith.muli %h1, %h1 : index
  %h3 = arith.muli %h2, %h2 : index
  %h4 = arith.muli %h3, %h3 : index
  %h5 = arith.muli %h4, %h4 : index
  %h6 = arith.muli %h5, %h5 : index
  %h7 = arith.muli %h6, %h6 : index
  %h8 = arith.muli %h7, %h7 : index
  %h9 = arith.muli %h8, %h8 : index
  %h10 = arith.muli %h9, %h9 : index
  %x = affine.load %m[symbol(%h10)] : memref<2xindex>
  return %x : index
}

memref.global constant @table : memref<2xindex> = dense<[8, 9]>

// A loop's index is no symbol.
// CHECK:     affine.for
// CHECK-NOT:   affine.
// CHECK:       arith.remsi
// CHECK-NOT:   affine.
// CHECK:       memref.load
// OUT:      2
// OUT-NEXT: 9
// OUT-NEXT: 3
// OUT-NEXT: 9
func.func @main(%one: index) {
  %c7 = arith.constant 7 : index
  %table = memref.get_global @table : memref<2xindex>
  affine.for %n = 2 to 4 {
    %r = func.call @remainder(%c7, %n) : (index, index) -> index
    vector.print %r : index
    %x = func.call @lookup(%one, %table) : (index, memref<2xindex>) -> index
    vector.print %x : index
  }
  return
}
