#include "Call.h"

#include <cstdlib>
#include <limits>

using namespace mlir::braid::cuda;

/// A batch without the end of an iteration in it ends here.
static constexpr size_t maxBatch = 4096;

static Shared &getShared() {
  // Never destroyed: modules are unloaded after the handlers of `exit`.
  static auto *shared = new Shared;
  return *shared;
}

static ThreadState &getThreadState() {
  static thread_local ThreadState state;
  return state;
}

Call::Call()
    : shared(getShared()), thread(getThreadState()), lock(shared.mutex) {}

static void destroyPools() {
  std::lock_guard lock(getShared().mutex);
  getShared().isClosed = true;
  for (auto &[ordinal, device] : getShared().devices) {
    ContextScope scope(device.context);
    device.graphs.destroy();
    device.queues.destroy();
  }
}

static Handle startDevice(int ordinal) {
  int device = 0;
  Handle context = nullptr, pool = nullptr;
  BRAID_CUDA(cuDeviceGet, &device, ordinal);
  BRAID_CUDA(cuDevicePrimaryCtxRetain, &context, device);
  // By default the pool gives its memory back whenever the host waits.
  uint64_t threshold = std::numeric_limits<uint64_t>::max();
  BRAID_CUDA(cuDeviceGetDefaultMemPool, &pool, device);
  BRAID_CUDA(cuMemPoolSetAttribute, pool, poolReleaseThreshold, &threshold);
  return context;
}

Device &Call::enter() {
  auto found = shared.devices.find(thread.ordinal);
  if (found == shared.devices.end()) {
    found =
        shared.devices.try_emplace(thread.ordinal, startDevice(thread.ordinal))
            .first;
    // After the driver's own handler has been set, so that it runs earlier.
    if (shared.devices.size() == 1)
      std::atexit(destroyPools);
  }
  if (!scope)
    scope.emplace(found->second.context);
  return found->second;
}

Frontier *Call::find(void *stream) {
  auto found = shared.streams.find(stream);
  return found == shared.streams.end() ? nullptr : found->second.get();
}

void Call::flush() {
  if (thread.batch && thread.batch->size() != 0)
    enter().graphs.issue(*thread.batch);
}

bool Call::isKnown(const void *memory, size_t bytes) const {
  const auto *begin = static_cast<const char *>(memory);
  auto after = shared.allocations.upper_bound(begin);
  if (after == shared.allocations.begin())
    return false;
  auto &[start, allocation] = *std::prev(after);
  return begin + bytes <= start + allocation.bytes;
}

void Call::run(void *stream, const Command &command, void **arguments,
               void **extra) {
  Frontier *own = find(stream);
  // The driver stages a copy of pageable memory on the host.
  if (!own || !thread.batch || extra ||
      (command.kind == Command::Copy &&
       !(isKnown(command.to, command.count) &&
         isKnown(command.from, command.count))))
    return run(stream,
               [&](Handle queue) { command.issue(queue, arguments, extra); });
  std::shared_ptr<Work> work =
      thread.batch->add(command, arguments, std::exchange(*own, {}));
  own->add(std::move(work));
  if (thread.batch->size() == maxBatch)
    flush();
}

void Call::wait(Frontier frontier) {
  if (shared.isClosed)
    return;
  flush();
  frontier.update();
  for (const std::shared_ptr<Work> &work : frontier) {
    if (work->owner->isDone(*work))
      continue;
    Handle event = work->owner->getEvent(*work);
    lock.unlock();
    BRAID_CUDA(cuEventSynchronize, event);
    lock.lock();
    work->owner->noteDone(*work);
  }
}

void Call::wait(void *stream) {
  if (Frontier *own = find(stream))
    return wait(*own);
  Frontier marked;
  marked.add(enter().queues.mark(stream));
  wait(std::move(marked));
}
