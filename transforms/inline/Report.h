#ifndef BRAID_TRANSFORMS_INLINE_REPORT_H
#define BRAID_TRANSFORMS_INLINE_REPORT_H

#include "braid/transforms/inline/CallGraph.h"
#include "braid/transforms/inline/Decision.h"
#include "llvm/ADT/MapVector.h"

namespace mlir::braid::inlining {

/// Words a decision as "<outcome> call to <callee> (<cost>): <reason>".
std::string describe(StringRef outcome, const Function *callee,
                     const Decision &decision);

/// Explains the decisions that the inliner has acted on.
class Report {
public:
  struct Options {
    bool remarks = false;
    /// Whether `printGraph` will be called.
    bool graph = false;
  };

  Report(CallGraph &graph, Options options)
      : graph(graph), options(options), inputOps(graph.getOpCount()) {}

  /// Whether the reason for each kept call is wanted.
  bool emitsRemarks() const { return options.remarks; }

  /// Records a call, written in `writtenIn`, that is about to be inlined.
  void noteInlined(const Function &writtenIn, const CallSite &site,
                   const Function &callee, const Decision &decision);
  /// Records a call that is about to be redirected to `copy`.
  void noteSpecialized(const CallSite &site, const Function &copy);
  void noteSimplified(size_t functions) { simplifications += functions; }

  /// Explains a call that stays: by a warning if it was to be forced.
  void explainKept(const CallSite &site, const Function *callee,
                   const Decision &decision, bool wasForced);

  void printStatistics(raw_ostream &os);
  /// Prints the call graph in Graphviz's language.
  void printGraph(raw_ostream &os);

private:
  /// The number of calls between two functions, by their indices.
  using Edges = llvm::MapVector<std::pair<unsigned, unsigned>, unsigned>;

  CallGraph &graph;
  Options options;
  Edges inlinedEdges;
  int64_t inputOps;
  uint64_t copiedCalls = 0;
  uint64_t movedCalls = 0;
  uint64_t specializedCalls = 0;
  uint64_t simplifications = 0;
};

} // namespace mlir::braid::inlining

#endif // BRAID_TRANSFORMS_INLINE_REPORT_H
