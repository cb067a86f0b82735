from pathlib import Path

import braid
import numpy as np

jacobi = braid.compile(Path(__file__).with_suffix(".mlir").read_text(), name="jacobi.mlir")
rng = np.random.default_rng(0)
a, b = rng.random((200, 200)) + 200 * np.eye(200), rng.random(200)
x = jacobi.solve(a, b, 100)
print(np.allclose(x, np.linalg.solve(a, b)))
