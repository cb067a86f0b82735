#ifndef BRAID_ARRAY_OPS_TD
#define BRAID_ARRAY_OPS_TD

include "ArrayBase.td"

def Braid_CShiftOp : Braid_ArrayOp<"cshift",
    (ins Braid_Array:$array, Braid_ScalarOrArrayOf<Braid_Shift>:$shift,
         I64Attr:$dim),
    "$array `by` $shift `dim` $dim"> {
  let summary = "Rotates an array along one dimension";
  let description = [{
    Element `i` of each line along `dim` is element `(i + shift) mod n` of that
    line of `array`.

    Rules:

    1. `dim` is a dimension of `array`.
    2. `shift` is a scalar, or has the shape of `array` without `dim`.

    ```mlir
    %r = braid.cshift %a by %one dim 0 : (tensor<?x4xf32>, index) -> tensor<?x4xf32>
    ```
  }];
}

def Braid_EOShiftOp : Braid_ArrayOp<"eoshift",
    (ins Braid_Array:$array, Braid_ScalarOrArrayOf<Braid_Shift>:$shift,
         Optional<Braid_ScalarOrArray>:$boundary, I64Attr:$dim),
    "$array `by` $shift (`boundary` $boundary^)? `dim` $dim",
    [AttrSizedOperandSegments]> {
  let summary = "Shifts an array along one dimension, and fills the gap";
  let description = [{
    Element `i` of each line along `dim` is element `i + shift` of that line of
    `array`. Where there is none, it is the line's `boundary`, or else zero.

    Rules:

    1. `dim` is a dimension of `array`.
    2. `shift` is a scalar, or has the shape of `array` without `dim`.
    3. So does `boundary`, which has the element type of `array`.

    ```mlir
    %r = braid.eoshift %a by %shifts boundary %edge dim 1
        : (tensor<3x4xf32>, tensor<3xi32>, f32) -> tensor<3x4xf32>
    ```
  }];
}

def Braid_PackOp : Braid_ArrayOp<"pack",
    (ins Braid_Array:$array, Braid_ScalarOrArrayOf<I1>:$mask,
         Optional<Braid_Array>:$vector),
    "$array `mask` $mask (`vector` $vector^)?", [AttrSizedOperandSegments]> {
  let summary = "Gathers the elements that a mask selects";
  let description = [{
    Gives the elements of `array` where `mask` is true, in row-major order. With
    `vector`, the result has its size, and its elements in the places left over.

    On buffers, a pack without `vector` may return a new `memref<?xT>` instead of
    taking `into`. `memref.dealloc` frees it.

    Rules:

    1. `mask` is a scalar, or has the shape of `array`.
    2. `vector` has rank 1 and the element type of `array`.
    3. At run time, `vector` has at least as many elements as are selected.

    ```mlir
    %r = braid.pack %a mask %m : (tensor<3x4xi32>, tensor<3x4xi1>) -> tensor<?xi32>
    ```
  }];
}

def Braid_UnpackOp : Braid_ArrayOp<"unpack",
    (ins Braid_Array:$vector, Braid_ArrayOf<I1>:$mask,
         Braid_ScalarOrArray:$field),
    "$vector `mask` $mask `field` $field"> {
  let summary = "Scatters a vector to the places that a mask selects";
  let description = [{
    The result has the shape of `mask`. In row-major order, it takes the next
    element of `vector` where `mask` is true, and that of `field` elsewhere.

    Rules:

    1. `vector` has rank 1.
    2. `field` has its element type, and is a scalar or has the shape of `mask`.
    3. At run time, `vector` has at least as many elements as are selected.

    ```mlir
    %r = braid.unpack %v mask %m field %zero
        : (tensor<?xi32>, tensor<3x4xi1>, i32) -> tensor<3x4xi32>
    ```
  }];
}

def Braid_ReshapeOp : Braid_ArrayOp<"reshape",
    (ins Braid_Array:$source, Variadic<Index>:$sizes,
         DenseI64ArrayAttr:$static_sizes, Optional<Braid_Array>:$pad,
         OptionalAttr<DenseI64ArrayAttr>:$order),
    [{
      $source `to` custom<DynamicIndexList>($sizes, $static_sizes)
      (`pad` $pad^)? (`order` $order^)?
    }], [AttrSizedOperandSegments]> {
  let summary = "Fills an array of another shape with the same elements";
  let description = [{
    Fills the result with the elements of `source` in row-major order, and then
    with those of `pad` again and again. What does not fit is left out. `order`
    lists the result's dimensions from the one that varies slowest to the one
    that varies fastest, and is `[0, 1, ...]` by default.

    Rules:

    1. No size is negative.
    2. `order` is a permutation of the result's dimensions.
    3. `pad` has the element type of `source`.
    4. `source` has enough elements, or `pad` has at least one.

    ```mlir
    %r = braid.reshape %a to [2, %n] order [1, 0] : (tensor<?xf64>, index) -> tensor<2x?xf64>
    ```
  }];
}

