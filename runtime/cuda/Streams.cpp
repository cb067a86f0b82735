// The functions for streams, events, graphs and devices.

#include "Call.h"
#include "braid/runtime/cuda/Cuda.h"

using namespace mlir::braid::cuda;

/// A graph's launch costs as much as a few commands, and waits for all earlier
/// ones.
static constexpr size_t minBatch = 128;

void braidGraphBegin() {
  if (Call call; call.thread.depth++ == 0)
    call.thread.batch = new Batch;
}

void braidGraphStep() {
  if (Call call; call.thread.batch && call.thread.batch->size() >= minBatch)
    call.flush();
}

void braidGraphEnd() {
  if (Call call; --call.thread.depth == 0) {
    call.flush();
    delete std::exchange(call.thread.batch, nullptr);
  }
}

void *mgpuStreamCreate() {
  auto stream = std::make_unique<Frontier>();
  void *address = stream.get();
  Call().shared.streams[address] = std::move(stream);
  return address;
}

void mgpuStreamDestroy(void *stream) {
  Call call;
  if (call.shared.streams.erase(stream))
    return;
  call.enter();
  BRAID_CUDA(cuStreamDestroy_v2, stream);
}

void mgpuStreamSynchronize(void *stream) { Call().wait(stream); }

void mgpuStreamWaitEvent(void *stream, void *event) {
  Call call;
  Frontier &awaited = *static_cast<Frontier *>(event);
  if (Frontier *own = call.find(stream))
    return own->add(awaited);
  call.flush();
  call.enter();
  awaited.update();
  for (const std::shared_ptr<Work> &work : awaited)
    BRAID_CUDA(cuStreamWaitEvent, stream, work->owner->getEvent(*work), 0);
}

void *mgpuEventCreate() { return new Frontier; }

void mgpuEventDestroy(void *event) {
  Call call;
  delete static_cast<Frontier *>(event);
}

void mgpuEventRecord(void *event, void *stream) {
  Call call;
  Frontier &recorded = *static_cast<Frontier *>(event) = {};
  if (Frontier *own = call.find(stream))
    recorded = *own;
  else
    recorded.add(call.enter().queues.mark(stream));
}

void mgpuEventSynchronize(void *event) {
  Call call;
  call.wait(*static_cast<Frontier *>(event));
}

void mgpuSetDefaultDevice(int32_t device) {
  Call call;
  call.flush();
  call.thread.ordinal = device;
}
