// Prints random programs, in the form that --split-input-file reads.

#include "Generator.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace mlir::braid::test;

int main(int argc, char **argv) {
  cl::opt<unsigned> first("seed", cl::desc("The first seed"));
  cl::opt<unsigned> count("count", cl::desc("How many programs"), cl::init(1));
  cl::opt<std::string> favored(
      "family", cl::desc("Enable each family whose name starts with this"));
  cl::opt<bool> isStock("stock", cl::desc("For the stock bufferizer"));
  cl::ParseCommandLineOptions(argc, argv);
  for (unsigned seed = first; seed < first + count; ++seed)
    outs() << (seed == first ? "" : "// -----\n")
           << generateProgram(seed,
                              isStock ? Features::BraidWhile : Features::All,
                              favored);
}
