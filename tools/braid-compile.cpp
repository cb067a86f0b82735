#include "braid/tools/compile/Header.h"
#include "braid/tools/compile/Linker.h"
#include "braid/tools/compile/Support.h"
#include "braid/tools/compile/Target.h"
#include "braid/tools/compile/Wrappers.h"
#include "braid/tools/program/CommandLine.h"
#include "braid/tools/program/Translation.h"
#include "braid/transforms/support/OutputFile.h"
#include "mlir/ExecutionEngine/OptUtils.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::braid;
namespace path = llvm::sys::path;

namespace {

enum class Format { ByExtension, Object, Shared, LLVM };

struct Options : CommandLine {
  Options() : CommandLine("braid-compile") {}

  cl::opt<std::string> output{
      "o", cl::Required, cl::value_desc("file"),
      cl::desc("The output: NAME.o, NAME.so or NAME.ll"), cl::cat(category)};
  cl::opt<Format> emit{
      "emit",
      cl::desc("What to write (default: as the output's extension says)"),
      cl::values(clEnumValN(Format::Object, "object", "An object file"),
                 clEnumValN(Format::Shared, "shared", "A shared library"),
                 clEnumValN(Format::LLVM, "llvm", "LLVM IR")),
      cl::cat(category)};
  cl::opt<std::string> header{
      "header", cl::ValueOptional, cl::value_desc("file"),
      cl::desc("Write a C header too (default: the output's name with .h)"),
      cl::cat(category)};
  cl::list<std::string> entries{
      "entry", cl::value_desc("name"),
      cl::desc("A function to export (default: each public one)"),
      cl::cat(category)};
  cl::opt<std::string> prefix{
      "prefix", cl::value_desc("text"),
      cl::desc("The start of each C name (default: the input's name and _)"),
      cl::cat(category)};
  cl::opt<std::string> cpu{
      "cpu", cl::init("native"), cl::value_desc("name"),
      cl::desc("The CPU to compile for, such as x86-64-v3 (default: native)"),
      cl::cat(category)};
  cl::opt<bool> parallel{
      "parallel", cl::desc("Run large ops on the threads of Braid's runtime"),
      cl::cat(category)};
  cl::opt<std::string> arena{"arena", cl::value_desc("place"),
                             cl::desc("Plan memory into an arena: argument (as "
                                      "--plan-memory does), global or alloc"),
                             cl::cat(category)};

  Format getFormat() const;
  std::string getHeaderPath() const;
  std::string getPrefix() const;
};

} // namespace

Format Options::getFormat() const {
  if (emit != Format::ByExtension)
    return emit;
  StringRef extension = path::extension(output);
  if (extension == ".o")
    return Format::Object;
  if (extension == ".so" || path::filename(output).contains(".so."))
    return Format::Shared;
  return extension == ".ll" || output == "-" ? Format::LLVM
                                             : Format::ByExtension;
}

std::string Options::getHeaderPath() const {
  if (!header.getNumOccurrences() || !header.empty())
    return header;
  SmallString<128> name(output);
  path::replace_extension(name, "h");
  return name.str().str();
}

std::string Options::getPrefix() const {
  if (prefix.getNumOccurrences())
    return prefix;
  return (file == "-" ? "program" : path::stem(file)).str() + "_";
}

static LogicalResult checkOutputs(const Options &options) {
  if (options.getFormat() == Format::ByExtension)
    return options.report("cannot tell what to write to '" + options.output +
                          "'; end its name in .o, .so or .ll, or give --emit");
  if (options.output == "-" && options.header.getNumOccurrences() &&
      options.header.empty())
    return options.report("--header needs a file name when the output is -");
  std::string header = options.getHeaderPath();
  if (header == options.output ||
      (!header.empty() && leadToSameFile(header, options.output)))
    return options.report("the header and the output are both '" + header +
                          "'");
  for (StringRef name : {StringRef(options.output), StringRef(header)})
    if (!name.empty() && leadToSameFile(name, options.file))
      return options.report("writing '" + name + "' would replace the input");
  return success();
}

