// Other options of the bufferizer, and the programs that they are for.

#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_VARIATIONS_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_VARIATIONS_H

#include "Cases.h"

#include <random>

namespace mlir::braid::test {

/// Gives some options to the bufferizer or pipeline that `test` ends with. May
/// also add a second run, or give the program's tensors an encoding.
void varyOptions(Case &test, std::mt19937 &random);

/// Whether some run in `pipeline` leaves tensors.
bool isPartial(StringRef pipeline);

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_VARIATIONS_H
