// Conway's Life on a torus. Run it in this folder with `braid-run life.mlir`.
//
// life.txt holds the number of rows, columns and steps, and then the cells, 1
// for alive and 0 for dead. The last generation goes to standard output.

!grid = tensor<?x?xi8>
#each = affine_map<(i, j) -> (i, j)>
#all = affine_map<(i, j) -> ()>

// The status is -1 if the file ends early, 1 if it cannot be read as numbers,
// and 2 if those make no sense.
func.func private @load() -> (i32, !grid, index) {
  %zero = arith.constant 0 : index
  %limit = arith.constant 32768 : index
  %good = arith.constant 0 : i32
  %senseless = arith.constant 2 : i32
  %alive = arith.constant 1 : i8
  %nothing = tensor.empty(%zero, %zero) : !grid

  %result:3 = braid.guard -> !grid, index {
    %header, %rows, %columns, %steps =
        braid.read status report from "life.txt" (index, index, index)
    braid.check %header else %nothing, %zero : !grid, index

    // As an unsigned number, a negative size is too large.
    %side = arith.maxui %rows, %columns : index
    %fits = arith.cmpi ule, %side, %limit : index
    %forward = arith.cmpi sge, %steps, %zero : index
    %valid = arith.andi %fits, %forward : i1
    %sizes = arith.select %valid, %good, %senseless : i32
    braid.check %sizes else %nothing, %zero : !grid, index

    %empty = tensor.empty(%rows, %columns) : !grid
    %cells, %grid = braid.read status report from "life.txt" (%empty : !grid)
    braid.check %cells else %nothing, %zero : !grid, index

    %start = tensor.from_elements %good : tensor<i32>
    %verdict = linalg.generic
        {indexing_maps = [#each, #all], iterator_types = ["reduction", "reduction"]}
        ins(%grid : !grid) outs(%start : tensor<i32>) {
    ^bb0(%cell: i8, %sofar: i32):
      %isBit = arith.cmpi ule, %cell, %alive : i8
      %now = arith.select %isBit, %sofar, %senseless : i32
      linalg.yield %now : i32
    } -> tensor<i32>
    %bits = tensor.extract %verdict[] : tensor<i32>
    braid.check %bits else %nothing, %zero : !grid, index

    // Anything more means that the sizes were wrong.
    %more, %extra = braid.read status from "life.txt" (f64)
    %endOfFile = arith.constant -1 : i32
    %isAtEnd = arith.cmpi eq, %more, %endOfFile : i32
    %rest = arith.select %isAtEnd, %good, %senseless : i32
    braid.check %rest else %nothing, %zero : !grid, index
    braid.yield %grid, %steps : !grid, index
  }
  return %result#0, %result#1, %result#2 : i32, !grid, index
}

func.func private @advance(%grid: !grid) -> !grid {
  %back = arith.constant -1 : index
  %ahead = arith.constant 1 : index
  %three = arith.constant 3 : i8

  // Sums of three cells in a column, and then of three such sums in a row.
  %above = braid.cshift %grid by %back dim 0 : (!grid, index) -> !grid
  %below = braid.cshift %grid by %ahead dim 0 : (!grid, index) -> !grid
  %outer = arith.addi %above, %below : !grid
  %middle = arith.addi %outer, %grid : !grid
  %left = braid.cshift %middle by %back dim 1 : (!grid, index) -> !grid
  %right = braid.cshift %middle by %ahead dim 1 : (!grid, index) -> !grid

  %next = linalg.generic
      {indexing_maps = [#each, #each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%left, %outer, %right : !grid, !grid, !grid) outs(%grid : !grid) {
  ^bb0(%l: i8, %o: i8, %r: i8, %cell: i8):
    %sides = arith.addi %l, %r : i8
    %neighbours = arith.addi %sides, %o : i8
    // Three neighbours, or two and the cell itself.
    %merged = arith.ori %neighbours, %cell : i8
    %lives = arith.cmpi eq, %merged, %three : i8
    %new = arith.extui %lives : i1 to i8
    linalg.yield %new : i8
  } -> !grid
  return %next : !grid
}

func.func @main() {
  %status, %first, %steps = call @load() : () -> (i32, !grid, index)
  %good = arith.constant 0 : i32
  %endOfFile = arith.constant -1 : i32
  %isWhole = arith.cmpi ne, %status, %endOfFile : i32
  cf.assert %isWhole, "life.txt is truncated"
  %isValid = arith.cmpi eq, %status, %good : i32
  cf.assert %isValid, "life.txt must hold rows, columns, steps, and a 0 or 1 for each cell"

  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  %last:2 = braid.while (%grid = %first, %step = %zero) : (!grid, index) -> (!grid, index) {
    %more = arith.cmpi slt, %step, %steps : index
    braid.condition(%more) %grid, %step : !grid, index
  } do {
  ^bb0(%grid: !grid, %step: index):
    %next = func.call @advance(%grid) : (!grid) -> !grid
    %count = arith.addi %step, %one : index
    braid.yield %next, %count : !grid, index
  }
  braid.write (%last#0 : !grid)
  return
}