/// Returns Braid's libraries that `code` needs.
static SmallVector<StringRef> settleRuntimes(llvm::Module &code,
                                             const Options &options) {
  SmallVector<StringRef> runtimes;
  if (dropRuntimeIfUnneeded(code))
    runtimes.push_back("libbraid_runtime.so");
  if (options.cuda.getNumOccurrences())
    runtimes.push_back("libbraid_cuda.so");
  return runtimes;
}

static llvm::Expected<std::string> emit(llvm::Module &code,
                                        llvm::TargetMachine &machine,
                                        ArrayRef<StringRef> runtimes,
                                        const Options &options) {
  defineBFloatConversions(code);
  annotateFunctions(code, machine);
  if (llvm::Error error = makeOptimizingTransformer(
          options.level, /*sizeLevel=*/0, &machine)(&code))
    return error;
  if (options.getFormat() == Format::LLVM) {
    std::string text;
    llvm::raw_string_ostream(text) << code;
    return text;
  }
  llvm::Expected<std::string> object = emitObject(code, machine);
  if (!object || options.getFormat() == Format::Object)
    return object;
  return linkSharedLibrary(*object,
                           {path::filename(options.output).str(),
                            llvm::to_vector(runtimes), options.libraries});
}

static SmallVector<std::string> getNotes(ArrayRef<StringRef> runtimes,
                                         const Options &options) {
  SmallVector<std::string> notes = {
      "An error, such as a failed assertion, prints a message and exits with "
      "status 1."};
  if (options.arena == "global")
    notes.push_back(
        "Each function has a global arena, so it must not run twice at once.");
  if (options.getFormat() != Format::Shared)
    for (StringRef name : runtimes)
      notes.push_back(("Link with " + name + ".").str());
  return notes;
}

static LogicalResult compile(ModuleOp module, LoweringOptions lowering,
                             const Options &options) {
  std::unique_ptr<llvm::TargetMachine> machine;
  if (failed(checkOutputs(options)))
    return failure();
  if (llvm::Error error =
          createMachine(options.cpu, options.level).moveInto(machine))
    return options.report(toString(std::move(error)));
  lowering.parallel = options.parallel || options.threads > 1;
  lowering.vectorBits = getVectorBits(*machine);
  if (lowering.arena || options.arena.getNumOccurrences())
    lowering.arena = options.arena.getNumOccurrences()
                         ? options.arena.getValue()
                         : "argument";

  FailureOr<std::vector<Export>> exports =
      lowerForExport(module, options.entries, lowering);
  if (failed(exports))
    return failure();
  FailureOr<std::vector<CFunction>> functions =
      describeForC(*exports, options.getPrefix());
  if (failed(functions))
    return failure();
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> code =
      translateFor(*machine, module, {}, context);
  if (!code)
    return failure();
  std::optional<unsigned> threads;
  if (usesTasks(module) || options.threads > 1)
    threads = options.threads;
  for (const CFunction &function : *functions)
    if (failed(defineWrapper(*code, function, threads)))
      return failure();

  SmallVector<StringRef> runtimes = settleRuntimes(*code, options);
  llvm::Expected<std::string> contents =
      emit(*code, *machine, runtimes, options);
  if (!contents)
    return options.report(toString(contents.takeError()));
  llvm::Error error = writeOutputFile(options.output, *contents);
  if (std::string header = options.getHeaderPath(); !error && !header.empty())
    error = writeOutputFile(
        header, printHeader(*functions, getNotes(runtimes, options)));
  return error ? options.report("cannot write " + toString(std::move(error)))
               : success();
}

int main(int argc, char **argv) {
  removeConflictingOptions();
  Options options;
  options.parse(argc, argv,
                "Compiles an MLIR program into a library for C and C++.\n");
  return failed(
      options.withProgram([&](ModuleOp module, LoweringOptions lowering) {
        return compile(module, std::move(lowering), options);
      }));
}
