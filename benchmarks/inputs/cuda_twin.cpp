// Runs a loop of launches on the driver API, with streams placed by hand.
//
//   cuda_twin PTX_FILE streams|graph < TABLE
//
// `benchmarks/inputs/launches.py` writes the table. This prints one element of
// the last buffer, and the least seconds of three runs.

#include "braid/runtime/cuda/Driver.h"

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <vector>

using namespace mlir::braid::cuda;

namespace {

constexpr int iterationsPerGraph = 50, threadsPerBlock = 256;

struct Launch {
  size_t to = 0, source = 0, stream = 0;
  std::vector<size_t> after;
  /// Set if another launch waits for this one.
  Handle event = nullptr;
};

class Twin {
public:
  explicit Twin(const char *ptxFile) {
    std::ifstream file(ptxFile);
    ptx.assign(std::istreambuf_iterator<char>(file), {});
    Handle module = nullptr;
    BRAID_CUDA(cuModuleLoadDataEx, &module, ptx.c_str(), 0, nullptr, nullptr);
    BRAID_CUDA(cuModuleGetFunction, &kernel, module, "step");
    BRAID_CUDA(cuEventCreate, &event, eventWithoutTiming);

    size_t numBuffers = 0, count = 0;
    std::cin >> elements >> rounds >> iterations >> numBuffers;
    for (Launch next;
         std::cin >> next.to >> next.source >> next.stream >> count;
         launches.push_back(next)) {
      next.after.resize(count);
      for (size_t &earlier : next.after)
        std::cin >> earlier;
      while (streams.size() <= next.stream)
        BRAID_CUDA(cuStreamCreate, &streams.emplace_back(), streamNonBlocking);
    }
    for (Launch &launch : launches)
      for (size_t earlier : launch.after)
        if (!launches[earlier].event)
          BRAID_CUDA(cuEventCreate, &launches[earlier].event,
                     eventWithoutTiming);
    while (buffers.size() < numBuffers)
      BRAID_CUDA(cuMemAllocAsync, &buffers.emplace_back(), 4 * elements,
                 streams[0]);
  }

  void buildGraph() {
    Handle graph = nullptr;
    BRAID_CUDA(cuStreamBeginCapture_v2, streams[0], captureRelaxed);
    issue(iterationsPerGraph);
    BRAID_CUDA(cuStreamEndCapture, streams[0], &graph);
    BRAID_CUDA(cuGraphInstantiateWithFlags, &executable, graph, 0);
    BRAID_CUDA(cuGraphDestroy, graph);
  }

  int32_t run() {
    for (void *buffer : buffers)
      BRAID_CUDA(cuMemsetD32Async, buffer, 0, elements, streams[0]);
    if (!executable)
      issue(iterations);
    for (int i = 0; executable && i < iterations; i += iterationsPerGraph)
      BRAID_CUDA(cuGraphLaunch, executable, streams[0]);
    std::vector<int32_t> host(elements);
    BRAID_CUDA(cuMemcpyAsync, host.data(), buffers.back(), 4 * elements,
               streams[0]);
    BRAID_CUDA(cuEventRecord, event, streams[0]);
    BRAID_CUDA(cuEventSynchronize, event);
    return host[0];
  }

  ~Twin() {
    if (executable)
      getDriver().cuGraphExecDestroy(executable);
    for (Launch &launch : launches)
      if (launch.event)
        getDriver().cuEventDestroy_v2(launch.event);
    getDriver().cuEventDestroy_v2(event);
    for (Handle stream : streams)
      getDriver().cuStreamDestroy_v2(stream);
  }

private:
  void order(Handle first, Handle second) {
    BRAID_CUDA(cuEventRecord, event, first);
    BRAID_CUDA(cuStreamWaitEvent, second, event, 0);
  }

  /// Starts from the first stream, and ends there.
  void issue(int count) {
    for (size_t i = 1; i < streams.size(); ++i)
      order(streams[0], streams[i]);
    for (int iteration = 0; iteration < count; ++iteration) {
      for (size_t i = 0; i < launches.size(); ++i) {
        Launch &launch = launches[i];
        Handle stream = streams[launch.stream];
        for (size_t earlier : launch.after)
          if (iteration != 0 || earlier < i)
            BRAID_CUDA(cuStreamWaitEvent, stream, launches[earlier].event, 0);
        int64_t zero = 0, one = 1;
        void *to = &buffers[launch.to], *from = &buffers[launch.source];
        void *arguments[] = {to,   to,    &zero,     &elements, &one,   from,
                             from, &zero, &elements, &one,      &rounds};
        LaunchConfig config = {
            {static_cast<unsigned>(elements / threadsPerBlock), 1, 1},
            {threadsPerBlock, 1, 1},
            0,
            stream,
            nullptr,
            0};
        BRAID_CUDA(cuLaunchKernelEx, &config, kernel, arguments, nullptr);
        if (launch.event)
          BRAID_CUDA(cuEventRecord, launch.event, stream);
      }
    }
    for (size_t i = 1; i < streams.size(); ++i)
      order(streams[i], streams[0]);
  }

  std::string ptx;
  size_t elements = 0;
  int32_t rounds = 0, iterations = 0;
  Handle kernel = nullptr, event = nullptr, executable = nullptr;
  std::vector<Launch> launches;
  std::vector<Handle> streams;
  std::vector<void *> buffers;
};

} // namespace

int main(int argc, char **argv) {
  if (argc != 3)
    fail("usage: cuda_twin PTX_FILE streams|graph < TABLE");
  int device = 0;
  Handle context = nullptr;
  BRAID_CUDA(cuDeviceGet, &device, 0);
  BRAID_CUDA(cuDevicePrimaryCtxRetain, &context, device);
  ContextScope scope(context);
  Twin twin(argv[1]);
  if (std::string(argv[2]) == "graph")
    twin.buildGraph();

  using Clock = std::chrono::steady_clock;
  auto least = std::chrono::duration<double>::max();
  int32_t result = 0;
  for (int run = 0; run < 3; ++run) {
    Clock::time_point begun = Clock::now();
    result = twin.run();
    least = std::min<decltype(least)>(least, Clock::now() - begun);
  }
  std::cout << result << ' ' << least.count() << '\n';
}
