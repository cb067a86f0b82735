#ifndef BRAID_TOOLS_PROGRAM_COMMANDLINE_H
#define BRAID_TOOLS_PROGRAM_COMMANDLINE_H

#include "braid/tools/program/Lowering.h"
#include "llvm/Support/CommandLine.h"

namespace mlir::braid {

namespace cl = llvm::cl;

/// LLVM's own options share the parser, and some share a name with ours.
void removeConflictingOptions();

/// What braid-run and braid-compile have in common: flags, input and errors.
struct CommandLine {
  explicit CommandLine(StringRef tool) : tool(tool) {}

  /// Exits if the arguments cannot be parsed.
  void parse(int argc, char **argv, StringRef overview);

  /// Prints an error that has no location.
  LogicalResult report(const Twine &message) const;

  /// Checks the flags, reads the input, and gives both to `use`.
  LogicalResult
  withProgram(function_ref<LogicalResult(ModuleOp, LoweringOptions)> use) const;

  StringRef tool;
  cl::OptionCategory category{"Options"};
  cl::opt<std::string> file{cl::Positional, cl::Required,
                            cl::desc("<file, or - for standard input>"),
                            cl::cat(category)};
  cl::list<std::string> libraries{
      "shared-libs", cl::CommaSeparated, cl::value_desc("paths"),
      cl::desc("Libraries that define the program's external functions"),
      cl::cat(category)};
  cl::opt<unsigned> threads{"threads", cl::value_desc("count"),
                            cl::desc("How many threads run tasks and large ops "
                                     "(default: one for each core)"),
                            cl::cat(category)};
  cl::opt<bool> remarks{"remarks",
                        cl::desc("Explain each fusion and schedule, and each "
                                 "allocation and copy left in a loop"),
                        cl::cat(category)};
  cl::opt<bool> planMemory{
      "plan-memory", cl::desc("Pack the program's buffers into one arena"),
      cl::cat(category)};
  cl::opt<bool> noOptimize{"no-optimize", cl::desc("Skip --braid-optimize"),
                           cl::cat(category)};
  cl::opt<bool> fastMath{
      "fast-math",
      cl::desc("Reorder sums and approximate functions, for speed"),
      cl::cat(category)};
  cl::opt<unsigned> level{
      "O",
      cl::Prefix,
      cl::init(3),
      cl::value_desc("level"),
      cl::desc("How hard LLVM optimizes, from -O0 to -O3 (default: -O3)"),
      cl::cat(category)};
  cl::opt<std::string> cuda{
      "cuda", cl::ValueOptional, cl::value_desc("chip"),
      cl::desc(
          "Compile gpu kernels to PTX (default: for sm_75), and overlap them"),
      cl::cat(category)};
  cl::opt<bool> graphs{
      "graphs",
      cl::desc("With --cuda: replay loops of gpu work as CUDA graphs"),
      cl::cat(category)};
  cl::opt<bool> noPipeline{
      "no-pipeline",
      cl::desc("Skip --braid-pipeline, for a program already on buffers"),
      cl::cat(category)};

private:
  LogicalResult check() const;
};

} // namespace mlir::braid

#endif // BRAID_TOOLS_PROGRAM_COMMANDLINE_H
