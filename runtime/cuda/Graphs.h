// The host still runs a loop that is replayed, but its calls only add to a
// batch. What changes from one iteration to the next is thus seen in the data,
// and the compiler need not predict it.

#ifndef BRAID_RUNTIME_CUDA_GRAPHS_H
#define BRAID_RUNTIME_CUDA_GRAPHS_H

#include "Command.h"
#include "Queues.h"

#include <list>

namespace mlir::braid::cuda {

/// Commands that have not been issued, and the order among them.
class Batch {
public:
  std::shared_ptr<Work> add(const Command &command, void **arguments,
                            Frontier after);
  size_t size() const { return commands.size(); }

private:
  friend class Graphs;

  /// Issues each command after `first`. Returns the work of each, if `keeps` or
  /// anything still refers to it.
  std::vector<std::shared_ptr<Work>> issue(Queues &queues,
                                           const Frontier &first, bool keeps);

  std::vector<Command> commands;
  /// For each command: its kind, its kernel, and how many and which it follows.
  std::vector<uint64_t> shape;
  /// The arguments of all launches, each padded to whole words.
  std::vector<uint64_t> words;
  std::vector<std::shared_ptr<Work>> works;
  /// All that the commands follow outside the batch.
  Frontier outside;
};

/// The graphs of one context, which must be current in each call.
class Graphs {
public:
  Graphs(Handle context, Queues &queues) : queues(queues), capturing(context) {}

  /// Issues `batch` and empties it. A batch of a new shape runs on streams. One
  /// of a known shape is replayed as a graph, which is first captured or
  /// updated if its addresses or scalars are new.
  void issue(Batch &batch);

  /// For when a kernel or a buffer that a graph may name has gone.
  void clear();
  void destroy();

private:
  struct Instance {
    std::vector<Command> commands;
    std::vector<uint64_t> words;
    Handle executable = nullptr;
  };
  struct Family {
    std::vector<uint64_t> shape;
    std::list<Instance> instances;
  };

  Handle capture(Batch &batch);
  Handle getExecutable(Family &family, Batch &batch);
  void dropOldest();

  Queues &queues;
  Queues capturing;
  /// These lists start with the most recently used.
  std::list<Family> families;
};

} // namespace mlir::braid::cuda

#endif // BRAID_RUNTIME_CUDA_GRAPHS_H
