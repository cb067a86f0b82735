// A stand-in for NVIDIA's driver, on the simulated device. It stops the program
// where a call breaks a rule of the driver API's manual: on contexts, events,
// stream capture, graph updates and stream-ordered memory.

#include "SimulatedDevice.h"
#include "braid/runtime/cuda/Driver.h"

#include <memory>
#include <set>
#include <string>

using namespace simulation;
namespace api = mlir::braid::cuda;

namespace {

struct Node {
  Op op;
  /// An update may change a node's parameters, but not this.
  std::string kind;
  std::set<size_t> dependencies;
};

struct Graph {
  std::vector<Node> nodes;
  /// Set while it is being captured.
  Handle *origin = nullptr;
  /// Of an executable graph, the simulated streams that its nodes run on.
  std::vector<Handle *> lanes;
};

/// The part of a capture that a stream or an event stands for.
struct Capture {
  Graph *graph = nullptr;
  std::set<size_t> last;
};

struct Function {
  std::string name;
  std::vector<size_t> parameters;
};

struct State {
  Device device;
  std::map<Handle *, Capture> captures;
  std::deque<Graph> graphs;
  std::set<Graph *> liveGraphs;
  std::deque<Function> functions;
  /// Memory stays allocated until the end, so that a later use shows.
  std::vector<std::unique_ptr<char[]>> memory;
  std::map<const char *, size_t> freed;
  std::map<std::string, int> counts;

  ~State() {
    std::fflush(stdout);
    for (const char *name :
         {"cuLaunchKernelEx", "cuEventRecord", "cuStreamBeginCapture_v2",
          "cuGraphInstantiateWithFlags", "cuGraphExecUpdate_v2",
          "cuGraphLaunch"})
      std::fprintf(stderr, "%s=%d\n", name, counts[name]);
    if (!liveGraphs.empty())
      reject("exit", "a graph leaked");
  }
} state;

thread_local int numContexts = 0;

class Call {
public:
  explicit Call(const char *name, bool needsContext = true)
      : name(name), lock(state.device.mutex) {
    require(!needsContext || numContexts != 0, "no current context");
    ++state.counts[name];
  }

  void require(bool holds, const char *fault) const {
    if (!holds)
      reject(name, fault);
  }
  Handle *check(Handle *handle, bool isStream) const {
    require(handle && handle->isStream == isStream && !handle->destroyed,
            "invalid handle");
    return handle;
  }
  Handle *uncaptured(Handle *handle, bool isStream) const {
    require(!state.captures.count(check(handle, isStream)),
            "not allowed in a capture");
    return handle;
  }
  Graph *check(Graph *graph) const {
    require(state.liveGraphs.count(graph), "invalid graph");
    return graph;
  }

