#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_BUFFERS_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_BUFFERS_H

#include "Writer.h"

namespace mlir::braid::test::generator {

/// A `memref.alloc` with defined elements. `type` is exact.
Buffer allocate(Writer &w, const Type &type);

/// A `to_buffer`, which Braid frees unless it escapes.
Buffer toBuffer(Writer &w, const Tensor &t, bool isWritable);

/// Reads, writes or views `buffer`, or takes a snapshot of it.
void useBuffer(Writer &w, const Buffer &buffer);

/// Uses `buffers` among other statements, which may use them too, and then
/// observes them. They and their views leave the scope.
void workOn(Writer &w, const std::vector<Buffer> &buffers);

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_BUFFERS_H
