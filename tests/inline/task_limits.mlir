// RUN: braid-opt %s --braid-inline=remarks --verify-diagnostics

func.func @check(%c: i1) {
  cf.assert %c, "failed"
  return
}

func.func @wait(%token: !async.token) {
  async.await %token : !async.token
  return
}

func.func @main(%c: i1, %n: index, %token: !async.token) {
  %c0 = arith.constant 0 : index
  // expected-remark @+1 {{inlined call}}
  call @check(%c) : (i1) -> ()
  %0 = braid.execute {
    // expected-remark @+1 {{the callee's 'cf.assert' would fail the task, not stop the program}}
    func.call @check(%c) : (i1) -> ()
    scf.for %i = %c0 to %n step %n {
      // expected-remark @+1 {{inlined call}}
      func.call @wait(%token) : (!async.token) -> ()
    }
    braid.yield
  }
  %1 = async.execute {
    // expected-remark @+1 {{the callee's 'cf.assert' would fail the task}}
    func.call @check(%c) : (i1) -> ()
    scf.for %i = %c0 to %n step %n {
      // expected-remark @+1 {{upstream cannot lower the callee's 'async.await' in a loop within a task}}
      func.call @wait(%token) : (!async.token) -> ()
    }
    async.yield
  }
  return
}

async.func @coroutine(%holds: i1, %token: !async.token) -> !async.token {
  // expected-remark @+1 {{inlined call}}
  func.call @wait(%token) : (!async.token) -> ()
  // expected-remark @+1 {{the callee's 'cf.assert' would fail the task}}
  func.call @check(%holds) : (i1) -> ()
  return
}
