// A write that does not fit names its file, and leaves it as it was, also through a link.
// RUN: rm -rf %t && mkdir -p %t/folder && cd %t
// RUN: echo old > folder/target && chmod 600 folder/target && ln -s folder/target link
// RUN: not sh -c 'ulimit -f 1; braid-run %s --entry=named' 2>&1 | FileCheck %s --check-prefix=NAMED
// RUN: grep -x old folder/target && ls -A folder | count 1

// RUN: braid-run %s --entry=named && test -L link
// RUN: wc -w folder/target | grep '^50000 ' && find folder/target -perm 600 | count 1
func.func @named() {
  %ones = arith.constant dense<1> : tensor<50000xi8>
  // NAMED: full_disk.mlir:[[@LINE+1]]: error: braid.write: cannot write link: File too large
  braid.write to "link" (%ones : tensor<50000xi8>)
  return
}

// RUN: not sh -c 'ulimit -f 1; braid-run %s --entry=standard >out' 2>&1 | FileCheck %s --check-prefix=STANDARD
func.func @standard() {
  %ones = arith.constant dense<1> : tensor<50000xi8>
  // STANDARD: full_disk.mlir:[[@LINE+1]]: error: braid.write: cannot write standard output: File too large
  braid.write (%ones : tensor<50000xi8>)
  return
}
