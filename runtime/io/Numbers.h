#ifndef BRAID_RUNTIME_IO_NUMBERS_H
#define BRAID_RUNTIME_IO_NUMBERS_H

#include "braid/runtime/io/IO.h"

#include <string>
#include <string_view>

namespace mlir::braid::runtime {

struct NumberType {
  BraidIoKind kind;
  int width;

  bool isFloat() const { return kind == BraidIoFloat || kind == BraidIoBFloat; }
  int getBytes() const { return (width + 7) / 8; }
  std::string getName() const;
};

enum class Parsed { Number, Malformed, OutOfRange };

/// Sets `bits` only if all of `token` is a number that `type` can hold.
Parsed parseNumber(std::string_view token, NumberType type, uint64_t &bits);

/// Appends text that parses to the low `type.width` bits of `bits`.
void formatNumber(uint64_t bits, NumberType type, std::string &text);

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_IO_NUMBERS_H
