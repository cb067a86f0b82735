#include "Numbers.h"
#include "Stream.h"
#include "braid/runtime/Runtime.h"
#include "braid/runtime/io/IO.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

using namespace mlir::braid::runtime;

namespace {

class Statement {
public:
  Statement(Stream &stream, bool isWrite, int32_t flags, const char *sourceFile,
            int32_t sourceLine);

  bool read(NumberType type, uint64_t &bits);
  bool write(NumberType type, uint64_t bits);
  void endLine();
  int32_t end();

  int32_t status = BraidIoSuccess;

private:
  bool fail(BraidIoStatus kind, const std::string &problem);
  bool failAtLine(const std::string &problem);
  bool failFromSystem(const char *action);
  bool sendText();

  Stream &stream;
  std::unique_lock<std::mutex> lock;
  bool isWrite;
  int32_t flags;
  const char *sourceFile;
  int32_t sourceLine;

  /// The token being read, or the output not yet sent.
  std::string text;
  std::string message;
  int64_t numValues = 0;
  bool isLineEmpty = true;
};

} // namespace

/// Input is anyone's text, so it reaches a terminal short and escaped.
static std::string quote(const std::string &token) {
  constexpr size_t maxShown = 40;
  std::string quoted = "'";
  for (unsigned char c : token.substr(0, maxShown)) {
    char shown[5];
    std::snprintf(shown, sizeof(shown), c < ' ' || c > '~' ? "\\x%02X" : "%c",
                  c);
    quoted += shown;
  }
  return quoted + (token.size() > maxShown ? "...'" : "'");
}

Statement::Statement(Stream &stream, bool isWrite, int32_t flags,
                     const char *sourceFile, int32_t sourceLine)
    : stream(stream), lock(stream.mutex), isWrite(isWrite), flags(flags),
      sourceFile(sourceFile), sourceLine(sourceLine) {
  bool rewind = flags & BraidIoRewind;
  if (!(isWrite ? stream.beginWrite(rewind) : stream.beginRead(rewind)))
    failFromSystem("open");
}

bool Statement::fail(BraidIoStatus kind, const std::string &problem) {
  status = kind;
  if (*sourceFile)
    message = sourceFile + (":" + std::to_string(sourceLine)) + ": ";
  message += isWrite ? "error: braid.write: " : "error: braid.read: ";
  message += problem;
  return false;
}

bool Statement::failAtLine(const std::string &problem) {
  return fail(BraidIoError, stream.name + ", line " +
                                std::to_string(stream.getLine()) + ": " +
                                problem);
}

bool Statement::failFromSystem(const char *action) {
  std::string cause = std::generic_category().message(errno);
  return fail(BraidIoError, std::string("cannot ") + action + " " +
                                stream.name + ": " + cause);
}

bool Statement::read(NumberType type, uint64_t &bits) {
  if (status != BraidIoSuccess)
    return false;
  switch (stream.readToken(text)) {
  case Stream::Token::Found:
    break;
  case Stream::Token::EndOfFile:
    return fail(BraidIoEndOfFile,
                stream.name + " ends at line " +
                    std::to_string(stream.getLine()) + ", before value " +
                    std::to_string(numValues + 1) + " of this read");
  case Stream::Token::MissingBeforeComma:
    return failAtLine("a value is missing before a comma");
  case Stream::Token::MissingAfterComma:
    return failAtLine("a value is missing after a comma");
  case Stream::Token::MissingBesideTab:
    return failAtLine("a value is missing before or after a tab");
  case Stream::Token::Utf16:
    return failAtLine("the text starts with the byte order mark of UTF-16; "
                      "save it as UTF-8");
  case Stream::Token::TooLong:
    return failAtLine(quote(text) + " is too long to be a number");
  case Stream::Token::Unreadable:
    return failFromSystem("read");
  }

  Parsed parsed = parseNumber(text, type, bits);
  if (parsed == Parsed::OutOfRange)
    return failAtLine(quote(text) + " is out of range for " + type.getName());
  if (parsed == Parsed::Malformed)
    return failAtLine(quote(text) + " is not " +
                      (type.isFloat() ? "a number" : "an integer"));
  ++numValues;
  return true;
}

bool Statement::sendText() {
  bool isSent = stream.write(text) || failFromSystem("write");
  text.clear();
  return isSent;
}

bool Statement::write(NumberType type, uint64_t bits) {
  constexpr size_t chunkSize = 1 << 16;
  if (status != BraidIoSuccess)
    return false;
  if (!isLineEmpty)
    text += ' ';
  formatNumber(bits, type, text);
  isLineEmpty = false;
  ++numValues;
  return text.size() < chunkSize || sendText();
}

