// Loops and branches whose bodies the caller writes.

#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_CONTROL_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_CONTROL_H

#include "Writer.h"

namespace mlir::braid::test::generator {

/// Writes an `scf.if`. Each arm runs in a nested scope, and returns what it
/// yields.
Tensors writeIf(Writer &w, const string &condition, const Types &types,
                llvm::function_ref<Tensors(bool isThen)> arm);

/// Writes an `scf.for` from 0 to `end`. `body` runs in a nested scope, and
/// returns what it yields.
Tensors writeFor(
    Writer &w, const string &end, const Tensors &inits,
    llvm::function_ref<Tensors(const string &index, const Tensors &)> body);

/// A value from 0 to 4, for the number of iterations of a loop.
string tripCount(Writer &w);

/// Statements directly in a function, which may give it several blocks.
void functionStatements(Writer &w, unsigned count);

/// Makes a tensor from another, one element in each iteration of a loop nest.
Tensor gather(Writer &w, const Tensor &from);

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_CONTROL_H
