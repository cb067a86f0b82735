// LLVM's `writeToOutput` and `FileOutputBuffer` replace a link and reset the
// mode, and `ToolOutputFile` loses the old contents when a write fails.

#include "braid/transforms/support/OutputFile.h"

#include "braid/runtime/io/Links.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

/// A stream that is destroyed with an error ends the process.
static std::error_code takeError(raw_fd_ostream &out) {
  std::error_code error = out.error();
  out.clear_error();
  return error;
}

static std::error_code writeAndClose(int descriptor, StringRef contents) {
  raw_fd_ostream out(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  out << contents;
  std::error_code writeError = takeError(out);
  std::error_code closeError = fs::closeFile(descriptor);
  return writeError ? writeError : closeError;
}

static std::error_code writeDirectly(StringRef path, StringRef contents) {
  int descriptor = -1;
  std::error_code error = fs::openFileForWrite(path, descriptor);
  return error ? error : writeAndClose(descriptor, contents);
}

static std::error_code replace(StringRef path, StringRef contents) {
  fs::file_status old;
  bool exists = !fs::status(path, old);
  if (exists)
    if (std::error_code error = fs::access(path, fs::AccessMode::Write))
      return error;

  // `fs::TempFile` would also fill in each % in the name of the folder.
  SmallString<128> name, temporary = sys::path::parent_path(path);
  fs::createUniquePath(".braid-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  sys::path::append(temporary, name);
  int descriptor = -1;
  if (std::error_code error = fs::openFileForWrite(
          temporary, descriptor, fs::CD_CreateNew, fs::OF_None,
          exists ? fs::owner_read | fs::owner_write
                 : fs::all_read | fs::all_write))
    return error;
  sys::RemoveFileOnSignal(temporary);

  // Few users may give a file away, and the others still get their output.
  if (exists)
    (void)fs::changeFileOwnership(descriptor, old.getUser(), old.getGroup());
  std::error_code error = writeAndClose(descriptor, contents);
  if (!error && exists)
    error = fs::setPermissions(temporary, old.permissions());
  if (!error)
    error = fs::rename(temporary, path);
  if (error)
    (void)fs::remove(temporary);
  sys::DontRemoveFileOnSignal(temporary);
  return error;
}

Error mlir::braid::writeOutputFile(StringRef path, StringRef contents) {
  std::error_code error;
  if (path == "-") {
    (outs() << contents).flush();
    error = takeError(outs());
  } else if (auto target = runtime::findReplaceable(path.str())) {
    error = replace(*target, contents);
  } else {
    error = writeDirectly(path, contents);
  }
  if (!error)
    return Error::success();
  if (path == "-")
    return createStringError(error, "standard output: " + error.message());
  return createFileError(path, error);
}

bool mlir::braid::leadToSameFile(StringRef a, StringRef b) {
  auto resolve = [](StringRef path) {
    std::error_code error;
    std::optional<std::string> file = runtime::findReplaceable(path.str());
    return file ? std::filesystem::weakly_canonical(
                      std::filesystem::absolute(*file, error), error)
                : std::filesystem::path();
  };
  return a != "-" && b != "-" && !resolve(a).empty() &&
         resolve(a) == resolve(b);
}
