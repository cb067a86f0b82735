#include "braid/tools/compile/Linker.h"

#include "braid/transforms/support/OutputFile.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace mlir::braid {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::createStringError;

/// Looks where an installation has the library, and then where builds do.
static llvm::Expected<std::string> findRuntime(StringRef name) {
  std::string program = fs::getMainExecutable("braid-compile", nullptr);
  for (StringRef folder : {"lib", "lib64", "runtime", "runtime/cuda"}) {
    SmallString<256> file = path::parent_path(path::parent_path(program));
    path::append(file, folder, name);
    if (fs::exists(file))
      return file.str().str();
  }
  return createStringError("cannot find " + name +
                           " in the folder lib, next to the folder of " +
                           program);
}

llvm::Expected<std::string> linkSharedLibrary(StringRef object,
                                              const LinkOptions &options) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver strings(allocator);
  SmallVector<const char *> words;
  if (const char *given = std::getenv("CC"))
    llvm::cl::TokenizeGNUCommandLine(given, strings, words);
  SmallVector<StringRef> command(words.begin(), words.end());
  if (command.empty())
    command.push_back("cc");
  llvm::ErrorOr<std::string> compiler =
      llvm::sys::findProgramByName(command.front());
  if (!compiler)
    return createStringError("cannot find the C compiler '" + command.front() +
                             "', which links a shared library; set CC");

  SmallString<128> input, output;
  std::error_code failure = fs::createTemporaryFile("braid", "o", input);
  llvm::FileRemover inputRemover(input, !failure);
  if (!failure)
    failure = fs::createTemporaryFile("braid", "so", output);
  if (failure)
    return createStringError("cannot create a temporary file: " +
                             failure.message());
  llvm::FileRemover outputRemover(output);
  if (llvm::Error error = writeOutputFile(input, object))
    return error;

  command.append({"-shared", input, "-o", output, "-Xlinker",
                  strings.save("-soname=" + options.name)});
  SmallVector<std::string> libraries(options.libraries);
  for (StringRef name : options.runtimes)
    if (llvm::Error error =
            findRuntime(name).moveInto(libraries.emplace_back()))
      return error;
  // By name, so that the library records no path but where to search first.
  for (StringRef library : libraries) {
    SmallString<256> folder = path::parent_path(library);
    if (fs::exists(library) && !fs::make_absolute(folder))
      command.append({strings.save("-L" + folder), "-Xlinker",
                      strings.save("-rpath=" + folder)});
    command.push_back(strings.save("-l:" + path::filename(library)));
  }
  command.push_back("-lm");
  std::string reason;
  if (llvm::sys::ExecuteAndWait(*compiler, command, std::nullopt, {}, 0, 0,
                                &reason))
    return createStringError("linking with " + *compiler + " failed" +
                             (reason.empty() ? "" : ": ") + reason);
  auto library = llvm::MemoryBuffer::getFile(output);
  if (!library)
    return llvm::createFileError(output, library.getError());
  return (*library)->getBuffer().str();
}

} // namespace mlir::braid
