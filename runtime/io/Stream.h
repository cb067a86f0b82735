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

  enum class Token { Found, EndOfFile, EmptyField, TooLong, Unreadable };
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
  bool openReplacement();

  std::FILE *file;
  const bool isStandard;

  int64_t line = 1;
  int previous = EOF;
  /// The last token or comma of this line was a token.
  bool allowsComma = false;

  /// Whether the next write adds to the file.
  bool isWriting = false;
  /// The file that takes the place of this one if the statement succeeds.
  std::string replacement;
  int64_t committedSize = 0;
};

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_IO_STREAM_H
