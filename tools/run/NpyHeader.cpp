#include "braid/tools/run/NpyHeader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/EndianStream.h"

namespace mlir::braid {

using llvm::createStringError;
namespace endian = llvm::support::endian;

static constexpr StringLiteral kMagic = "\x93NUMPY";
/// NumPy's own limit.
static constexpr size_t kMaxRank = 64;

static bool skip(StringRef &text, StringRef token) {
  text = text.ltrim();
  return text.consume_front(token);
}

static std::optional<StringRef> consumeString(StringRef &text) {
  for (StringRef quote : {"'", "\""}) {
    if (!skip(text, quote) || !text.contains(quote))
      continue;
    StringRef contents;
    std::tie(contents, text) = text.split(quote);
    return contents;
  }
  return std::nullopt;
}

static bool consumeShape(StringRef &text, SmallVectorImpl<int64_t> &shape) {
  shape.clear();
  if (!skip(text, "("))
    return false;
  while (!skip(text, ")")) {
    if (text.consumeInteger(10, shape.emplace_back()) || shape.back() < 0 ||
        shape.size() > kMaxRank)
      return false;
    // Python 2 marked long integers.
    text.consume_front("L");
    if (!skip(text, ",") && !text.starts_with(")"))
      return false;
  }
  return true;
}

static llvm::Error parseType(StringRef descr, NpyHeader &header) {
  StringRef rest = descr;
  header.isBigEndian = rest.starts_with(">");
  rest = rest.ltrim("<>|=");
  if (rest.starts_with("O"))
    return createStringError("it holds pickled Python objects, not numbers");
  if (rest.empty() || !StringRef("biufcV").contains(rest.front()) ||
      rest.drop_front().getAsInteger(10, header.bytes)) {
    std::string shown;
    llvm::raw_string_ostream out(shown);
    llvm::printEscapedString(descr.take_front(32), out);
    return createStringError("it holds elements of type '" + shown +
                             "', not numbers");
  }
  header.kind = rest.front();
  return llvm::Error::success();
}

/// Parses the Python literal of a dictionary.
static llvm::Expected<NpyHeader> parseFields(StringRef text) {
  auto malformed = [] { return createStringError("its header is malformed"); };
  NpyHeader header;
  bool hasOrder = false, hasShape = false;
  if (!skip(text, "{"))
    return malformed();
  while (!skip(text, "}")) {
    std::optional<StringRef> key = consumeString(text);
    if (!key || !skip(text, ":"))
      return malformed();
    bool isRead = false;
    if (*key == "fortran_order") {
      header.isFortranOrder = skip(text, "True");
      isRead = hasOrder = header.isFortranOrder || skip(text, "False");
    } else if (*key == "shape") {
      isRead = hasShape = consumeShape(text, header.shape);
    } else if (*key == "descr") {
      if (skip(text, "["))
        return createStringError("it holds records with fields, not numbers");
      std::optional<StringRef> descr = consumeString(text);
      isRead = descr.has_value();
      if (llvm::Error error =
              descr ? parseType(*descr, header) : llvm::Error::success())
        return error;
    }
    if (!isRead || (!skip(text, ",") && !text.starts_with("}")))
      return malformed();
  }
  if (!header.kind || !hasOrder || !hasShape || !text.trim().empty())
    return malformed();
  return header;
}

llvm::Expected<NpyHeader> NpyHeader::consume(StringRef &file) {
  auto truncated = [] {
    return createStringError("it ends within its header");
  };
  if (file.empty())
    return createStringError("it is empty");
  if (file.starts_with("PK"))
    return createStringError(
        "it is an .npz archive; save one array with numpy.save");
  if (file.starts_with("\x80"))
    return createStringError("it is a pickle; save the array with numpy.save");
  if (!kMagic.starts_with(file.take_front(kMagic.size())))
    return createStringError("it is not an .npy file");
  if (!file.consume_front(kMagic) || file.size() < 2)
    return truncated();
  unsigned major = file.bytes_begin()[0], minor = file.bytes_begin()[1];
  if (major < 1 || major > 3 || minor != 0)
    return createStringError(
        "it has version %u.%u of the format; 1.0, 2.0 and 3.0 are known", major,
        minor);

  size_t start = major == 1 ? 4 : 6;
  if (file.size() < start)
    return truncated();
  size_t length = major == 1 ? endian::read16le(file.data() + 2)
                             : endian::read32le(file.data() + 2);
  if (file.size() - start < length)
    return truncated();
  StringRef text = file.substr(start, length);
  file = file.drop_front(start + length);
  return parseFields(text);
}

std::string NpyHeader::getTypeName() const {
  if (kind == 'b')
    return "bool";
  StringRef name = kind == 'i'   ? "int"
                   : kind == 'u' ? "uint"
                   : kind == 'f' ? "float"
                   : kind == 'c' ? "complex"
                                 : "void";
  return (name + Twine(8 * bytes)).str();
}

std::string NpyHeader::getShapeText() const {
  return "(" +
         llvm::join(
             llvm::map_range(shape,
                             [](int64_t size) { return std::to_string(size); }),
             ", ") +
         (shape.size() == 1 ? ",)" : ")");
}

void NpyHeader::write(raw_ostream &out) const {
  char order = bytes == 1 || kind == 'V' ? '|' : '<';
  std::string text =
      ("{'descr': '" + Twine(order) + Twine(kind) + Twine(bytes) +
       "', 'fortran_order': False, 'shape': " + getShapeText() + ", }")
          .str();
  // The data starts at a multiple of 64, after the version, the length and a
  // newline.
  size_t fixed = kMagic.size() + 5;
  text.resize(llvm::alignTo(text.size() + fixed, 64) - fixed, ' ');
  out << kMagic << '\1' << '\0';
  endian::write<uint16_t>(out, text.size() + 1, llvm::endianness::little);
  out << text << '\n';
}

} // namespace mlir::braid