void Statement::endLine() {
  if (!isLineEmpty)
    text += '\n';
  isLineEmpty = true;
}

int32_t Statement::end() {
  if (isWrite && status == BraidIoSuccess) {
    if (!isLineEmpty || numValues == 0)
      text += '\n';
    if (sendText() && !stream.commitWrite(flags & BraidIoHasStatus))
      failFromSystem("write");
  }
  if (status == BraidIoSuccess)
    return status;

  if (isWrite)
    stream.abandonWrite();
  if (!(flags & BraidIoHasStatus))
    braidExitOnError(message.c_str());
  if (flags & BraidIoReport) {
    std::fflush(stdout);
    std::fprintf(stderr, "%s\n", message.c_str());
  }
  return status;
}

namespace {
/// The shape of an array of rank 1 or more.
struct Layout {
  int64_t rank;
  const int64_t *sizes, *strides;

  /// Calls `visit(offset, size, stride)` for each row, until it returns false.
  template <typename Visit>
  bool forEachRow(Visit visit, int64_t dim = 0, int64_t offset = 0) const {
    if (dim == rank - 1)
      return visit(offset, sizes[dim], strides[dim]);
    for (int64_t i = 0; i < sizes[dim]; ++i)
      if (!forEachRow(visit, dim + 1, offset + i * strides[dim]))
        return false;
    return true;
  }
};
} // namespace

template <typename Visit>
static void forEachRow(int64_t rank, const int64_t *layout, Visit visit) {
  if (rank == 0)
    visit(0, 1, 1);
  else if (std::count(layout, layout + rank, 0) == 0)
    Layout{rank, layout, layout + rank}.forEachRow(visit);
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "an element is copied to and from the start of a word");

void *braidIoBeginRead(const char *path, int32_t flags, const char *file,
                       int32_t line) {
  Stream &stream = path ? Stream::getNamed(path) : Stream::getStandard(stdin);
  return new Statement(stream, /*isWrite=*/false, flags, file, line);
}

void *braidIoBeginWrite(const char *path, int32_t flags, const char *file,
                        int32_t line) {
  std::FILE *standard = flags & BraidIoStandardError ? stderr : stdout;
  Stream &stream =
      path ? Stream::getNamed(path) : Stream::getStandard(standard);
  return new Statement(stream, /*isWrite=*/true, flags, file, line);
}

int32_t braidIoReadScalar(void *statement, BraidIoKind kind, int32_t width,
                          uint64_t *bits) {
  auto &self = *static_cast<Statement *>(statement);
  self.read({kind, width}, *bits);
  return self.status;
}

int32_t braidIoWriteScalar(void *statement, BraidIoKind kind, int32_t width,
                           uint64_t bits) {
  auto &self = *static_cast<Statement *>(statement);
  self.write({kind, width}, bits);
  return self.status;
}

int32_t braidIoReadArray(void *statement, BraidIoKind kind, int32_t width,
                         void *first, int64_t rank, const int64_t *layout) {
  auto &self = *static_cast<Statement *>(statement);
  NumberType type{kind, width};
  int bytes = type.getBytes();
  forEachRow(rank, layout, [&](int64_t offset, int64_t size, int64_t stride) {
    for (int64_t i = 0; i < size; ++i) {
      uint64_t bits = 0;
      if (!self.read(type, bits))
        return false;
      std::memcpy(static_cast<char *>(first) + (offset + i * stride) * bytes,
                  &bits, bytes);
    }
    return true;
  });
  return self.status;
}

int32_t braidIoWriteArray(void *statement, BraidIoKind kind, int32_t width,
                          const void *first, int64_t rank,
                          const int64_t *layout) {
  auto &self = *static_cast<Statement *>(statement);
  NumberType type{kind, width};
  int bytes = type.getBytes();
  forEachRow(rank, layout, [&](int64_t offset, int64_t size, int64_t stride) {
    if (rank > 1)
      self.endLine();
    for (int64_t i = 0; i < size; ++i) {
      uint64_t bits = 0;
      std::memcpy(&bits,
                  static_cast<const char *>(first) +
                      (offset + i * stride) * bytes,
                  bytes);
      if (!self.write(type, bits))
        return false;
    }
    if (rank > 1)
      self.endLine();
    return true;
  });
  return self.status;
}

int32_t braidIoEnd(void *statement) {
  return std::unique_ptr<Statement>(static_cast<Statement *>(statement))->end();
}
