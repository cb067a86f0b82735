"""braid-run's .npy files, against NumPy's own reader and writer."""

import io
import os
import pickle
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

import ml_dtypes
import numpy as np
from numpy.lib import format as npy
from numpy.testing import assert_array_equal


def saved(array, version=None):
    file = io.BytesIO()
    npy.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text.encode() + data


class Npy(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_identity(self, types, flags):
        names = [f"%a{i}" for i in range(len(types))]
        parameters = ", ".join(f"{n}: {t}" for n, t in zip(names, types, strict=True))
        results = ", ".join(types)
        program = f"func.func @main({parameters}) -> ({results}) {{\n"
        program += f"return {', '.join(names)} : {results} }}"
        command = ["braid-run", "-", "-O0", *flags]
        return subprocess.run(
            command, input=program, text=True, capture_output=True, cwd=self.folder
        )

    def round_trip(self, cases):
        """Each case is a type and the bytes of a file."""
        flags = []
        for i, (_, contents) in enumerate(cases):
            (self.folder / f"in{i}.npy").write_bytes(contents)
            flags += [f"--arg=@in{i}.npy", f"--result=@out{i}.npy"]
        done = self.run_identity([type_ for type_, _ in cases], flags)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, "", ""))
        return [np.load(self.folder / f"out{i}.npy") for i in range(len(cases))]

    def test_types_orders_and_versions(self):
        types = {
            "i1": "?", "i8": "i1", "i16": "i2", "si32": "i4", "i64": "i8", "index": "i8",
            "ui8": "u1", "ui64": "u8", "f16": "f2", "f32": "f4", "f64": "f8", "f80": "g",
            "complex<f32>": "c8", "complex<f64>": "c16", "complex<f80>": "G",
        }  # fmt: skip
        numbers = np.random.default_rng(0).integers(0, 100, (2, 3, 4))
        for name, code in types.items():
            array = (numbers + 1j * numbers[::-1] if "complex" in name else numbers).astype(code)
            swapped = array.astype(array.dtype.newbyteorder(">"))
            cases = [
                (f"tensor<2x3x4x{name}>", array, (1, 0)),
                (f"tensor<?x?x?x{name}>", swapped, (2, 0)),
                (f"memref<?x3x?x{name}>", np.asfortranarray(array), (3, 0)),
                (f"memref<*x{name}>", np.asfortranarray(swapped), None),
                (f"tensor<2x?x4x{name}>", array[:, :0], None),
                (f"tensor<{name}>", array[1, 1, 1, ...], None),
                (name, swapped[1, 2, 3, ...], None),
            ]
            results = self.round_trip([(type_, saved(a, version)) for type_, a, version in cases])
            for (type_, expected, _), result in zip(cases, results, strict=True):
                with self.subTest(type_):
                    assert_array_equal(result, expected.astype(code), strict=True)

    def test_values_are_those_that_the_program_sees(self):
        (self.folder / "a.npy").write_bytes(saved(np.asfortranarray([[1.5, 2], [3, 4]], ">f4")))
        (self.folder / "b.npy").write_bytes(saved(np.array([-2.5], ml_dtypes.bfloat16)))
        (self.folder / "c.npy").write_bytes(saved(np.array([2, 0], "u1").view("?")))
        flags = ["--arg=@a.npy", "--arg=@b.npy", "--arg=@c.npy", "--result=-"]
        done = self.run_identity(["tensor<2x2xf32>", "tensor<1xbf16>", "tensor<2xi1>"], flags)
        values = [line.partition(" : ")[0] for line in done.stdout.splitlines()]
        self.assertEqual(
            values, ["dense<[[1.5, 2.0], [3.0, 4.0]]>", "dense<[-2.5]>", "dense<[true, false]>"]
        )

    def test_types_that_numpy_lacks(self):
        for name, dtype in {
            "bf16": ml_dtypes.bfloat16,
            "f8E4M3FN": ml_dtypes.float8_e4m3fn,
            "f8E5M2": ml_dtypes.float8_e5m2,
            "f4E2M1FN": ml_dtypes.float4_e2m1fn,
        }.items():
            array = np.array([1.5, -2, 0], dtype)
            (result,) = self.round_trip([(f"tensor<3x{name}>", saved(array))])
            assert_array_equal(result.view(dtype), array)
        small = np.array([-8, 7, -1], "i1")
        results = self.round_trip([
            ("tensor<3xi4>", saved(small)),
            ("tensor<3xi4>", saved(small.astype(ml_dtypes.int4))),
            ("tensor<3xi24>", saved(small.astype("i4"))),
            ("tensor<3xi8>", saved(small.view("u1"))),
        ])  # fmt: skip
        for result in results:
            assert_array_equal(result, small)

    def test_headers_of_other_writers(self):
        data = np.arange(2.0).tobytes()
        for header in (
            "{'descr': '<f8', 'fortran_order': False, 'shape': (2L,), }\n",
            '{"shape":(2 , ),"fortran_order":True,"descr":"=f8"}',
        ):
            (result,) = self.round_trip([("tensor<2xf64>", with_header(header, data))])
            assert_array_equal(result, [0, 1])

    def test_errors(self):
        good = saved(np.zeros((2, 3)))
        archive = io.BytesIO()
        np.savez(archive, a=np.zeros(2))
        fields = "{'descr': '<f8', 'fortran_order': False, 'shape': %s}"
        for type_, contents, message in [
            ("tensor<2x3xf32>", good, "it holds float64, not float32"),
            ("tensor<3x?xf64>", good, "its shape is (2, 3)"),
            ("f64", good, "its shape is (2, 3)"),
            ("tensor<2x3xf64>", good[:-1], "needs 48 bytes of data, but it has 47"),
            *(("f64", good[:n], "ends within its header") for n in (3, 7, 9, 100)),
            ("f64", b"", "it is empty"),
            ("f64", b"1 2 3\n", "not an .npy file"),
            ("f64", good[:6] + b"\4" + good[7:], "version 4.0"),
            ("f64", archive.getvalue(), ".npz archive"),
            ("f64", pickle.dumps(np.zeros(2)), "it is a pickle"),
            ("f64", saved(np.array([{}], object)), "pickled Python objects"),
            ("f64", saved(np.zeros(2, [("π", "f8")]), (3, 0)), "records with fields"),
            ("f64", saved(np.array(["a"])), "'<U1', not numbers"),
            ("i64", saved(np.zeros(2, "M8[s]")), "not numbers"),
            ("i4", saved(np.int8(8)), "does not fit in 4 bits"),
            ("tensor<*xf64>", with_header(fields % "(-1,)"), "malformed"),
            ("tensor<*xf64>", with_header(fields % f"({2**62}, 0, 4)"), "too large"),
            ("f64", with_header("{'descr': '<f8'}"), "malformed"),
        ]:
            with self.subTest(message):
                (self.folder / "bad.npy").write_bytes(contents)
                done = self.run_identity([type_], ["--arg=@bad.npy", "--result=@out.npy"])
                self.assertEqual(done.returncode, 1)
                self.assertIn("'@bad.npy'", done.stderr)
                self.assertIn(message, done.stderr)
                self.assertFalse((self.folder / "out.npy").exists())

    def test_bad_flags(self):
        for flags, message in [
            (["--arg=@missing.npy"], "No such file"),
            (["--arg=@."], "Is a directory"),
            (["--arg", "@missing.npy"], "'@missing.npy': No such file"),
            (["--arg=1", "--result=out.npy"], "takes @FILE or -"),
            (["--arg=1", "--result=@a", "--result=@b"], "has 1 result(s)"),
            (["--arg=1", "--result=@missing/out.npy"], "cannot write 'missing/out.npy'"),
        ]:
            done = self.run_identity(["f64"], flags)
            self.assertEqual(done.returncode, 1)
            self.assertIn(message, done.stderr)

    def test_no_file_is_lost(self):
        (self.folder / "link").symlink_to("a.npy")
        flags = ["--arg=1", "--arg=2", "--result=@./a.npy", "--result=@link"]
        self.assertIn("'@link' twice", self.run_identity(["f64", "f64"], flags).stderr)
        program = self.folder / "p.mlir"
        program.write_text("func.func @main(%x: i8) -> i8 { return %x : i8 }")
        command = ["braid-run", program, "--arg=1", f"--result=@{program}"]
        self.assertIn(
            b"would replace the input", subprocess.run(command, capture_output=True).stderr
        )

    def test_a_fifo(self):
        os.mkfifo(self.folder / "pipe")
        contents = saved(np.arange(100_000.0))
        threading.Thread(target=(self.folder / "pipe").write_bytes, args=(contents,)).start()
        self.run_identity(["tensor<?xf64>"], ["--arg=@pipe", "--result=@out.npy"])
        self.assertEqual((self.folder / "out.npy").read_bytes(), contents)
