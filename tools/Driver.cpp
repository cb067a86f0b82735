#include "braid/tools/Driver.h"

#include "braid/transforms/Register.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

/// MLIR's parser, printer and walks recurse once for each level.
static constexpr unsigned maxDepth = 1024;

void braid::registerVersion() {
  llvm::cl::SetVersionPrinter([](raw_ostream &out) {
    out << "Braid " << version << " (MLIR " LLVM_VERSION_STRING ")\n";
  });
}

/// Returns the first bracket that opens too many of its kind, or null.
static const char *findTooDeep(StringRef text) {
  constexpr StringLiteral opening = "{([<", closing = "})]>";
  unsigned depths[opening.size()] = {};
  for (size_t i = 0; i < text.size(); ++i) {
    StringRef next = text.substr(i, 2);
    if (next == "//") {
      i = std::min(text.find('\n', i), text.size());
    } else if (next[0] == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i)
        i += text[i] == '\\';
    } else if (next == "->" || next == "<=" || next == ">=") {
      ++i;
    } else if (size_t kind = opening.find(next[0]); kind != StringRef::npos) {
      if (++depths[kind] > maxDepth)
        return next.data();
    } else if (kind = closing.find(next[0]); kind != StringRef::npos) {
      depths[kind] -= depths[kind] > 0;
    }
  }
  return nullptr;
}

/// The bytecode reader does not recurse, so a trial run can measure the depth.
static bool isBytecodeTooDeep(llvm::MemoryBufferRef input,
                              const DialectRegistry &registry) {
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  // The real run reports these.
  ScopedDiagnosticHandler silence(&context, [](Diagnostic &) {});
  Block top;
  (void)readBytecodeFile(input, &top,
                         ParserConfig(&context, /*verifyAfterParse=*/false));

  SmallVector<std::pair<Block *, unsigned>> blocks = {{&top, 0}};
  for (size_t i = 0; i < blocks.size(); ++i)
    for (Operation &op : *blocks[i].first)
      for (Region &region : op.getRegions())
        for (Block &block : region)
          blocks.emplace_back(&block, blocks[i].second + 1);
  bool isTooDeep = blocks.back().second > maxDepth;
  // Destructors would recurse too, so empty the innermost blocks first.
  for (Block *block : llvm::make_first_range(llvm::reverse(blocks))) {
    block->dropAllDefinedValueUses();
    block->clear();
  }
  return isTooDeep;
}

std::optional<braid::Position>
braid::findExcessNesting(llvm::MemoryBufferRef input,
                         const DialectRegistry &registry) {
  if (isBytecode(input))
    return isBytecodeTooDeep(input, registry) ? std::optional(Position())
                                              : std::nullopt;
  const char *bracket = findTooDeep(input.getBuffer());
  if (!bracket)
    return std::nullopt;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(input), SMLoc());
  auto [line, column] =
      sources.getLineAndColumn(SMLoc::getFromPointer(bracket));
  return Position{line, column};
}

std::string braid::describeNestingLimit() {
  return "the input nests deeper than the limit of " + std::to_string(maxDepth);
}

std::unique_ptr<llvm::MemoryBuffer>
braid::openInput(StringRef tool, StringRef path,
                 const DialectRegistry &registry) {
  auto report = [&](const Twine &message) {
    llvm::errs() << tool << ": error: " << message << '\n';
    return nullptr;
  };
  if (const char *folder = std::getenv("BUILD_WORKING_DIRECTORY"))
    if (std::error_code error = llvm::sys::fs::set_current_path(folder))
      return report(Twine("cannot enter '") + folder + "': " + error.message());

  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> input = openInputFile(path, &error);
  if (!input)
    return report(error);
  StringRef text = input->getBuffer(), name = input->getBufferIdentifier();
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return report(name + " starts with the byte order mark of UTF-16; save it "
                         "as UTF-8");
  if (text.consume_front("\xEF\xBB\xBF"))
    input = llvm::MemoryBuffer::getMemBufferCopy(text, name);

  std::optional<Position> deep = findExcessNesting(*input, registry);
  if (!deep)
    return input;
  if (!deep->line)
    return report(path + ": " + describeNestingLimit());
  // The line itself may be huge, so it is not quoted.
  llvm::errs() << input->getBufferIdentifier() << ':' << deep->line << ':'
               << deep->column << ": error: " << describeNestingLimit() << '\n';
  return nullptr;
}
