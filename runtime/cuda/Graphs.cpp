#include "Graphs.h"

#include <algorithm>
#include <cstring>
#include <type_traits>
#include <utility>

using namespace mlir::braid::cuda;

static_assert(std::has_unique_object_representations_v<Command>);

/// Buffers that rotate give a few instances of one shape in turn.
static constexpr size_t maxFamilies = 64, maxInstances = 6;

static size_t countWords(size_t bytes) { return (bytes + 7) / 8; }

std::shared_ptr<Work> Batch::add(const Command &command, void **arguments,
                                 Frontier after) {
  after.update();
  shape.insert(shape.end(),
               {command.kind, reinterpret_cast<uintptr_t>(command.kernel), 0});
  size_t count = shape.size() - 1;
  for (const std::shared_ptr<Work> &work : after) {
    if (work->owner) {
      outside.add(work);
    } else {
      shape.push_back(work->index);
      ++shape[count];
    }
  }
  if (command.kernel) {
    for (size_t bytes : command.kernel->argumentBytes) {
      words.resize(words.size() + countWords(bytes));
      std::memcpy(words.data() + words.size() - countWords(bytes), *arguments++,
                  bytes);
    }
  }
  works.push_back(std::make_shared<Work>());
  works.back()->index = commands.size();
  commands.push_back(command);
  return works.back();
}

std::vector<std::shared_ptr<Work>>
Batch::issue(Queues &queues, const Frontier &first, bool keeps) {
  std::vector<size_t> numUses(size());
  for (size_t i = 0, at = 0; i < size(); ++i, at += 3 + shape[at + 2]) {
    numUses[i] = keeps || works[i].use_count() > 1;
    for (size_t j = 0; j < shape[at + 2]; ++j)
      ++numUses[shape[at + 3 + j]];
  }

  std::vector<std::shared_ptr<Work>> issued;
  std::vector<void *> arguments;
  uint64_t *word = words.data();
  const uint64_t *entry = shape.data();
  for (const Command &command : commands) {
    Frontier after = first;
    for (size_t j = 0; j < entry[2]; ++j) {
      after.add(issued[entry[3 + j]]);
      if (--numUses[entry[3 + j]] == 0)
        issued[entry[3 + j]].reset();
    }
    entry += 3 + entry[2];
    arguments.clear();
    if (command.kernel) {
      for (size_t bytes : command.kernel->argumentBytes) {
        arguments.push_back(word);
        word += countWords(bytes);
      }
    }
    issued.push_back(queues.run(std::move(after), [&](Handle stream) {
      command.issue(stream, arguments.data());
    }));
  }
  return issued;
}

/// Other queues join the capture by waiting for its start, and must all be
/// joined to the first again by its end.
Handle Graphs::capture(Batch &batch) {
  capturing.forget();
  Handle origin = nullptr, graph = nullptr;
  Frontier first, last;
  first.add(capturing.run({}, [&](Handle stream) {
    origin = stream;
    BRAID_CUDA(cuStreamBeginCapture_v2, stream, captureRelaxed);
  }));
  for (std::shared_ptr<Work> &work : batch.issue(capturing, first, true))
    last.add(work);
  for (const std::shared_ptr<Work> &work : last)
    if (work->queue != 0)
      BRAID_CUDA(cuStreamWaitEvent, origin, capturing.getEvent(*work), 0);
  BRAID_CUDA(cuStreamEndCapture, origin, &graph);
  return graph;
}

Handle Graphs::getExecutable(Family &family, Batch &batch) {
  std::list<Instance> &instances = family.instances;
  auto found =
      std::find_if(instances.begin(), instances.end(), [&](Instance &known) {
        return known.words == batch.words &&
               std::memcmp(known.commands.data(), batch.commands.data(),
                           batch.size() * sizeof(Command)) == 0;
      });
  if (found == instances.end()) {
    if (instances.size() < maxInstances)
      instances.emplace_back();
    found = std::prev(instances.end());
    Handle graph = capture(batch), &executable = found->executable;
    // An update is far cheaper than a new instance, but not always allowed.
    if (UpdateResult why = {};
        executable && getDriver().cuGraphExecUpdate_v2(executable, graph, &why))
      BRAID_CUDA(cuGraphExecDestroy, std::exchange(executable, nullptr));
    if (!executable)
      BRAID_CUDA(cuGraphInstantiateWithFlags, &executable, graph, 0);
    BRAID_CUDA(cuGraphDestroy, graph);
    found->commands = batch.commands;
    found->words = batch.words;
  }
  instances.splice(instances.begin(), instances, found);
  return found->executable;
}

void Graphs::issue(Batch &batch) {
  auto family =
      std::find_if(families.begin(), families.end(),
                   [&](Family &known) { return known.shape == batch.shape; });
  std::vector<std::shared_ptr<Work>> issued;
  if (family != families.end()) {
    families.splice(families.begin(), families, family);
    Handle executable = getExecutable(*family, batch);
    issued.assign(batch.size(),
                  queues.run(std::move(batch.outside), [&](Handle stream) {
                    BRAID_CUDA(cuGraphLaunch, executable, stream);
                  }));
  } else {
    if (batch.size() > 1)
      families.push_front({batch.shape, {}});
    if (families.size() > maxFamilies)
      dropOldest();
    issued = batch.issue(queues, batch.outside, /*keeps=*/false);
  }
  for (size_t i = 0; i < batch.size(); ++i)
    batch.works[i]->issued = std::move(issued[i]);
  batch = {};
}

void Graphs::dropOldest() {
  for (Instance &instance : families.back().instances)
    getDriver().cuGraphExecDestroy(instance.executable);
  families.pop_back();
}

void Graphs::clear() {
  while (!families.empty())
    dropOldest();
}

void Graphs::destroy() {
  clear();
  capturing.destroy();
}
