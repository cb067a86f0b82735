// RUN: braid-opt %s --braid-inline="statistics call-graph=%t.dot" -o %t 2>&1 | FileCheck %s --check-prefix=STATS
// RUN: FileCheck %s --check-prefix=DOT < %t.dot
// RUN: braid-opt %s --braid-inline --mlir-pass-statistics -o %t 2>&1 | FileCheck %s --check-prefix=STATS
// RUN: braid-opt %s --braid-inline -o %t 2>&1 | count 0
// RUN: not braid-opt %s --braid-inline="call-graph=%t.missing/graph.dot" 2>&1 | FileCheck %s --check-prefix=UNWRITABLE

// STATS:      braid-inline
// STATS-NEXT: (S) 2 calls-copied
// STATS-NEXT: (S) 1 calls-moved
// STATS-NEXT: (S) 1 calls-kept
// STATS-NEXT: (S) 0 calls-redirected
// STATS-NEXT: (S) 2 functions-erased
// STATS-NEXT: (S) 2 simplifications
// STATS-NEXT: (S) 15 ops-before
// STATS-NEXT: (S) 8 ops-after

// DOT:      digraph calls {
// DOT:        f0 [label="external\nexternal", shape=ellipse];
// DOT-NEXT:   f1 [label="a \"quoted\" \\l &amp;\\0A\nkept"];
// DOT-NEXT:   f2 [label="moved\ninlined and erased", style=dashed
// DOT-NEXT:   f3 [label="inner::dead\nerased", style=dotted
// DOT-NEXT:   f4 [label="main\nkept"];
// DOT-NEXT:   f4 -> f2 [label="1 inlined", style=dashed
// DOT-NEXT:   f4 -> f1 [label="2 inlined", style=dashed
// DOT-NEXT:   f4 -> f0 [label="1 kept"];
// DOT-NEXT: }

// UNWRITABLE: error: cannot write the call graph: {{.*}}graph.dot

func.func private @external()
func.func @"a \"quoted\" \\l &\n"() { return }
func.func private @moved() {
  call @external() : () -> ()
  return
}
module @inner {
  func.func private @dead() { return }
}
func.func @main() {
  call @moved() : () -> ()
  call @"a \"quoted\" \\l &\n"() : () -> ()
  call @"a \"quoted\" \\l &\n"() : () -> ()
  return
}
