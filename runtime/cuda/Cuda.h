// What `libbraid_cuda.so` defines: the `mgpu` functions that MLIR's lowering of
// the `gpu` dialect calls, and three for graphs.
//
// A stream that it creates is no `CUstream`. Each function also takes a
// `CUstream` of the caller's, and then queues its work right there.

#ifndef BRAID_RUNTIME_CUDA_CUDA_H
#define BRAID_RUNTIME_CUDA_CUDA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Until the matching end, this thread's launches, copies and fills are
/// collected into batches, and one that repeats is replayed as a CUDA graph.
/// Meanwhile no other thread may use this thread's streams or events.
void braidGraphBegin(void);
/// Marks the end of an iteration, where a batch may end.
void braidGraphStep(void);
void braidGraphEnd(void);

void *mgpuStreamCreate(void);
void mgpuStreamDestroy(void *stream);
void mgpuStreamSynchronize(void *stream);
void mgpuStreamWaitEvent(void *stream, void *event);

void *mgpuEventCreate(void);
void mgpuEventDestroy(void *event);
void mgpuEventRecord(void *event, void *stream);
void mgpuEventSynchronize(void *event);

void *mgpuModuleLoad(void *binary, size_t bytes);
void *mgpuModuleLoadJIT(void *assembly, int level);
void mgpuModuleUnload(void *module);
void *mgpuModuleGetFunction(void *module, const char *name);

void mgpuLaunchKernel(void *function, intptr_t gridX, intptr_t gridY,
                      intptr_t gridZ, intptr_t blockX, intptr_t blockY,
                      intptr_t blockZ, int32_t sharedBytes, void *stream,
                      void **arguments, void **extra, size_t numArguments);
void mgpuLaunchClusterKernel(void *function, intptr_t clusterX,
                             intptr_t clusterY, intptr_t clusterZ,
                             intptr_t gridX, intptr_t gridY, intptr_t gridZ,
                             intptr_t blockX, intptr_t blockY, intptr_t blockZ,
                             int32_t sharedBytes, void *stream,
                             void **arguments, void **extra);

void *mgpuMemAlloc(uint64_t bytes, void *stream, bool isHostShared);
void mgpuMemFree(void *memory, void *stream);
void mgpuMemcpy(void *to, void *from, size_t bytes, void *stream);
void mgpuMemset16(void *to, uint16_t value, size_t count, void *stream);
void mgpuMemset32(void *to, uint32_t value, size_t count, void *stream);

void mgpuMemHostRegister(void *memory, uint64_t bytes);
void mgpuMemHostUnregister(void *memory);
void mgpuMemHostRegisterMemRef(int64_t rank, void *descriptor,
                               int64_t elementBytes);
void mgpuMemHostUnregisterMemRef(int64_t rank, void *descriptor,
                                 int64_t elementBytes);

/// Holds for the calling thread.
void mgpuSetDefaultDevice(int32_t device);

#ifdef __cplusplus
} // extern "C"
#endif

#endif // BRAID_RUNTIME_CUDA_CUDA_H
