// The five stages, each reading the text of the one before, give what the whole pass gives.

// DEFINE: %{file} =
// DEFINE: %{compare} = braid-opt %S/../%{file} --braid-bufferize -o %t && \
// DEFINE:   braid-opt %S/../%{file} --braid-bufferize-prepare | braid-opt --braid-bufferize-in-place \
// DEFINE:   | braid-opt --braid-bufferize-to-memref | braid-opt --braid-bufferize-storage \
// DEFINE:   | braid-opt --braid-bufferize-finalize | diff %t -

// REDEFINE: %{file} = asynchronous.mlir
// RUN: %{compare}
// REDEFINE: %{file} = blocks.mlir
// RUN: %{compare}
// REDEFINE: %{file} = boundaries.mlir
// RUN: %{compare}
// REDEFINE: %{file} = gpu_tokens.mlir
// RUN: %{compare}
// REDEFINE: %{file} = indirect.mlir
// RUN: %{compare}
// REDEFINE: %{file} = materialize.mlir
// RUN: %{compare}
// REDEFINE: %{file} = memref_frees.mlir
// RUN: %{compare}
// REDEFINE: %{file} = mixed.mlir
// RUN: %{compare}
// REDEFINE: %{file} = other_forms.mlir
// RUN: %{compare}
// REDEFINE: %{file} = recursion.mlir
// RUN: %{compare}
// REDEFINE: %{file} = tiles.mlir
// RUN: %{compare}
// REDEFINE: %{file} = loops/async_step.mlir
// RUN: %{compare}
// REDEFINE: %{file} = loops/heat_call.mlir
// RUN: %{compare}
