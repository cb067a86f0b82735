#ifndef BRAID_RUNTIME_IO_LINKS_H
#define BRAID_RUNTIME_IO_LINKS_H

#include <filesystem>
#include <optional>
#include <string>

namespace mlir::braid::runtime {

/// Returns the name that a new file must take to replace what `path` leads to,
/// which need not exist. Returns nothing if `path` must be opened directly: it
/// leads to a special file or an open descriptor, or cannot be followed.
inline std::optional<std::string> findReplaceable(std::filesystem::path path) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::file_type type = fs::status(path, error).type();
  if (type != fs::file_type::regular && type != fs::file_type::not_found)
    return std::nullopt;
  while (fs::is_symlink(path, error)) {
    // As for /dev/fd/3, whose owner would be left with the old file.
    fs::path folder = fs::canonical(path.parent_path() / ".", error);
    if (folder.native().rfind("/proc/", 0) == 0)
      return std::nullopt;
    path = path.parent_path() / fs::read_symlink(path, error);
    if (error)
      return std::nullopt;
  }
  return path.native();
}

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_IO_LINKS_H
