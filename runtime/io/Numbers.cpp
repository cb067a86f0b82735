#include "Numbers.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <strings.h>

namespace mlir::braid::runtime {

static uint64_t lowBits(int count) {
  return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

template <typename To, typename From>
static To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(to));
  return to;
}

template <typename T, typename... Options>
static Parsed parseAll(std::string_view text, T &value, Options... options) {
  const char *begin = text.data(), *end = begin + text.size();
  auto [stop, error] = std::from_chars(begin, end, value, options...);
  if (stop != end || error == std::errc::invalid_argument)
    return Parsed::Malformed;
  return error == std::errc() ? Parsed::Number : Parsed::OutOfRange;
}

template <typename T, typename... Options>
static void append(std::string &text, T value, Options... options) {
  char digits[32];
  text.append(digits,
              std::to_chars(digits, std::end(digits), value, options...).ptr);
}

std::string NumberType::getName() const {
  static const char *const prefixes[] = {"i", "ui", "f", "bf"};
  return (width == 1 ? "i" : prefixes[kind]) + std::to_string(width);
}

namespace {
/// The fields of a float, less its sign. Working on bits keeps each NaN intact.
struct FloatFormat {
  explicit FloatFormat(NumberType type)
      : fractionBits(type.kind == BraidIoBFloat ? 7
                     : type.width == 16         ? 10
                     : type.width == 32         ? 23
                                                : 52),
        minExponent(2 - (1 << (type.width - fractionBits - 2))),
        infinity(lowBits(type.width - 1) & ~lowBits(fractionBits)),
        quietBit(uint64_t{1} << (fractionBits - 1)) {}

  /// For the 16-bit formats, which C++ lacks. Overflow gives `infinity` or
  /// more.
  uint64_t encode(double value) const {
    if (std::isinf(value))
      return infinity;
    int exponent = std::max(std::ilogb(value), minExponent);
    auto significand = static_cast<uint64_t>(
        std::nearbyint(std::ldexp(value, fractionBits - exponent)));
    return (static_cast<uint64_t>(exponent - minExponent) << fractionBits) +
           significand;
  }

  float decode(uint64_t bits) const {
    int steps = std::max(static_cast<int>(bits >> fractionBits) - 1, 0);
    uint64_t significand =
        bits - (static_cast<uint64_t>(steps) << fractionBits);
    return std::ldexp(static_cast<float>(significand),
                      minExponent + steps - fractionBits);
  }

  int fractionBits, minExponent;
  uint64_t infinity, quietBit;
};
} // namespace

/// `rest` follows "nan": nothing, or the fraction, as in "(0x1f)".
static Parsed parseNaN(std::string_view rest, FloatFormat format,
                       uint64_t &bits) {
  uint64_t fraction = format.quietBit;
  if (!rest.empty()) {
    if (rest.substr(0, 3) != "(0x" || rest.back() != ')')
      return Parsed::Malformed;
    Parsed parsed = parseAll(rest.substr(3, rest.size() - 4), fraction, 16);
    if (parsed != Parsed::Number)
      return parsed;
    if (fraction == 0 || fraction > lowBits(format.fractionBits))
      return Parsed::OutOfRange;
  }
  bits = format.infinity | fraction;
  return Parsed::Number;
}

/// Fortran leaves out the letter of an exponent that has three digits, as in
/// 0.1000+102. Nothing looser counts: 1-2 is more likely a range or a date.
static bool hasBareExponent(std::string_view text) {
  if (text.size() <= 4)
    return false;
  size_t sign = text.size() - 4;
  return (text[sign] == '+' || text[sign] == '-') && text[sign + 1] != '0' &&
         text.find_first_not_of("0123456789.") == sign && text.find('.') < sign;
}

static Parsed parseMagnitude(std::string_view text, NumberType type,
                             uint64_t &bits) {
  FloatFormat format(type);
  if (text.size() >= 3 && strncasecmp(text.data(), "nan", 3) == 0)
    return parseNaN(text.substr(3), format, bits);

  // Fortran writes the exponent of a double with a D.
  std::string respelled;
  const auto *letter = std::find_if(
      text.begin(), text.end(), [](char c) { return c == 'd' || c == 'D'; });
  if (letter != text.end()) {
    respelled = text;
    respelled[letter - text.begin()] = 'e';
    text = respelled;
  } else if (hasBareExponent(text)) {
    respelled = text;
    text = respelled.insert(text.size() - 4, "e");
  }

  if (type.width == 32) {
    float value = 0;
    Parsed parsed = parseAll(text, value);
    bits = bitCast<uint32_t>(value);
    return parsed;
  }
  double value = 0;
  Parsed parsed = parseAll(text, value);
  bits = type.width == 64 ? bitCast<uint64_t>(value) : format.encode(value);
  bool isLost = std::isfinite(value) && value != 0 &&
                (bits == 0 || bits >= format.infinity);
  return parsed == Parsed::Number && isLost ? Parsed::OutOfRange : parsed;
}

Parsed parseNumber(std::string_view token, NumberType type, uint64_t &bits) {
  auto startsWithSign = [&] {
    return !token.empty() && (token[0] == '-' || token[0] == '+');
  };
  bool isNegative = startsWithSign() && token[0] == '-';
  token.remove_prefix(startsWithSign());
  if (startsWithSign())
    return Parsed::Malformed;

  uint64_t magnitude = 0;
  Parsed parsed = type.isFloat() ? parseMagnitude(token, type, magnitude)
                                 : parseAll(token, magnitude);
  if (parsed != Parsed::Number)
    return parsed;
  if (type.isFloat()) {
    bits = magnitude | uint64_t{isNegative} << (type.width - 1);
    return parsed;
  }

  uint64_t limit = type.kind == BraidIoSigned
                       ? lowBits(type.width - 1) + isNegative
                       : lowBits(isNegative ? 0 : type.width);
  if (magnitude > limit)
    return Parsed::OutOfRange;
  bits = (isNegative ? -magnitude : magnitude) & lowBits(type.width);
  return parsed;
}

void formatNumber(uint64_t bits, NumberType type, std::string &text) {
  bool isNegative =
      type.kind != BraidIoUnsigned && (bits >> (type.width - 1) & 1);
  if (isNegative)
    text += '-';
  if (!type.isFloat())
    return append(text, (isNegative ? -bits : bits) & lowBits(type.width));

  FloatFormat format(type);
  bits &= lowBits(type.width - 1);
  if (bits == format.infinity) {
    text += "inf";
  } else if (bits == (format.infinity | format.quietBit)) {
    text += "nan";
  } else if (bits > format.infinity) {
    text += "nan(0x";
    append(text, bits - format.infinity, 16);
    text += ')';
  } else if (type.width == 64) {
    append(text, bitCast<double>(bits));
  } else {
    append(text, type.width == 32 ? bitCast<float>(static_cast<uint32_t>(bits))
                                  : format.decode(bits));
  }
}

} // namespace mlir::braid::runtime
