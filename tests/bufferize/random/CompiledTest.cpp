// braid-run must print what the interpreter does, and free all it allocates.

#include "Cases.h"
#include "Check.h"

#include "braid/tests/bufferize/random/interpreter/Interpreter.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

#include <fstream>
#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::braid::test;

static std::string read(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

TEST(CompiledPrograms, AgreeWithTheInterpreter) {
  const char *tool = std::getenv("BRAID_RUN");
  ASSERT_TRUE(tool);
  std::string input = testing::TempDir() + "program.mlir";
  std::string output = input + ".out", errors = input + ".err";
  llvm::Regex balanced("allocations: ([0-9]+)\nfrees: \\1\n.*"
                       "task objects leaked: 0\n");
  std::unique_ptr<MLIRContext> context = createContext();

  for (unsigned seed : getSeeds(25)) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Case test = makeCase(seed, *context);
    ModuleOp program = test.program.get();
    ASSERT_TRUE(program);
    if (program->hasAttr(mayRefuse) &&
        check(program, "braid-pipeline").isRefusal())
      continue;
    Outcome expected = interpret(program, Schedule::TasksFirst);
    EXPECT_EQ(expected.fault, "");

    std::ofstream(input) << test.text;
    // A redirection does not truncate its file.
    std::remove(output.c_str());
    std::remove(errors.c_str());
    int status =
        llvm::sys::ExecuteAndWait(tool, {tool, "--stats", input}, std::nullopt,
                                  {std::nullopt, output, errors});
    std::string report = read(errors);
    EXPECT_EQ(status, 0) << report.substr(0, 2000);
    if (status)
      continue;
    EXPECT_EQ(read(output), expected.output);
    EXPECT_TRUE(balanced.match(report)) << report;
  }
}
