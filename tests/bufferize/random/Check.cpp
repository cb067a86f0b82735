#include "Check.h"

#include "Isolate.h"
#include "Variations.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "braid/tests/bufferize/random/shrinker/Shrinker.h"
#include "braid/tools/Upstream.h"
#include "braid/transforms/Register.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/Support/FormatVariadic.h"

#include <mutex>

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

static constexpr char faultyInput[] = "the program itself is faulty";

std::unique_ptr<MLIRContext> test::createContext() {
  static std::once_flag once;
  std::call_once(once, [] {
    registerUpstreamPasses();
    registerPasses();
  });
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerDialects(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  // Otherwise each child process would load them again.
  context->loadAllAvailableDialects();
  return context;
}

std::optional<Verdict> test::compile(ModuleOp module, StringRef pipeline,
                                     bool verifies) {
  Verdict error{"an error without a message", ""};
  ScopedDiagnosticHandler handler(module.getContext(), [&](Diagnostic &found) {
    if (found.getSeverity() != DiagnosticSeverity::Error ||
        !error.detail.empty())
      return;
    std::string message = found.str();
    Location loc = found.getLocation();
    error.detail = llvm::formatv("{0}: {1}", loc, message);
    // Numbers and types change as the program shrinks.
    error.failure =
        (loc->findInstanceOf<FileLineColLoc>() ? "error: " : "no location: ") +
        message.substr(0, message.find_first_of("0123456789<\n"));
  });
  PassManager passes(module->getName());
  passes.enableVerifier(verifies);
  if (failed(parsePassPipeline(pipeline, passes)))
    return Verdict{"an invalid pipeline", pipeline.str()};
  if (failed(passes.run(module)))
    return error;
  return std::nullopt;
}

static Verdict compare(const Outcome &expected, const Outcome &found) {
  if (!found.fault.empty())
    return {found.fault, found.faultyOp};
  if (found.printed == expected.printed)
    return {};
  auto [right, wrong] = llvm::mismatch(expected.printed, found.printed);
  auto describe = [](auto number, const Outcome &outcome) {
    return number == outcome.printed.end() ? "missing"
                                           : std::to_string(*number);
  };
  return {"wrong answer",
          llvm::formatv("number {0} is {1}, and should be {2}",
                        right - expected.printed.begin(),
                        describe(wrong, found), describe(right, expected))};
}

static bool mayBeRefused(ModuleOp program, StringRef pipeline,
                         const Verdict &error) {
  StringRef message = error.detail;
  if (program->hasAttr(mayRefuse))
    return true;
  // The options may call for a copy where none can be made.
  return (isPartial(pipeline) || pipeline.contains("use-encoding")) &&
         (message.contains("cannot stay on tensors") ||
          message.contains(" in place") || message.contains("of unknown rank"));
}

Verdict test::checkHere(ModuleOp program, StringRef pipeline) {
  Outcome expected = interpret(program, Schedule::TasksFirst);
  if (!expected.fault.empty())
    return {faultyInput, expected.fault + " at " + expected.faultyOp};

  OwningOpRef<ModuleOp> result = program.clone();
  if (std::optional<Verdict> error =
          compile(*result, pipeline, /*verifies=*/true)) {
    if (!mayBeRefused(program, pipeline, *error) ||
        !StringRef(error->failure).starts_with("error: "))
      return *error;
    // An error of the verifier is no refusal.
    result = program.clone();
    std::optional<Verdict> own = compile(*result, pipeline, /*verifies=*/false);
    return own && own->detail == error->detail ? Verdict{"", error->detail}
                                               : *error;
  }

  bool frees = (pipeline.contains("braid-bufferize") ||
                pipeline.contains("braid-pipeline")) &&
               !isPartial(pipeline) && !pipeline.contains("frees=false");
  for (Schedule schedule : {Schedule::TasksFirst, Schedule::TasksLast}) {
    Outcome found = interpret(*result, schedule);
    Verdict verdict = compare(expected, found);
    if (verdict.failure.empty() && frees && found.leaks)
      verdict = {"leak", std::to_string(found.leaks) + " not freed"};
    if (verdict.failure.empty())
      continue;
    if (!isWellDefined(program))
      return {faultyInput, "it depends on the schedule"};
    if (schedule == Schedule::TasksLast)
      verdict.detail += " (with --late)";
    return verdict;
  }
  return {};
}

Verdict test::check(ModuleOp program, StringRef pipeline) {
  Isolated run = isolate([&] {
    Verdict verdict = checkHere(program, pipeline);
    return verdict.failure + "\n" + verdict.detail;
  });
  if (!run.crash.empty())
    return {run.crash, "the process died"};
  auto [failure, detail] = StringRef(run.result).split('\n');
  return {failure.str(), detail.str()};
}

std::string test::shrinkFailure(ModuleOp program, StringRef pipeline,
                                const Verdict &verdict) {
  Verdict last = verdict;
  OwningOpRef<ModuleOp> small;
  if (verdict.failure != faultyInput && verdict.failure != endless)
    small = shrink(program, [&](ModuleOp candidate) {
      Verdict found = check(candidate, pipeline);
      if (found.failure != verdict.failure)
        return false;
      last = found;
      return true;
    });
  std::string text;
  llvm::raw_string_ostream(text) << "// " << pipeline << ": " << last.failure
                                 << "; " << last.detail << "\n"
                                 << (small ? *small : program) << "\n";
  return text;
}