  void run(Handle *stream, Op op) const {
    for (const Access &access : op.accesses) {
      const auto *begin = static_cast<const char *>(access.begin);
      auto after = state.freed.upper_bound(begin);
      require(after == state.freed.begin() ||
                  begin >= std::prev(after)->first + std::prev(after)->second,
              "use after free");
    }
    state.device.enqueue(name, stream, std::move(op));
  }
  int add(Handle *stream, Op op) const {
    auto found = state.captures.find(check(stream, true));
    if (found == state.captures.end()) {
      run(stream, std::move(op));
      return 0;
    }
    auto &[graph, last] = found->second;
    graph->nodes.push_back({std::move(op), name, last});
    last = {graph->nodes.size() - 1};
    return 0;
  }

private:
  const char *name;
  std::lock_guard<std::mutex> lock;
};

void *allocate(size_t bytes) {
  void *memory = state.memory.emplace_back(new char[bytes]).get();
  state.device.allocations[memory] = bytes;
  return std::memset(memory, 0xA5, bytes);
}

Graph *createGraph() {
  return *state.liveGraphs.insert(&state.graphs.emplace_back()).first;
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are the driver's.
extern "C" {

int cuInit(unsigned) { return std::getenv("FAKE_CUDA_NO_DEVICE") ? 100 : 0; }
int cuGetErrorName(int status, const char **name) {
  *name = status == 100 ? "CUDA_ERROR_NO_DEVICE" : "CUDA_ERROR_INVALID_VALUE";
  return 0;
}
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal; }
int cuDevicePrimaryCtxRetain(void **context, int) {
  *context = &state;
  return 0;
}
int cuCtxPushCurrent_v2(void *) {
  ++numContexts;
  return 0;
}
int cuCtxPopCurrent_v2(void **) {
  Call call(__func__);
  --numContexts;
  return 0;
}

int cuModuleLoadDataEx(const void **module, const void *ptx, unsigned, int *,
                       void **) {
  Call call(__func__);
  *module = ptx;
  return 0;
}
int cuModuleUnload(void *) { return 0; }

/// The parameters are those in the PTX, or else those of one memref.
int cuModuleGetFunction(Function **function, const char *ptx,
                        const char *name) {
  Call call(__func__);
  *function = &state.functions.emplace_back(Function{name, {}});
  std::string_view text = ptx;
  size_t at = text.find(std::string(".entry ") + name + "(");
  if (at == std::string_view::npos) {
    (*function)->parameters.assign(5, 8);
    return 0;
  }
  text = text.substr(at, text.find(')', at) - at);
  for (at = 0; (at = text.find(".param .", at)) != std::string_view::npos; ++at)
    (*function)->parameters.push_back(text[at + 9] == '6' ? 8 : 4);
  return 0;
}
int cuFuncSetAttribute(Function *, int, int) { return 0; }
int cuFuncGetParamInfo(Function *function, size_t index, size_t *,
                       size_t *bytes) {
  if (index >= function->parameters.size())
    return 1;
  *bytes = function->parameters[index];
  return 0;
}
int cuLaunchKernelEx(const api::LaunchConfig *config, Function *function,
                     void **arguments, void **) {
  return Call(__func__).add(static_cast<Handle *>(config->stream),
                            makeLaunch(function->name, arguments));
}

int cuStreamCreate(Handle **stream, unsigned) {
  Call call(__func__);
  *stream = state.device.create(/*isStream=*/true);
  return 0;
}
int cuStreamDestroy_v2(Handle *stream) {
  Call(__func__).uncaptured(stream, true)->destroyed = true;
  return 0;
}
int cuStreamWaitEvent(Handle *stream, Handle *event, unsigned) {
  Call call(__func__);
  auto found = state.captures.find(call.check(event, false));
  if (found == state.captures.end()) {
    call.uncaptured(stream, true)->follow(*event);
    return 0;
  }
  call.require(found->second.graph->origin, "the event's capture has ended");
  Capture &capture = state.captures[call.check(stream, true)];
  call.require(!capture.graph || capture.graph == found->second.graph,
               "merges two captures");
  capture.graph = found->second.graph;
  capture.last.insert(found->second.last.begin(), found->second.last.end());
  return 0;
}

int cuEventCreate(Handle **event, unsigned) {
  Call call(__func__);
  *event = state.device.create(/*isStream=*/false);
  return 0;
}
int cuEventDestroy_v2(Handle *event) {
  Call(__func__).check(event, false)->destroyed = true;
  return 0;
}
int cuEventRecord(Handle *event, Handle *stream) {
  Call call(__func__);
  state.captures.erase(call.check(event, false));
  if (auto found = state.captures.find(stream); found != state.captures.end())
    state.captures[event] = found->second;
  event->clock = call.check(stream, true)->clock;
  event->time = stream->time;
  return 0;
}
int cuEventSynchronize(Handle *event) {
  Call call(__func__, /*needsContext=*/false);
  state.device.synchronize(call.uncaptured(event, false));
  return 0;
}

int cuDeviceGetDefaultMemPool(void **, int) { return 0; }
int cuMemPoolSetAttribute(void *, int, void *) { return 0; }

/// Each counts as a write, so every use must come between the two.
int cuMemAllocAsync(void **memory, size_t bytes, Handle *stream) {
  Call call(__func__);
  *memory = allocate(bytes);
  call.run(call.uncaptured(stream, true), {{{*memory, bytes, true}}, [] {}});
  return 0;
}
int cuMemFreeAsync(char *memory, Handle *stream) {
  Call call(__func__);
  auto allocation = state.device.allocations.extract(memory);
  call.require(!allocation.empty(), "not a live allocation");
  call.run(call.uncaptured(stream, true),
           {{{memory, allocation.mapped(), true}}, [] {}});
  state.freed[memory] = allocation.mapped();
  return 0;
}
int cuMemAllocManaged(void **memory, size_t bytes, unsigned) {
  Call call(__func__);
  *memory = allocate(bytes);
  return 0;
}
int cuMemFree_v2(char *memory) {
  Call call(__func__);
  auto allocation = state.device.allocations.extract(memory);
  call.require(!allocation.empty(), "not a live allocation");
  for (const Access &access : state.device.pending)
    call.require(!access.conflictsWith({memory, allocation.mapped(), true}),
                 "the memory is in use");
  state.freed[memory] = allocation.mapped();
  return 0;
}
int cuMemHostRegister_v2(void *, size_t, unsigned) { return 0; }
int cuMemHostUnregister(void *) { return 0; }

int cuMemcpyAsync(void *to, const void *from, size_t bytes, Handle *stream) {
  return Call(__func__).add(stream, makeCopy(to, from, bytes));
}
int cuMemsetD16Async(uint16_t *to, uint16_t value, size_t count,
                     Handle *stream) {
  return Call(__func__).add(stream, {{{to, count * 2, true}},
                                     [=] { std::fill_n(to, count, value); }});
}
int cuMemsetD32Async(uint32_t *to, uint32_t value, size_t count,
                     Handle *stream) {
  return Call(__func__).add(stream, makeFill(to, value, count));
}

int cuStreamBeginCapture_v2(Handle *stream, int) {
  Call call(__func__);
  Graph *graph = createGraph();
  graph->origin = call.uncaptured(stream, true);
  state.captures[stream] = {graph, {}};
  return 0;
}
int cuStreamEndCapture(Handle *stream, Graph **graph) {
  Call call(__func__);
  Capture capture = state.captures[stream];
  call.require(capture.graph && capture.graph->origin == stream,
               "not the stream that began a capture");
  for (size_t node = capture.graph->nodes.size(); node-- > 0;) {
    call.require(capture.last.count(node), "a stream has not been joined");
    capture.last.merge(std::set(capture.graph->nodes[node].dependencies));
  }
  for (auto it = state.captures.begin(); it != state.captures.end();)
    it = it->first->isStream && it->second.graph == capture.graph
             ? state.captures.erase(it)
             : std::next(it);
  capture.graph->origin = nullptr;
  *graph = capture.graph;
  return 0;
}

int cuGraphDestroy(Graph *graph) {
  Call call(__func__);
  state.liveGraphs.erase(call.check(graph));
  graph->nodes.clear();
  for (Handle *lane : graph->lanes)
    lane->destroyed = true;
  return 0;
}
int cuGraphExecDestroy(Graph *executable) { return cuGraphDestroy(executable); }
int cuGraphInstantiateWithFlags(Graph **executable, Graph *graph, uint64_t) {
  Call call(__func__);
  *executable = createGraph();
  (*executable)->nodes = call.check(graph)->nodes;
  return 0;
}
int cuGraphExecUpdate_v2(Graph *executable, Graph *graph, api::UpdateResult *) {
  Call call(__func__);
  std::vector<Node> &nodes = call.check(executable)->nodes;
  if (!std::equal(nodes.begin(), nodes.end(), call.check(graph)->nodes.begin(),
                  graph->nodes.end(), [](const Node &old, const Node &next) {
                    return old.kind == next.kind &&
                           old.dependencies == next.dependencies;
                  }))
    return 1;
  nodes = graph->nodes;
  return 0;
}

/// A node shares the lane of one that it follows, so that only what the graph
/// orders is ordered.
int cuGraphLaunch(Graph *executable, Handle *stream) {
  Call call(__func__);
  call.uncaptured(stream, true);
  std::vector<Handle> ends;
  std::vector<size_t> lasts;
  for (const Node &node : call.check(executable)->nodes) {
    size_t lane = std::find_if(lasts.begin(), lasts.end(),
                               [&](size_t last) {
                                 return node.dependencies.count(last);
                               }) -
                  lasts.begin();
    lasts.resize(std::max(lasts.size(), lane + 1));
    lasts[lane] = ends.size();
    if (lane == executable->lanes.size())
      executable->lanes.push_back(state.device.create(/*isStream=*/true));
    Handle *own = executable->lanes[lane];
    own->follow(*stream);
    for (size_t dependency : node.dependencies)
      own->follow(ends[dependency]);
    call.run(own, node.op);
    ends.emplace_back().follow(*own);
  }
  for (size_t last : lasts)
    stream->follow(ends[last]);
  return 0;
}

} // extern "C"
// NOLINTEND(readability-identifier-naming)
