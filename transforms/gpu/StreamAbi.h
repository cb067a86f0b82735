// The functions for streams and events that each of upstream's GPU runtimes
// defines. They ship no header.

#ifndef BRAID_TRANSFORMS_GPU_STREAMABI_H
#define BRAID_TRANSFORMS_GPU_STREAMABI_H

extern "C" {
void *mgpuStreamCreate();
void mgpuStreamDestroy(void *stream);
void mgpuStreamSynchronize(void *stream);
void mgpuStreamWaitEvent(void *stream, void *event);
void *mgpuEventCreate();
void mgpuEventDestroy(void *event);
void mgpuEventRecord(void *event, void *stream);
} // extern "C"

#endif // BRAID_TRANSFORMS_GPU_STREAMABI_H
