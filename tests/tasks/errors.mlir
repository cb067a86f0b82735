// RUN: sh %S/check.sh %s %t
// RUN: not braid-run %s --entry=awaited --threads=1 2>&1 | FileCheck %s --check-prefixes=BEFORE,EXIT --implicit-check-not={{.}} --match-full-lines
// RUN: not braid-run %s --entry=awaited --threads=4 --no-pipeline 2>&1 | FileCheck %s --check-prefixes=BEFORE,EXIT --implicit-check-not={{.}} --match-full-lines
// RUN: not braid-run %s --entry=ignored 2>&1 | FileCheck %s --check-prefix=EXIT --implicit-check-not={{.}} --match-full-lines

// BEFORE: before
func.func private @require_small(%x: i64, %held: !async.token) -> !async.token attributes {no_inline} {
  %limit = arith.constant 3 : i64
  %small = arith.cmpi slt, %x, %limit : i64
  // EXIT: {{.*}}errors.mlir:[[@LINE+1]]:3: error: assertion failed: 100% "small", %s
  cf.assert %small, "100% \"small\", %s"
  return %held : !async.token
}

// Fails in the fourth iteration, two calls down, with handles live all the way.
func.func private @count(%limit: i64) attributes {no_inline} {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %outer = async.execute {
    async.yield
  }
  scf.for %i = %c0 to %limit step %c1 : i64 {
    %inner = async.execute {
      async.yield
    }
    %same = func.call @require_small(%i, %inner) : (i64, !async.token) -> !async.token
    async.await %same : !async.token
  }
  async.await %outer : !async.token
  return
}

func.func private @start(%limit: i64) -> !async.token {
  %done = async.execute {
    func.call @count(%limit) : (i64) -> ()
    async.yield
  }
  return %done : !async.token
}

func.func private @report(%token: !async.token) {
  async.runtime.await %token : !async.token
  %failed = async.runtime.is_error %token : !async.token
  vector.print %failed : i1
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : i64
  %c9 = arith.constant 9 : i64
  %good = call @start(%c3) : (i64) -> !async.token
  %bad = call @start(%c9) : (i64) -> !async.token
  %dependent = async.execute [%good, %bad] {
    vector.print str "a dependent ran\n"
    async.await %good : !async.token
    async.yield
  }
  %group = async.create_group %c1 : !async.group
  %rank = async.add_to_group %dependent, %group : !async.token
  %waiter = async.execute {
    async.await_all %group
    vector.print str "a waiter went on\n"
    async.yield
  }
  // CHECK: 0
  // CHECK: 1
  // CHECK: 1
  call @report(%good) : (!async.token) -> ()
  call @report(%dependent) : (!async.token) -> ()
  call @report(%waiter) : (!async.token) -> ()
  return
}

func.func @awaited() {
  %c9 = arith.constant 9 : i64
  %bad = call @start(%c9) : (i64) -> !async.token
  %dependent = async.execute [%bad] {
    vector.print str "a dependent ran\n"
    async.yield
  }
  vector.print str "before\n"
  async.await %dependent : !async.token
  vector.print str "after\n"
  return
}

func.func @ignored() {
  %c9 = arith.constant 9 : i64
  %bad = call @start(%c9) : (i64) -> !async.token
  return
}
