// A stand-in for MLIR's GPU runtime wrappers, on the simulated device. A dead
// handle, or a handle of the wrong kind, stops the program.

#include "SimulatedDevice.h"

using namespace simulation;

namespace {

Device device;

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
  call.stream(stream)->follow(*call.event(event));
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
  event->time = stream->time;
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
  device.enqueue(
      __func__, call.stream(stream),
      {{{memory, allocation.mapped(), true}}, [=] { std::free(memory); }});
}

void mgpuMemset32(uint32_t *to, uint32_t value, size_t count, Handle *stream) {
  Call call(__func__);
  device.enqueue(__func__, call.stream(stream), makeFill(to, value, count));
}

void mgpuMemcpy(void *to, void *from, size_t bytes, Handle *stream) {
  Call call(__func__);
  device.enqueue(__func__, call.stream(stream), makeCopy(to, from, bytes));
}

void *mgpuModuleLoad(void *binary, size_t) { return binary; }
void *mgpuModuleLoadJIT(void *assembly, int) { return assembly; }
void mgpuModuleUnload(void *) {}
const char *mgpuModuleGetFunction(void *, const char *name) { return name; }

void mgpuLaunchKernel(const char *name, intptr_t, intptr_t, intptr_t, intptr_t,
                      intptr_t, intptr_t, int32_t, Handle *stream,
                      void **arguments, void **, size_t) {
  Call call(__func__);
  device.enqueue(__func__, call.stream(stream), makeLaunch(name, arguments));
}

} // extern "C"
