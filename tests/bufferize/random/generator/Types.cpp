#include "Types.h"

#include <numeric>

namespace mlir::braid::test::generator {

Type Type::get(const Integers &sizes, const string &element) {
  Type type{{}, element};
  for (int64_t size : sizes)
    type.dims.push_back({size});
  return type;
}

Integers Type::sizes() const {
  Integers sizes;
  for (Dim dim : dims)
    sizes.push_back(dim.size);
  return sizes;
}

int64_t Type::count() const {
  int64_t count = 1;
  for (Dim dim : dims)
    count *= dim.size;
  return count;
}

bool Type::isStatic() const {
  return llvm::all_of(dims, [](Dim dim) { return dim.isStatic(); });
}

bool Type::isExact() const {
  return llvm::none_of(dims, [](Dim dim) { return dim.kind == Dim::Varying; });
}

Type Type::select(const Integers &positions) const {
  Type type{{}, element};
  for (int64_t position : positions)
    type.dims.push_back(dims[position]);
  return type;
}

string Type::shape() const {
  if (form == Unranked)
    return "*x" + element;
  string text;
  for (Dim dim : dims)
    text += (dim.isStatic() ? std::to_string(dim.size) : "?") + "x";
  return text + (form == Unsigned ? "u" : "") + element;
}

Types typesOf(const Tensors &tensors) {
  Types types;
  for (const Tensor &tensor : tensors)
    types.push_back(tensor.type);
  return types;
}

string bindings(const Tensors &arguments, const Tensors &inits) {
  Strings pairs;
  for (auto [argument, init] : llvm::zip_equal(arguments, inits))
    pairs.push_back(argument.name + " = " + init.name);
  return llvm::join(pairs, ", ");
}

Integers iota(unsigned count) {
  Integers integers(count);
  std::iota(integers.begin(), integers.end(), 0);
  return integers;
}

static Strings nameDims(const Integers &positions) {
  Strings names;
  for (int64_t position : positions)
    names.push_back(format("d{0}", position));
  return names;
}

string affineMap(unsigned rank, const Strings &results) {
  return format("affine_map<({0}) -> ({1})>", nameDims(iota(rank)), results);
}

string affineMap(unsigned rank, const Integers &positions) {
  return affineMap(rank, nameDims(positions));
}

static string spell(const string &name, const string &type,
                    llvm::StringRef style) {
  return style == "t" ? type : style == "d" ? name + ": " + type : name;
}

void print(llvm::raw_ostream &os, const Type &type, llvm::StringRef) {
  os << type.str();
}

void print(llvm::raw_ostream &os, const Tensor &tensor, llvm::StringRef style) {
  os << spell(tensor.name, tensor.type.str(), style);
}

void print(llvm::raw_ostream &os, const Buffer &buffer, llvm::StringRef style) {
  os << spell(buffer.name, buffer.typeStr(), style);
}

void print(llvm::raw_ostream &os, const Slice &slice, llvm::StringRef) {
  os << format("[{0}] [{1}] [{2}]", slice.offsets, slice.sizes, slice.strides);
}

} // namespace mlir::braid::test::generator
