#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_WRITER_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_WRITER_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <random>
#include <vector>

namespace mlir::braid::test {
using std::string;

inline const string pair = "tensor<2xi64>", quad = "tensor<4xi64>",
                    octet = "tensor<8xi64>";
/// Always of two elements or more.
inline const string sized = "tensor<?xi64>";

struct Tensor {
  string name, type;
};
using Tensors = std::vector<Tensor>;
using Types = std::vector<string>;

template <typename Range, typename Format>
string list(const Range &items, Format format) {
  std::vector<string> parts;
  for (const auto &item : items)
    parts.push_back(format(item));
  return llvm::join(parts, ", ");
}
inline string names(const Tensors &tensors) {
  return list(tensors, [](const Tensor &t) { return t.name; });
}
inline string types(const Tensors &tensors) {
  return list(tensors, [](const Tensor &t) { return t.type; });
}
inline string declared(const Tensors &tensors) {
  return list(tensors, [](const Tensor &t) { return t.name + ": " + t.type; });
}

/// Keeps the text and the tensors in scope, and writes random ops on them.
class Writer {
protected:
  explicit Writer(unsigned seed)
      : random(seed), keepOneIn(2 + roll(6)), favorite(roll(2) ? quad : sized) {
  }

  unsigned roll(unsigned sides) { return random() % sides; }
  string fresh() { return "%v" + std::to_string(counter++); }

  template <typename... Args>
  void emit(const char *format, const Args &...args) {
    text += llvm::formatv(false, format, args...).str() + "\n";
  }
  template <typename... Args>
  string value(const char *format, const Args &...args) {
    string name = fresh();
    text += name + " = ";
    emit(format, args...);
    return name;
  }

  Tensors declare(const Types &types) {
    Tensors tensors;
    for (const string &type : types)
      tensors.push_back({fresh(), type});
    return tensors;
  }
  void add(const Tensors &tensors) { llvm::append_range(live, tensors); }

  string anyType();
  Types anyTypes();

  /// Mostly a recent value, and mostly for the last time, so that there is much
  /// to do in place.
  Tensor pick(const string &type, bool mayRetire = true);

  Tensors pick(const Types &types);
  string length(const Tensor &t);
  string below(const string &limit);
  string condition();
  string mix(const string &a, const string &b);
  string hash(const Tensor &t);
  Tensor empty(const string &type, const string &size);
  Tensor create(const string &type);

  /// Computes each element from those of `inputs`, and maybe of another tensor.
  Tensor map(const Tensors &inputs, const Tensor &output, bool readsOutput,
             const Tensor *gathered = nullptr);

  void compute();
  void insert();

  /// The offset, size and stride of a pair. `zero` is not a constant.
  string pairPlace(const Tensor &whole, const string &zero);

  Tensor cast(const Tensor &t, const string &type);

  /// Makes a tensor from another, one element in each iteration of a loop.
  Tensor gather(const Tensor &from);

  /// Updates the elements before and after a cut that is not a constant. They
  /// may overlap by one.
  void sides();

  void resize();
  void shift();

  std::mt19937 random;
  unsigned keepOneIn;
  string favorite;

  string text;
  unsigned counter = 0;
  /// An integer that depends on what has been computed.
  string number;
  Tensors live;
};

} // namespace mlir::braid::test

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_WRITER_H
