// A stand-in for MLIR's GPU runtime wrappers that needs no GPU.
//
// Queued work runs as late as synchronization allows, so a missing host wait
// shows as stale data. Two queued ops that conflict with no order between them,
// a dead handle, and a handle of the wrong kind each stop the program. At exit
// it prints its counts, and fails if anything leaked or was left undone.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

namespace {

[[noreturn]] void reject(const char *call, const char *fault) {
  std::fflush(stdout);
  std::fprintf(stderr, "mock gpu: %s: %s\n", call, fault);
  std::_Exit(1);
}

struct Handle;

/// How much of each stream's queue is known to come before some point.
using Clock = std::map<Handle *, size_t>;

/// A stream or an event.
struct Handle {
  bool isStream = false;
  bool destroyed = false;
  Clock clock;
  std::deque<std::function<void()>> queue;
  size_t finished = 0;
};

/// Memory that a queued op will touch.
struct Access {
  const void *begin;
  size_t bytes;
  bool writes;
  Handle *stream = nullptr;
  size_t position = 0;

  bool conflictsWith(const Access &other) const {
    auto mine = reinterpret_cast<uintptr_t>(begin);
    auto theirs = reinterpret_cast<uintptr_t>(other.begin);
    return (writes || other.writes) && mine < theirs + other.bytes &&
           theirs < mine + bytes;
  }
};

/// Runs what `clock` covers and nothing more.
void runUntil(const Clock &clock) {
  for (auto [stream, position] : clock)
    while (stream->finished < position)
      stream->queue[stream->finished++]();
}

struct Device {
  std::mutex mutex;
  std::deque<Handle> handles;
  std::vector<Access> pending;
  std::map<void *, size_t> allocations;
  int hostWaits = 0;

  Handle *create(bool isStream) {
    handles.emplace_back().isStream = isStream;
    return &handles.back();
  }

  void enqueue(const char *call, Handle *stream, std::vector<Access> accesses,
               std::function<void()> work) {
    for (Access &access : accesses) {
      for (const Access &earlier : pending)
        if (access.conflictsWith(earlier) &&
            stream->clock[earlier.stream] < earlier.position)
          reject(call, "races with work on another stream");
      access.stream = stream;
      access.position = stream->queue.size() + 1;
    }
    pending.insert(pending.end(), accesses.begin(), accesses.end());
    // Whatever the stream has waited for runs first.
    stream->queue.push_back([before = stream->clock, work = std::move(work)] {
      runUntil(before);
      work();
    });
    stream->clock[stream] = stream->queue.size();
  }

  void synchronize(Handle *handle) {
    ++hostWaits;
    runUntil(handle->clock);
    auto isDone = [](const Access &access) {
      return access.position <= access.stream->finished;
    };
    pending.erase(std::remove_if(pending.begin(), pending.end(), isDone),
                  pending.end());
  }

  ~Device() {
    int streams = 0, leakedStreams = 0, leakedEvents = 0;
    for (const Handle &handle : handles) {
      streams += handle.isStream;
      (handle.isStream ? leakedStreams : leakedEvents) += !handle.destroyed;
    }
    std::fflush(stdout);
    std::fprintf(stderr, "streams=%d host_waits=%d\n", streams, hostWaits);
    if (!pending.empty())
      reject("exit", "some work was never waited for");
    if (leakedEvents)
      reject("exit", "an event leaked");
    if (leakedStreams)
      reject("exit", "a stream leaked");
  }
} device;

/// Holds the device's lock for one call, and checks that call's handles.
class Call {
public:
  explicit Call(const char *name) : name(name), lock(device.mutex) {}

  Handle *stream(Handle *handle) const { return check(handle, true); }
  Handle *event(Handle *handle) const { return check(handle, false); }

private:
  Handle *check(Handle *handle, bool isStream) const {
    if (!handle)
      reject(name, "null handle");
    if (handle->isStream != isStream)
      reject(name,
             isStream ? "event used as a stream" : "stream used as an event");
    if (handle->destroyed)
      reject(name, isStream ? "dead stream" : "dead event");
    return handle;
  }

