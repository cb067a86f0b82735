// RUN: rm -rf %t && mkdir %t && cd %t

// RUN: printf '1\n\n2.5\n' | not braid-run %s --entry=stop 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: echo 1 | not braid-run %s --entry=stop 2>&1 | FileCheck %s --check-prefix=END
func.func @stop() {
  // BAD: errors.mlir:[[@LINE+2]]: error: braid.read: standard input, line 3: '2.5' is not an integer
  // END: errors.mlir:[[@LINE+1]]: error: braid.read: standard input ends at line 1, before value 2 of this read
  %a, %b = braid.read (i32, i32)
  // BAD-NOT: {{.}}
  braid.write (%a : i32)
  return
}

// RUN: not braid-run %s --entry=files 2>&1 | FileCheck %s --check-prefix=FILES --match-full-lines
func.func @files() {
  // FILES: 1
  %silent = braid.read status from "missing" ()
  braid.write (%silent : i32)
  // FILES-NEXT: {{.*}}: error: braid.read: cannot read .: Is a directory
  // FILES-NEXT: 1 0
  %reported, %x = braid.read status report from "." (i32)
  braid.write to stderr (%reported : i32, %x : i32)
  // FILES-NEXT: {{.*}}errors.mlir:[[@LINE+1]]: error: braid.write: cannot open no/file: No such file or directory
  braid.write to "no/file" (%x : i32)
  return
}
