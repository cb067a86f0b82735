#include "Stream.h"

#include "braid/runtime/io/Links.h"

#include <atomic>
#include <cerrno>
#include <map>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

using namespace mlir::braid::runtime;

Stream &Stream::getNamed(const char *path) {
  static std::mutex tableMutex;
  static auto &table = *new std::map<std::string_view, Stream *>;
  std::lock_guard lock(tableMutex);
  if (auto found = table.find(path); found != table.end())
    return *found->second;
  auto *stream = new Stream(path, nullptr);
  table[stream->name] = stream;
  return *stream;
}

Stream &Stream::getStandard(std::FILE *file) {
  static Stream &input = *new Stream("standard input", stdin);
  static Stream &output = *new Stream("standard output", stdout);
  static Stream &error = *new Stream("standard error", stderr);
  return file == stdin ? input : file == stdout ? output : error;
}

void Stream::close() {
  if (file)
    std::fclose(file);
  file = nullptr;
  line = 1;
  previous = EOF;
  row = {};
}

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

bool Stream::beginRead(bool rewind) {
  if (!isStandard && (!file || isWriting || rewind)) {
    close();
    isWriting = false;
    file = std::fopen(name.c_str(), "re");
  }
  if (file)
    std::clearerr(file);
  return file;
}

static bool isLineEnd(int c) { return c == '\n' || c == '\r'; }

static bool isSeparator(int c) {
  return c == ' ' || c == '\t' || c == ',' || isLineEnd(c);
}

/// A line is counted when its first character is read.
int Stream::next() {
  int c = getc_unlocked(file);
  if (c == EOF)
    return c;
  if (previous == '\n' || (previous == '\r' && c != '\n'))
    ++line;
  return previous = c;
}

/// Takes a separator or EOF. Returns `Found` unless it ends an empty cell, to
/// skip which would shift all the values after it.
Stream::Token Stream::passSeparator(int c) {
  if (c == '\t') {
    ++row.numTabs;
  } else if (c == ',') {
    if (!row.hasValue || std::exchange(row.hasComma, true))
      return Token::MissingBeforeComma;
  } else if (c != ' ') {
    Row ended = std::exchange(row, {});
    if (ended.hasComma)
      return Token::MissingAfterComma;
    if (ended.numTabs > 0 && !ended.ignoresTabs)
      return Token::MissingBesideTab;
  }
  return Token::Found;
}

Stream::Token Stream::readToken(std::string &token) {
  token.clear();
  bool isAtStart = previous == EOF;
  int c = next();
  for (; c == EOF || isSeparator(c); c = next()) {
    if (c == EOF && std::ferror(file))
      return Token::Unreadable;
    if (Token problem = passSeparator(c); problem != Token::Found)
      return problem;
    if (c == EOF)
      return Token::EndOfFile;
    isAtStart = false;
  }

  row.ignoresTabs |= row.hasComma || (row.hasValue && row.numTabs == 0);
  if (!row.ignoresTabs && row.numTabs > (row.hasValue ? 1 : 0)) {
    row.numTabs = row.hasValue;
    std::ungetc(c, file);
    return Token::MissingBesideTab;
  }
  row = {/*hasValue=*/true, row.ignoresTabs};

  for (; c != EOF && !isSeparator(c); c = next()) {
    if (token.size() == maxTokenLength)
      return Token::TooLong;
    token += static_cast<char>(c);
    if (!isAtStart)
      continue;
    if (token == "\xFF\xFE" || token == "\xFE\xFF")
      return Token::Utf16;
    if (token == "\xEF\xBB\xBF") {
      row = {};
      return readToken(token);
    }
  }
  if (c == EOF && std::ferror(file))
    return Token::Unreadable;
  passSeparator(c);
  return Token::Found;
}

//===----------------------------------------------------------------------===//
// Writing
//===----------------------------------------------------------------------===//

bool Stream::openReplacement() {
  std::optional<std::string> target = findReplaceable(name);
  struct stat old;
  bool exists = stat(name.c_str(), &old) == 0;
  // A device, pipe or hard link must stay what it is.
  if (!target || (exists && old.st_nlink > 1))
    return (file = std::fopen(name.c_str(), "we"));
  if (exists && access(name.c_str(), W_OK) != 0)
    return false;

  static std::atomic<unsigned> count;
  replaced = *target;
  std::string path = replaced.substr(0, replaced.rfind('/') + 1) + ".braid-" +
                     std::to_string(getpid()) + "-" + std::to_string(count++);
  file = std::fopen(path.c_str(), "wxe");
  if (!file)
    return false;
  replacement = path;
  return !exists || fchmod(fileno(file), old.st_mode) == 0;
}

bool Stream::beginWrite(bool rewind) {
  if (isStandard)
    return true;
  if (rewind || !isWriting) {
    close();
    isWriting = false;
    committedSize = 0;
    if (!openReplacement())
      return false;
  } else if (!file && !(file = std::fopen(name.c_str(), "ae"))) {
    return false;
  }
  return true;
}

bool Stream::write(const std::string &text) {
  return std::fwrite(text.data(), 1, text.size(), file) == text.size();
}

bool Stream::commitWrite(bool mustFlush) {
  if ((mustFlush || !isStandard) && std::fflush(file) != 0)
    return false;
  if (isStandard)
    return true;
  if (!replacement.empty() &&
      std::rename(replacement.c_str(), replaced.c_str()) != 0)
    return false;
  replacement.clear();
  committedSize = ftello(file);
  isWriting = true;
  return true;
}

void Stream::abandonWrite() {
  if (isStandard || !file)
    return;
  close();
  // The statement's own error is the one to report.
  [[maybe_unused]] int ignored = replacement.empty()
                                     ? truncate(name.c_str(), committedSize)
                                     : std::remove(replacement.c_str());
  replacement.clear();
}