  const char *name;
  std::lock_guard<std::mutex> lock;
};

} // namespace

extern "C" {

Handle *mgpuStreamCreate() {
  Call call(__func__);
  return device.create(/*isStream=*/true);
}

void mgpuStreamDestroy(Handle *stream) {
  Call call(__func__);
  call.stream(stream)->destroyed = true;
}

void mgpuStreamSynchronize(Handle *stream) {
  Call call(__func__);
  device.synchronize(call.stream(stream));
}

void mgpuStreamWaitEvent(Handle *stream, Handle *event) {
  Call call(__func__);
  Clock &clock = call.stream(stream)->clock;
  for (auto [other, position] : call.event(event)->clock)
    if (other->finished < position)
      clock[other] = std::max(clock[other], position);
}

Handle *mgpuEventCreate() {
  Call call(__func__);
  return device.create(/*isStream=*/false);
}

void mgpuEventDestroy(Handle *event) {
  Call call(__func__);
  call.event(event)->destroyed = true;
}

void mgpuEventRecord(Handle *event, Handle *stream) {
  Call call(__func__);
  call.event(event)->clock = call.stream(stream)->clock;
}

void mgpuEventSynchronize(Handle *event) {
  Call call(__func__);
  device.synchronize(call.event(event));
}

/// The host can read this memory too, which keeps test programs short.
void *mgpuMemAlloc(uint64_t bytes, Handle *stream, uint8_t hostShared) {
  Call call(__func__);
  if (!hostShared)
    call.stream(stream);
  void *memory = std::memset(std::malloc(bytes), 0xA5, bytes);
  device.allocations[memory] = bytes;
  return memory;
}

void mgpuMemFree(void *memory, Handle *stream) {
  Call call(__func__);
  auto allocation = device.allocations.extract(memory);
  if (!allocation)
    reject(__func__, "not a live allocation");
  device.enqueue(__func__, call.stream(stream),
                 {{memory, allocation.mapped(), true}},
                 [=] { std::free(memory); });
}

void mgpuMemset32(uint32_t *to, uint32_t value, size_t count, Handle *stream) {
  Call call(__func__);
  device.enqueue(__func__, call.stream(stream), {{to, count * 4, true}},
                 [=] { std::fill_n(to, count, value); });
}

void mgpuMemcpy(void *to, void *from, size_t bytes, Handle *stream) {
  Call call(__func__);
  device.enqueue(__func__, call.stream(stream),
                 {{to, bytes, true}, {from, bytes, false}},
                 [=] { std::memcpy(to, from, bytes); });
}

void *mgpuModuleLoad(void *binary, size_t) { return binary; }
void *mgpuModuleLoadJIT(void *assembly, int) { return assembly; }
void mgpuModuleUnload(void *) {}
const char *mgpuModuleGetFunction(void *, const char *name) { return name; }

/// The kernel `increment` adds one to each element of its `memref<?xi32>`. All
/// others do nothing.
void mgpuLaunchKernel(const char *name, intptr_t, intptr_t, intptr_t, intptr_t,
                      intptr_t, intptr_t, int32_t, Handle *stream,
                      void **arguments, void **, size_t) {
  Call call(__func__);
  if (std::strcmp(name, "increment") != 0)
    return device.enqueue(__func__, call.stream(stream), {{name, 0, false}},
                          [] {});
  auto *data = *static_cast<int32_t **>(arguments[1]);
  auto count = *static_cast<size_t *>(arguments[3]);
  device.enqueue(__func__, call.stream(stream), {{data, count * 4, true}}, [=] {
    std::for_each(data, data + count, [](int32_t &element) { ++element; });
  });
}

} // extern "C"
