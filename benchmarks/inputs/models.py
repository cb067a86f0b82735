"""Programs on dense tensors, for the optimizer and the lowering."""


def network(layers: int) -> str:
    """One function with five ops for each layer, as an exporter flattens a deep network."""
    t = "tensor<8x8xf32>"
    lines = [
        "func.func @main() {",
        "%zero = arith.constant 0.0 : f32",
        f"%x0 = arith.constant dense<0.5> : {t}",
        f"%e = tensor.empty() : {t}",
    ]
    for i in range(layers):
        weights = [[((7 * r + 3 * c + i) % 11 - 5) / 64 for c in range(8)] for r in range(8)]
        lines += [
            f"%w{i} = arith.constant dense<{weights}> : {t}",
            f"%f{i} = linalg.fill ins(%zero : f32) outs(%e : {t}) -> {t}",
            f"%m{i} = linalg.matmul ins(%x{i}, %w{i} : {t}, {t}) outs(%f{i} : {t}) -> {t}",
            f"%a{i} = linalg.tanh ins(%m{i} : {t}) outs(%e : {t}) -> {t}",
            f"%t{i} = linalg.transpose ins(%a{i} : {t}) outs(%e : {t}) permutation = [1, 0]",
            f"%x{i + 1} = linalg.add ins(%t{i}, %x{i} : {t}, {t}) outs(%e : {t}) -> {t}",
        ]
    lines += [
        "%i = arith.constant 1 : index",
        f"%r = tensor.extract %x{layers}[%i, %i] : {t}",
        "vector.print %r : f32",
        "return\n}",
    ]
    return "\n".join(lines)


def products(size: int, count: int, uses_blas: bool) -> str:
    """Multiplies two square matrices `count` times. `@main` takes an element and a zero."""
    t = f"tensor<{size}x{size}xf32>"
    product = f"""%zero = arith.constant 0.0 : f32
  %e = tensor.empty() : {t}
  %f = linalg.fill ins(%zero : f32) outs(%e : {t}) -> {t}
  %c = linalg.matmul ins(%a, %b : {t}, {t}) outs(%f : {t}) -> {t}"""
    if uses_blas:
        product = f"%c = braid.matmul %a, %b : ({t}, {t}) -> {t}"
    return f"""
func.func private @multiply(%a: {t}, %b: {t}, %i: index) -> f32 attributes {{no_inline}} {{
  {product}
  %r = tensor.extract %c[%i, %i] : {t}
  return %r : f32
}}
func.func @main(%x: f32, %c0: index) {{
  %y = arith.negf %x : f32
  %a = tensor.splat %x : {t}
  %b = tensor.splat %y : {t}
  %c1 = arith.constant 1 : index
  %count = arith.constant {count} : index
  scf.for %i = %c0 to %count step %c1 {{
    %r = func.call @multiply(%a, %b, %c0) : ({t}, {t}, index) -> f32
  }}
  return
}}"""
