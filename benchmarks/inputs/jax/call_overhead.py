"""Prints the time of one call under Braid and under jax.jit. Fails if Braid's is longer."""

import sys
import timeit

import braid
import jax
import numpy as np

CALLS = 10_000
SOURCE = """
func.func @square(%x: TYPE) -> TYPE {
  %y = arith.mulf %x, %x : TYPE
  return %y : TYPE
}"""

x = np.arange(4, dtype=np.float32)
on_device = jax.numpy.asarray(x)
jitted = jax.jit(lambda x: x * x)
static, dynamic = (braid.compile(SOURCE.replace("TYPE", f"tensor<{n}xf32>")).square for n in "4?")
np.testing.assert_array_equal(static(on_device), jitted(x))
np.testing.assert_array_equal(dynamic(x), jitted(x))

WAYS = {
    "Braid, static shape": lambda: static(x),
    "Braid, dynamic shape": lambda: dynamic(x),
    "jax.jit, on a NumPy array": lambda: jitted(x).block_until_ready(),
    "jax.jit, on a JAX array": lambda: jitted(on_device).block_until_ready(),
}
rounds = [[timeit.timeit(way, number=CALLS) for way in WAYS.values()] for _ in range(9)]
times = [min(column) / CALLS * 1e6 for column in zip(*rounds, strict=True)]
print("| Call | Microseconds |\n| --- | --- |")
for name, time in zip(WAYS, times, strict=True):
    print(f"| {name} | {time:.1f} |")
sys.exit(max(times[:2]) >= min(times[2:]))
