// Solves a x = b by Jacobi's method, for a matrix whose diagonal dominates.

!matrix = tensor<?x?xf64>
!vector = tensor<?xf64>
#each = affine_map<(i) -> (i)>
#diagonal = affine_map<(i) -> (i, i)>

func.func @solve(%a: !matrix, %b: !vector, %steps: index) -> !vector {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f64
  %n = tensor.dim %b, %c0 : !vector
  %rows = tensor.dim %a, %c0 : !matrix
  %columns = tensor.dim %a, %c1 : !matrix
  %has_rows = arith.cmpi eq, %rows, %n : index
  %has_columns = arith.cmpi eq, %columns, %n : index
  %fits = arith.andi %has_rows, %has_columns : i1
  cf.assert %fits, "the matrix must be square, and as long as the vector"

  %zeros = tensor.splat %zero[%n] : !vector
  %result = scf.for %step = %c0 to %steps step %c1 iter_args(%x = %zeros) -> !vector {
    %ax = linalg.matvec ins(%a, %x : !matrix, !vector) outs(%zeros : !vector) -> !vector
    %next = linalg.generic {indexing_maps = [#diagonal, #each, #each, #each], iterator_types = ["parallel"]}
        ins(%a, %b, %ax : !matrix, !vector, !vector) outs(%x : !vector) {
    ^bb0(%pivot: f64, %wanted: f64, %found: f64, %old: f64):
      %residual = arith.subf %wanted, %found : f64
      %change = arith.divf %residual, %pivot : f64
      %new = arith.addf %old, %change : f64
      linalg.yield %new : f64
    } -> !vector
    scf.yield %next : !vector
  }
  return %result : !vector
}