def Braid_SpreadOp : Braid_ArrayOp<"spread",
    (ins Braid_ScalarOrArray:$source, Index:$copies, I64Attr:$dim),
    "$source `copies` $copies `dim` $dim"> {
  let summary = "Repeats an array along a new dimension";
  let description = [{
    Dimension `dim` of the result is new, and has size `max(copies, 0)`. Each
    slice across it equals `source`, which may be a scalar.

    Rules:

    1. `dim` is a dimension of the result.

    ```mlir
    %r = braid.spread %row copies %n dim 0 : (tensor<4xf32>, index) -> tensor<?x4xf32>
    ```
  }];
}

def Braid_TransposeOp : Braid_ArrayOp<"transpose", (ins Braid_Array:$matrix),
                                      "$matrix"> {
  let summary = "Swaps the rows and columns of a matrix";
  let description = [{
    Element `[i, j]` of the result is element `[j, i]` of `matrix`. The
    transpose of a transpose folds away.

    Rules:

    1. `matrix` has rank 2.

    ```mlir
    %r = braid.transpose %a : (tensor<3x?xf32>) -> tensor<?x3xf32>
    ```
  }];
  let hasCanonicalizeMethod = 1;
}

def Braid_MatmulOp : Braid_ArrayOp<"matmul",
    (ins Braid_Array:$lhs, Braid_Array:$rhs), "$lhs `,` $rhs"> {
  let summary = "Multiplies a matrix with a matrix or a vector";
  let description = [{
    Sums over the last dimension of `lhs` and the first of `rhs`. Integers wrap
    around. For `i1`, the product is "and" and the sum is "or". The product with
    a transpose on the left canonicalizes to `braid.matmul_transpose`.

    Rules:

    1. One operand has rank 2, and the other rank 1 or 2.
    2. They have one element type, which is not `f16` or `bf16`.
    3. The summed dimensions have one size.

    ```mlir
    %r = braid.matmul %a, %v : (tensor<3x4xf64>, tensor<4xf64>) -> tensor<3xf64>
    ```
  }];
  let hasCanonicalizeMethod = 1;
}

def Braid_MatmulTransposeOp : Braid_ArrayOp<"matmul_transpose",
    (ins Braid_Array:$lhs, Braid_Array:$rhs), "$lhs `,` $rhs"> {
  let summary = "Multiplies the transpose of a matrix with a matrix or a vector";
  let description = [{
    `braid.matmul` of the transpose of `lhs` and of `rhs`, without forming the
    transpose. Complex numbers are not conjugated.

    Rules:

    1. `lhs` has rank 2, and `rhs` rank 1 or 2.
    2. They have one element type, which is not `f16` or `bf16`.
    3. Their first dimensions have one size.

    ```mlir
    %r = braid.matmul_transpose %a, %b : (tensor<4x3xf64>, tensor<4x2xf64>) -> tensor<3x2xf64>
    ```
  }];
}

class Braid_BesselOp<string mnemonic> : Braid_ArrayOp<mnemonic,
    (ins AnyTypeOf<[F32, F64]>:$x, Index:$first, Index:$last),
    "$x `from` $first `to` $last">;

def Braid_BesselJnOp : Braid_BesselOp<"bessel_jn"> {
  let summary = "Bessel functions of the first kind, for a range of orders";
  let description = [{
    Element `i` is J of order `first + i` at `x`, up to and including order
    `last`. The result is empty if `last` is below `first`.

    Rules:

    1. At run time, both orders are from 0 to 2^31 - 1.

    ```mlir
    %r = braid.bessel_jn %x from %first to %last : (f64, index, index) -> tensor<?xf64>
    ```
  }];
}

def Braid_BesselYnOp : Braid_BesselOp<"bessel_yn"> {
  let summary = "Bessel functions of the second kind, for a range of orders";
  let description = [{
    Like `braid.bessel_jn`, for Y. Every element is minus infinity if `x` is
    zero, and NaN if `x` is negative.

    ```mlir
    %r = braid.bessel_yn %x from %first to %last : (f32, index, index) -> tensor<?xf32>
    ```
  }];
}

#endif // BRAID_ARRAY_OPS_TD
