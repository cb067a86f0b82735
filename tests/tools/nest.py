"""Prints a program whose regions nest as deep as the argument says, the function's included."""

import sys

TENSOR = "tensor<1xi64>"
loops = int(sys.argv[1]) - 1
print("func.func @main() -> i64 {")
print("%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index")
print(f"%t0 = arith.constant dense<20> : {TENSOR}")
for i in range(loops):
    if i % 2:
        print(f"%t{i + 1} = tensor.cast %t{i} : {TENSOR} to {TENSOR}")
        print(f"%r{i} = scf.execute_region -> {TENSOR} {{")
    else:
        carried = f"iter_args(%t{i + 1} = %t{i}) -> {TENSOR}"
        print(f"%r{i} = scf.for %i{i} = %c0 to %c1 step %c1 {carried} {{")
print(f"%x = tensor.extract %t{loops}[%c0] : {TENSOR}\n%y = arith.addi %x, %x : i64")
print(f"%r{loops} = tensor.insert %y into %t{loops}[%c0] : {TENSOR}")
for i in range(loops, 0, -1):
    print(f"scf.yield %r{i} : {TENSOR}\n}}")
print(f"%z = tensor.extract %r0[%c0] : {TENSOR}\nreturn %z : i64\n}}")
