"""Passing values to compiled functions and back."""

import tracemalloc
import unittest

import braid
import ml_dtypes
import numpy as np
from numpy.testing import assert_array_equal


def identity(type_):
    return braid.compile(f"func.func @f(%x: {type_}) -> {type_} {{ return %x : {type_} }}").f


def address_of(type_):
    """Returns a function that gives the address of its argument's first element."""
    return braid.compile(f"""
        func.func @f(%m: {type_}) -> index {{
          %p = memref.extract_aligned_pointer_as_index %m : {type_} -> index
          return %p : index
        }}""").f


DOUBLE_IN_PLACE = """
func.func @f(%m: TYPE) {
  linalg.add ins(%m, %m : TYPE, TYPE) outs(%m : TYPE)
  return
}"""


class Values(unittest.TestCase):
    def test_element_types(self):
        types = {
            "i1": "?", "i8": "i1", "ui16": "u2", "i32": "i4", "index": "i8", "f16": "f2",
            "f32": "f4", "f64": "f8", "f80": "g", "complex<f32>": "c8", "complex<f64>": "c16",
        }  # fmt: skip
        for name, dtype in types.items():
            array = np.arange(6).reshape(2, 3).astype(dtype)
            for type_, value in (
                (f"tensor<2x3x{name}>", array),
                (f"tensor<?x?x{name}>", array),
                (name, array[1, 1]),
            ):
                with self.subTest(type_):
                    assert_array_equal(identity(type_)(value), value, strict=True)

    def test_types_that_numpy_lacks_are_bits(self):
        square = braid.compile("""
            func.func @f(%x: tensor<?xbf16>) -> tensor<?xbf16> {
              %y = arith.mulf %x, %x : tensor<?xbf16>
              return %y : tensor<?xbf16>
            }""").f
        x = np.array([1.5, -3, 7], ml_dtypes.bfloat16)
        assert_array_equal(square(x).view(x.dtype), x * x)
        self.assertRaises(TypeError, square, np.zeros(3, np.float16))

    def test_any_layout_of_a_tensor(self):
        f = identity("tensor<?x?xf64>")
        x = np.arange(24.0).reshape(4, 6)
        unaligned = np.frombuffer(b"\0" + x.tobytes(), offset=1).reshape(4, 6)
        for value in (x.T, x[::-1, ::2], x.astype(">f8"), x[:0], x[:, :1], unaligned, x.tolist()):
            assert_array_equal(f(value), value)
        assert_array_equal(identity("tensor<f32>")(2), np.array(2, "f4"), strict=True)

    def test_no_copy(self):
        f = identity("tensor<?x?xf64>")
        x = np.zeros((400, 600))
        x.flags.writeable = False
        # NumPy's allocations are traced, and the program's are not.
        for value, is_copied in ((x, False), (x.T, True)):
            tracemalloc.start()
            f(value)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            self.assertEqual(peak >= x.nbytes, is_copied)
        view = np.zeros((4, 6))[1:, ::-2]
        strided = "memref<?x?xf64, strided<[?, ?], offset: ?>>"
        self.assertEqual(address_of(strided)(view), view.ctypes.data)

    def test_memrefs_are_written_in_place(self):
        x = np.arange(12.0).reshape(3, 4)
        expected = x.copy()
        expected[::-2, 1::2] *= 2
        source = DOUBLE_IN_PLACE.replace("TYPE", "memref<?x?xf64, strided<[?, ?], offset: ?>>")
        self.assertIsNone(braid.compile(source).f(x[::-2, 1::2]))
        assert_array_equal(x, expected)

    def test_a_memref_is_never_a_copy(self):
        f = braid.compile(DOUBLE_IN_PLACE.replace("TYPE", "memref<?xf64>")).f
        self.assertRaisesRegex(ValueError, "strides", f, np.zeros(8)[::2])
        self.assertRaisesRegex(TypeError, "float32", f, np.zeros(8, "f4"))
        self.assertRaisesRegex(TypeError, "writable", f, np.frombuffer(bytes(8)))
        self.assertRaisesRegex(TypeError, "writable", f, [1.0])

    def test_a_memref_result_is_copied(self):
        x = np.arange(8.0)
        result = identity("memref<?xf64, strided<[?], offset: ?>>")(x[::-2])
        x[:] = 0
        assert_array_equal(result, [7, 5, 3, 1])

    def test_a_result_outlives_its_module_and_its_argument(self):
        x = np.arange(4.0)
        result = identity("tensor<?xf64>")(x)
        x[:] = 0
        result += 1
        assert_array_equal(result, [1, 2, 3, 4])

    def test_conversions_lose_nothing(self):
        f = identity("tensor<2xi32>")
        assert_array_equal(f(np.array([1, 2], "i2")), [1, 2])
        assert_array_equal(f(np.array([2**32 - 1, 0], "u4")), [-1, 0])
        self.assertRaisesRegex(TypeError, "argument 1 of @f.*int64", f, np.array([1, 2]))
        self.assertRaises(TypeError, f, [1.5, 2])
        self.assertRaises(TypeError, f, ["1", "2"])
        self.assertRaises(TypeError, f, None)
        self.assertRaises(OverflowError, f, [2**40, 0])
        self.assertRaises(OverflowError, f, [np.array(2**40), np.array(0)])
        self.assertRaises(TypeError, identity("tensor<2xsi32>"), np.zeros(2, "u4"))
        self.assertRaisesRegex(ValueError, r"its shape is \(3,\)", f, [1, 2, 3])
        self.assertRaisesRegex(TypeError, "takes 1 argument", f)

    def test_tasks_and_several_results(self):
        module = braid.compile("""
            func.func @"odd name"(%x: tensor<2xf32>)
                -> (!async.token, !async.value<tensor<2xf32>>, i1, tensor<2xf32>, tensor<2xf32>) {
              %t, %v = async.execute -> !async.value<tensor<2xf32>> {
                %y = arith.negf %x : tensor<2xf32>
                async.yield %y : tensor<2xf32>
              }
              %yes = arith.constant true
              %z = arith.addf %x, %x : tensor<2xf32>
              return %t, %v, %yes, %z, %z
                : !async.token, !async.value<tensor<2xf32>>, i1, tensor<2xf32>, tensor<2xf32>
            }""")
        self.assertEqual(list(module), ["odd name"])
        results = module["odd name"]([1, 2])
        self.assertEqual([r.tolist() for r in results], [[-1, -2], True, [2, 4], [2, 4]])
        self.assertRaisesRegex(AttributeError, "odd name", lambda: module.other)
