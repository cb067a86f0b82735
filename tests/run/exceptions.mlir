// An exception ends the process with status 1 and one message, after what was printed before it.
// DEFINE: %{entry} =
// DEFINE: %{run} = braid-run %s --shared-libs=%library --entry=%{entry}
// DEFINE: %{check} = sh -c 'for n in 1 4; do %{run} --threads=$n; echo status $?; done' 2>&1 | \
// DEFINE:   FileCheck %s --match-full-lines --implicit-check-not=error: -DWHO

// CHECK:      before
// CHECK-NEXT: error: [[WHO]] threw a C++ exception: no such key
// CHECK-NEXT: status 1
// CHECK-NEXT: before
// CHECK-NEXT: error: [[WHO]] threw a C++ exception: no such key
// CHECK-NEXT: status 1

func.func private @throwError()
func.func private @throwInteger()

func.func private @fail() {
  vector.print str "before\n"
  call @throwError() : () -> ()
  return
}

// REDEFINE: %{entry} = awaited
// RUN: %{check}='a task'
func.func @awaited() {
  %done = async.execute {
    func.call @fail() : () -> ()
    async.yield
  }
  async.await %done : !async.token
  return
}

// REDEFINE: %{entry} = unawaited
// RUN: %{check}='a task'
func.func @unawaited() {
  %done = braid.execute {
    func.call @fail() : () -> ()
  }
  return
}

// REDEFINE: %{entry} = resumed
// RUN: %{check}='a task'
func.func @resumed() {
  %cell = memref.alloca() : memref<i1>
  %true = arith.constant true
  %outer = braid.execute {
    %inner = braid.execute {
      memref.store %true, %cell[] : memref<i1>
    }
    braid.await %inner : !braid.token
    func.call @fail() : () -> ()
  }
  braid.await %outer : !braid.token
  return
}

// REDEFINE: %{entry} = async_function
// RUN: %{check}='a task'
async.func @async_function() -> !async.token {
  func.call @fail() : () -> ()
  async.return
}

// REDEFINE: %{entry} = fail
// RUN: %{check}='the program'

// REDEFINE: %{entry} = beside_a_task
// RUN: %{check}='the program'
func.func @beside_a_task() {
  %never = async.runtime.create : !async.token
  %waiting = async.execute {
    async.await %never : !async.token
    async.yield
  }
  call @fail() : () -> ()
  return
}

// REDEFINE: %{entry} = integer
// RUN: not %{run} 2>&1 | FileCheck %s --check-prefix=INTEGER
// INTEGER: error: the program threw a C++ exception that is not a std::exception
func.func @integer() {
  call @throwInteger() : () -> ()
  return
}
