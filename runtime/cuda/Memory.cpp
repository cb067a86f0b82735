// The functions that allocate, copy and fill.

#include "Call.h"
#include "braid/runtime/cuda/Cuda.h"

using namespace mlir::braid::cuda;

void *mgpuMemAlloc(uint64_t bytes, void *stream, bool isHostShared) {
  if (bytes == 0)
    return nullptr;
  Call call;
  void *memory = nullptr;
  if (isHostShared) {
    call.enter();
    BRAID_CUDA(cuMemAllocManaged, &memory, bytes, attachGlobal);
  } else {
    call.run(stream, [&](Handle queue) {
      BRAID_CUDA(cuMemAllocAsync, &memory, bytes, queue);
    });
    // Without a stream, nothing else would order the uses after it.
    if (!stream)
      call.wait(stream);
  }
  call.shared.allocations[static_cast<char *>(memory)] = {
      isHostShared ? Allocation::Managed : Allocation::StreamOrdered, bytes};
  return memory;
}

void mgpuMemFree(void *memory, void *stream) {
  Call call;
  if (!memory || call.shared.isClosed)
    return;
  auto found = call.shared.allocations.extract(static_cast<char *>(memory));
  if (found && found.mapped().kind == Allocation::StreamOrdered)
    return call.run(stream, [&](Handle queue) {
      BRAID_CUDA(cuMemFreeAsync, memory, queue);
    });
  call.wait(stream);
  call.enter().graphs.clear();
  BRAID_CUDA(cuMemFree_v2, memory);
}

void mgpuMemcpy(void *to, void *from, size_t bytes, void *stream) {
  if (bytes == 0)
    return;
  Call call;
  // The driver would wait for the stream itself, while this holds the lock.
  if (call.isKnown(from, bytes) && !call.isKnown(to, bytes))
    call.wait(stream);
  call.run(stream, Command{Command::Copy, 0, nullptr, to, from, bytes});
}

void mgpuMemset16(void *to, uint16_t value, size_t count, void *stream) {
  if (count != 0)
    Call().run(stream,
               Command{Command::Fill16, value, nullptr, to, nullptr, count});
}

void mgpuMemset32(void *to, uint32_t value, size_t count, void *stream) {
  if (count != 0)
    Call().run(stream,
               Command{Command::Fill32, value, nullptr, to, nullptr, count});
}

void mgpuMemHostRegister(void *memory, uint64_t bytes) {
  if (bytes == 0)
    return;
  Call call;
  call.enter();
  BRAID_CUDA(cuMemHostRegister_v2, memory, bytes, 0);
  call.shared.allocations[static_cast<char *>(memory)] = {
      Allocation::Registered, bytes};
}

void mgpuMemHostUnregister(void *memory) {
  Call call;
  if (!call.shared.allocations.erase(static_cast<char *>(memory)) ||
      call.shared.isClosed)
    return;
  call.flush();
  call.enter().graphs.clear();
  BRAID_CUDA(cuMemHostUnregister, memory);
}

namespace {
/// The start of a ranked memref's descriptor. Its sizes and strides follow.
struct Descriptor {
  char *allocated, *aligned;
  int64_t offset;
};
} // namespace

void mgpuMemHostRegisterMemRef(int64_t rank, void *descriptor,
                               int64_t elementBytes) {
  auto *memref = static_cast<Descriptor *>(descriptor);
  const auto *sizes = reinterpret_cast<const int64_t *>(memref + 1);
  int64_t last = 0;
  for (int64_t dim = 0; dim < rank; ++dim) {
    if (sizes[dim] == 0)
      return;
    last += (sizes[dim] - 1) * sizes[rank + dim];
  }
  mgpuMemHostRegister(memref->aligned + memref->offset * elementBytes,
                      (last + 1) * elementBytes);
}

void mgpuMemHostUnregisterMemRef(int64_t, void *descriptor,
                                 int64_t elementBytes) {
  auto *memref = static_cast<Descriptor *>(descriptor);
  mgpuMemHostUnregister(memref->aligned + memref->offset * elementBytes);
}
