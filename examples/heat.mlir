// Heat spreads from the hot top edge of a 32x32 plate whose other edges stay cold.
// Prints the steps taken, the temperature at the centre and the heat in the plate.
//
//   braid-run examples/heat.mlir --stats
//   braid-run examples/heat.mlir --entry=solve --arg='50 : index' --stats
//
// Each step is written as if it made a new plate. The compiled loop alternates
// between two buffers, so the allocations do not depend on the number of steps.

!plate = tensor<32x32xf64>
#cell = affine_map<(row, col) -> (row, col)>

// Each inner cell becomes the mean of its four neighbours.
braid.func private @step(%plate: !plate) -> !plate {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c31 = arith.constant 31 : index
  %quarter = arith.constant 0.25 : f64
  %empty = tensor.empty() : !plate
  %next = linalg.generic {indexing_maps = [#cell, #cell], iterator_types = ["parallel", "parallel"]}
      ins(%plate : !plate) outs(%empty : !plate) {
  ^bb0(%here: f64, %unused: f64):
    %row = linalg.index 0 : index
    %col = linalg.index 1 : index
    %low = arith.minui %row, %col : index
    %high = arith.maxui %row, %col : index
    %above_low = arith.cmpi ugt, %low, %c0 : index
    %below_high = arith.cmpi ult, %high, %c31 : index
    %is_inner = arith.andi %above_low, %below_high : i1
    %value = scf.if %is_inner -> f64 {
      %up = arith.subi %row, %c1 : index
      %down = arith.addi %row, %c1 : index
      %left = arith.subi %col, %c1 : index
      %right = arith.addi %col, %c1 : index
      %north = tensor.extract %plate[%up, %col] : !plate
      %south = tensor.extract %plate[%down, %col] : !plate
      %west = tensor.extract %plate[%row, %left] : !plate
      %east = tensor.extract %plate[%row, %right] : !plate
      %vertical = arith.addf %north, %south : f64
      %horizontal = arith.addf %west, %east : f64
      %sum = arith.addf %vertical, %horizontal : f64
      %mean = arith.mulf %sum, %quarter : f64
      scf.yield %mean : f64
    } else {
      scf.yield %here : f64
    }
    linalg.yield %value : f64
  } -> !plate
  braid.return %next : !plate
}

braid.func private @total(%plate: !plate) -> f64 {
  %zero = arith.constant 0.0 : f64
  %start = tensor.from_elements %zero : tensor<f64>
  %box = linalg.reduce { arith.addf } ins(%plate : !plate) outs(%start : tensor<f64>) dimensions = [0, 1]
  %sum = tensor.extract %box[] : tensor<f64>
  braid.return %sum : f64
}

// Stops after %limit steps, or when a step adds almost no heat.
braid.func @solve(%limit: index) -> (index, f64, f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %cold = arith.constant 0.0 : f64
  %hot = arith.constant 100.0 : f64
  %tolerance = arith.constant 0.01 : f64

  %empty = tensor.empty() : !plate
  %blank = linalg.fill ins(%cold : f64) outs(%empty : !plate) -> !plate
  %edge = tensor.splat %hot : tensor<32xf64>
  %start = tensor.insert_slice %edge into %blank[0, 0] [1, 32] [1, 1] : tensor<32xf64> into !plate

  %final, %steps, %last_heat = braid.while (%plate = %start, %k = %c0, %heat = %cold, %gain = %hot)
      : (!plate, index, f64, f64) -> (!plate, index, f64) {
    %has_time = arith.cmpi ult, %k, %limit : index
    %is_warming = arith.cmpf ogt, %gain, %tolerance : f64
    %more = arith.andi %has_time, %is_warming : i1
    braid.condition(%more) %plate, %k, %heat : !plate, index, f64
  } do {
  ^bb0(%plate: !plate, %k: index, %old_heat: f64):
    // One task computes the next plate while another measures this one.
    %stepped, %next_value = braid.execute -> !braid.value<!plate> {
      %next = braid.call @step(%plate) : (!plate) -> !plate
      braid.yield %next : !plate
    }
    %measured, %heat_value = braid.execute -> !braid.value<f64> {
      %heat = braid.call @total(%plate) : (!plate) -> f64
      braid.yield %heat : f64
    }
    %next = braid.await %next_value : !braid.value<!plate>
    %heat = braid.await %heat_value : !braid.value<f64>
    %gain = arith.subf %heat, %old_heat : f64
    %k_next = arith.addi %k, %c1 : index
    braid.yield %next, %k_next, %heat, %gain : !plate, index, f64, f64
  }

  %centre = tensor.extract %final[%c16, %c16] : !plate
  %heat = braid.call @total(%final) : (!plate) -> f64
  braid.return %steps, %centre, %heat : index, f64, f64
}

braid.func @main() -> (index, f64, f64) {
  %limit = arith.constant 10000 : index
  %steps, %centre, %heat = braid.call @solve(%limit) : (index) -> (index, f64, f64)
  braid.return %steps, %centre, %heat : index, f64, f64
}
