"""Diagnostics and failing programs."""

import pickle
import unittest

import braid
import numpy as np

CHECKED = """func.func private @check(%ok: i1) attributes {no_inline} {
  cf.assert %ok, "it must hold"
  return
}
func.func @direct(%ok: i1) -> i1 {
  call @check(%ok) : (i1) -> ()
  return %ok : i1
}
"""
IN_TASKS = """
func.func @awaited(%ok: i1) -> i1 {
  %t = async.execute {
    func.call @check(%ok) : (i1) -> ()
    async.yield
  }
  async.await %t : !async.token
  return %ok : i1
}
func.func @forgotten(%ok: i1) -> i1 {
  %t = async.execute {
    cf.assert %ok, "it must hold"
    async.yield
  }
  return %ok : i1
}
func.func @beside(%ok: i1) -> i1 {
  %slot = memref.alloca() : memref<4096xi1>
  %t = async.execute {
    linalg.fill ins(%ok : i1) outs(%slot : memref<4096xi1>)
    async.yield
  }
  call @check(%ok) : (i1) -> ()
  async.await %t : !async.token
  return %ok : i1
}
"""


class Compiling(unittest.TestCase):
    def test_opt(self):
        source = "func.func private @g() { return }\nfunc.func @f() { call @g() : () -> () return }"
        for pipeline in ("braid-inline,cse", "builtin.module(braid-inline)"):
            output = braid.opt(source, pipeline)
            self.assertIn("@f", output)
            self.assertNotIn("@g", output)
        with self.assertWarnsRegex(braid.CompileWarning, "a.mlir:2:18: remark: inlined call"):
            braid.opt(source, "braid-inline{remarks}", name="a.mlir")
        self.assertRaisesRegex(braid.CompileError, "no-such", braid.opt, source, "no-such")

    def test_errors_have_locations(self):
        with self.assertRaises(braid.CompileError) as caught:
            braid.compile("func.func @f() {\n  return %x : i32\n}", name="a.mlir")
        first = pickle.loads(pickle.dumps(caught.exception)).diagnostics[0]
        self.assertEqual((first.file, first.line, first.column), ("a.mlir", 2, 10))

    def test_refusals(self):
        for source, options, message in [
            ("", {}, "no public function"),
            (b"\xff\xfe", {}, "error"),
            ("module {" * 100_000, {}, "nests deeper"),
            ("func.func @f(%x: vector<2xf32>) { return }", {}, "cannot export"),
            ("func.func private @g()\nfunc.func @f() { call @g() : () -> () return }", {}, "'g'"),
            (CHECKED, {"entries": ["other"]}, "no function @other"),
            (CHECKED, {"threads": -1}, "threads must be"),
            (CHECKED, {"level": 4}, "level must be"),
            (CHECKED, {"shared_libs": ["./missing.so"]}, "missing.so"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(braid.CompileError, message):
                braid.compile(source, **options)


class Running(unittest.TestCase):
    def test_an_assertion(self):
        module = braid.compile(CHECKED, name="a.mlir")
        with self.assertRaises(braid.ExecutionError) as caught:
            module.direct(False)
        self.assertEqual(str(caught.exception), "a.mlir:2:3: error: assertion failed: it must hold")
        self.assertEqual(caught.exception.diagnostics[0].line, 2)
        self.assertTrue(module.direct(True))

    def test_assertions_among_tasks(self):
        for threads in (1, 4):
            module = braid.compile(CHECKED + IN_TASKS, threads=threads)
            for name in [*module] * 100:
                self.assertRaisesRegex(braid.ExecutionError, "it must hold", module[name], False)
                self.assertTrue(module[name](True))

    def test_errors_of_the_runtime(self):
        module = braid.compile("""
            func.func @zeros(%n: index) -> tensor<?xf32> {
              %zero = arith.constant 0.0 : f32
              %t = tensor.splat %zero[%n] : tensor<?xf32>
              return %t : tensor<?xf32>
            }
            func.func @product(%a: tensor<?x?xf64>, %b: tensor<?x?xf64>) -> tensor<?x?xf64> {
              %c = braid.matmul %a, %b : (tensor<?x?xf64>, tensor<?x?xf64>) -> tensor<?x?xf64>
              return %c : tensor<?x?xf64>
            }""")
        self.assertRaisesRegex(braid.ExecutionError, "size of -1", module.zeros, -1)
        self.assertRaisesRegex(braid.ExecutionError, "no memory", module.zeros, 2**50)
        self.assertEqual(module.zeros(0).shape, (0,))
        a = np.arange(6000.0).reshape(60, 100)
        self.assertRaisesRegex(braid.ExecutionError, "shape", module.product, a, a)
        np.testing.assert_array_equal(module.product(a, a.T), a @ a.T)
