#ifndef BRAID_RUNTIME_IO_STREAM_H
#define BRAID_RUNTIME_IO_STREAM_H

#include <cstdint>
#include <cstdio>
#include <mutex>
#include <string>

namespace mlir::braid::runtime {

/// A standard stream or a named file, and how far it has been transferred.
/// A method that returns false leaves the cause in `errno`.
class Stream {
public:
  /// Streams last until the process ends.
  static Stream &getNamed(const char *path);
  static Stream &getStandard(std::FILE *file);

  enum class Token {
    Found,
    EndOfFile,
    MissingBeforeComma,
    MissingAfterComma,
    MissingBesideTab,
    TooLong,
    Utf16,
    Unreadable
  };
  static constexpr size_t maxTokenLength = 4096;

  bool beginRead(bool rewind);
  Token readToken(std::string &token);
  /// The line of the token last read, or the last line at the end of the file.
  int64_t getLine() const { return line; }

  bool beginWrite(bool rewind);
  bool write(const std::string &text);
  /// Without `mustFlush`, a standard stream may fail only later.
  bool commitWrite(bool mustFlush);
  /// Puts a regular file back as it was before `beginWrite`.
  void abandonWrite();

  const std::string name;
  /// Held for the whole of a statement.
  std::mutex mutex;

private:
  Stream(std::string name, std::FILE *standard)
      : name(std::move(name)), file(standard), isStandard(standard) {}

  void close();
  int next();
  Token passSeparator(int c);
  bool openReplacement();

  std::FILE *file;
  const bool isStandard;

  int64_t line = 1;
  int previous = EOF;
  /// What has been read of the current line.
  struct Row {
    bool hasValue = false;
    /// Commas or blanks alone separate its values, so tabs are only padding.
    bool ignoresTabs = false;
    /// The separators since the last value.
    bool hasComma = false;
    int64_t numTabs = 0;
  } row;

  /// Whether the next write adds to the file.
  bool isWriting = false;
  /// The file that takes the place of `replaced` if the statement succeeds.
  std::string replacement, replaced;
  int64_t committedSize = 0;
};

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_IO_STREAM_H
