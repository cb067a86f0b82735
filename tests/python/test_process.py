"""What calls do to the process: its memory and its threads."""

import contextlib
import ctypes
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import braid
import numpy as np

SOURCE = """
func.func @f(%x: tensor<?xf64>, %ok: i1) -> tensor<?xf64> {
  %c0 = arith.constant 0 : index
  %y = math.sqrt %x : tensor<?xf64>
  %first = tensor.extract %y[%c0] : tensor<?xf64>
  %is_number = arith.cmpf ord, %first, %first : f64
  %both = arith.andi %ok, %is_number : i1
  cf.assert %both, "failed"
  return %y : tensor<?xf64>
}"""
WITH_TASK = """
func.func @g(%x: tensor<?xf64>, %ok: i1) -> tensor<?xf64> {
  %t, %v = async.execute -> !async.value<tensor<?xf64>> {
    %y = math.sqrt %x : tensor<?xf64>
    async.yield %y : tensor<?xf64>
  }
  %r = async.await %v : !async.value<tensor<?xf64>>
  cf.assert %ok, "failed"
  return %r : tensor<?xf64>
}"""


def resident_bytes():
    ctypes.CDLL(None).malloc_trim(0)
    with open("/proc/self/statm") as file:
        return int(file.read().split()[1]) * 4096


def call_both_ways(function, x):
    with contextlib.suppress(braid.ExecutionError):
        function(x, False)
    return function(x, True)


class Process(unittest.TestCase):
    def test_ten_thousand_calls_leak_nothing(self):
        f = braid.compile(SOURCE).f
        x = np.ones(1000)
        for _ in range(100):
            call_both_ways(f, x)
        before = resident_bytes()
        for _ in range(10_000):
            call_both_ways(f, x.copy())
        # One `malloc` in each call would be 320 KB.
        self.assertLess(resident_bytes() - before, 100_000)

    def test_a_failure_among_tasks_frees_its_buffers(self):
        g = braid.compile(WITH_TASK).g
        x = np.ones(10_000)
        for _ in range(100):
            call_both_ways(g, x)
        before = resident_bytes()
        for _ in range(1000):
            call_both_ways(g, x)
        self.assertLess(resident_bytes() - before, 8_000_000)

    def test_a_call_releases_the_gil(self):
        wait = braid.compile("""
            func.func @wait(%flags: memref<2xi32>) {
              %c0 = arith.constant 0 : index
              %c1 = arith.constant 1 : index
              %zero = arith.constant 0 : i32
              %one = arith.constant 1 : i32
              %old = memref.atomic_rmw addi %one, %flags[%c0] : (i32, memref<2xi32>) -> i32
              scf.while : () -> () {
                %flag = memref.atomic_rmw addi %zero, %flags[%c1] : (i32, memref<2xi32>) -> i32
                %is_clear = arith.cmpi eq, %flag, %zero : i32
                scf.condition(%is_clear)
              } do {
                scf.yield
              }
              return
            }""").wait
        flags = np.zeros(2, "i4")
        thread = threading.Thread(target=wait, args=(flags,))
        thread.start()
        while not flags[0]:
            pass
        self.assertTrue(thread.is_alive())
        flags[1] = 1
        thread.join()

    def test_exit_beside_a_daemon_thread(self):
        script = f"""if True:
            import braid, threading, time
            f = braid.compile({SOURCE!r}).f
            def work():
                while True:
                    f([1.0] * 100, True)
            threading.Thread(target=work, daemon=True).start()
            time.sleep(0.05)"""
        done = subprocess.run([sys.executable, "-B", "-c", script], capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))

    def test_threads_compile_and_call_at_once(self):
        def work(seed):
            (name,) = module = braid.compile(WITH_TASK if seed % 2 else SOURCE)
            x = np.full(50, float(seed**2))
            return all((call_both_ways(module[name], x) == seed).all() for _ in range(200))

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(work, range(8))), [True] * 8)
