#include "Costs.h"

#include "Check.h"
#include "Isolate.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "braid/tests/bufferize/random/shrinker/Shrinker.h"

#include <cstring>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

static constexpr StringLiteral simplification =
    "convert-from-braid,func.func(lower-vector-mask),braid-inline,braid-"
    "elementwise-to-linalg,braid-canonicalize,braid-cse";
static constexpr StringLiteral braidPipeline =
    "braid-bufferize,braid-canonicalize,braid-cse";
/// The best of 22 configurations on the benchmarks' loops.
static constexpr StringLiteral upstreamPipeline =
    "eliminate-empty-tensors,"
    "one-shot-bufferize{bufferize-function-boundaries "
    "allow-return-allocs-from-loops "
    "function-boundary-type-conversion=identity-layout-map},"
    "canonicalize,cse,canonicalize,func.func(buffer-hoisting,buffer-loop-"
    "hoisting),"
    "buffer-deallocation-pipeline,convert-bufferization-to-memref";

Costs &Costs::operator+=(const Costs &other) {
  allocations += other.allocations;
  peakBytes += other.peakBytes;
  copiedBytes += other.copiedBytes;
  return *this;
}

raw_ostream &test::operator<<(raw_ostream &out, const Costs &costs) {
  return out << costs.allocations << " allocations, " << costs.peakBytes
             << " peak bytes, " << costs.copiedBytes << " bytes copied";
}

static std::optional<Costs> measure(ModuleOp program, StringRef pipeline,
                                    const Outcome &expected) {
  OwningOpRef<ModuleOp> result = program.clone();
  if (compile(*result, pipeline))
    return std::nullopt;
  Outcome found = interpret(*result, Schedule::TasksFirst);
  if (!found.fault.empty() || found.leaks || found.printed != expected.printed)
    return std::nullopt;
  return Costs{found.allocations, found.peakBytes, found.copiedBytes};
}

std::optional<Comparison> test::compareCosts(ModuleOp program, Rival rival) {
  // Upstream's passes crash now and then.
  Isolated run = isolate([&]() -> std::string {
    Outcome expected = interpret(program, Schedule::TasksFirst);
    if (!expected.fault.empty() || compile(program, simplification))
      return {};
    bool isUpstream = rival == Rival::Upstream;
    std::string pipeline =
        (isUpstream ? "" : "braid-optimize,") + braidPipeline.str();
    std::optional<Costs> other = measure(
        program, isUpstream ? upstreamPipeline : braidPipeline, expected);
    std::optional<Costs> own =
        other ? measure(program, pipeline, expected) : std::nullopt;
    if (!own)
      return {};
    Comparison found{*own, *other};
    return {reinterpret_cast<const char *>(&found), sizeof(found)};
  });
  if (run.result.size() != sizeof(Comparison))
    return std::nullopt;
  Comparison found;
  std::memcpy(&found, run.result.data(), sizeof(found));
  return found;
}

std::string test::shrinkExcess(ModuleOp program, Rival rival) {
  std::optional<Comparison> last = compareCosts(program, rival);
  if (!last || (!last->copiesMore() && !last->allocatesMore()))
    return "// It costs no more than under the rival, or cannot be compared.\n";
  auto isWorse =
      last->copiesMore() ? &Comparison::copiesMore : &Comparison::allocatesMore;
  OwningOpRef<ModuleOp> small = shrink(program, [&](ModuleOp candidate) {
    std::optional<Comparison> found = compareCosts(candidate, rival);
    bool isStillWorse = found && (*found.*isWorse)();
    last = isStillWorse ? found : last;
    return isStillWorse;
  });
  (void)compile(*small, simplification);
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "// Braid: " << last->braid << "\n// Rival: " << last->rival << '\n'
      << *small << '\n';
  return text;
}
