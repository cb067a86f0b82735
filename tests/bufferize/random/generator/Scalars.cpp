// The writer's indices and scalars, and the hash that a program prints.

#include "Writer.h"

using namespace mlir::braid::test::generator;

string Writer::constant(int64_t n) {
  return hoist(format("%c{0}", n), format("arith.constant {0} : index", n));
}

string Writer::opaque(int64_t n) {
  global("@zero", "memref.global @zero : memref<index> = dense<0>");
  hoist("%cell", "memref.get_global @zero : memref<index>");
  const char *load = "memref.load %cell[] : memref<index>";
  // A load here is not known to equal another, nor to be the same each time.
  if (oneIn(8))
    return value("arith.addi {0}, {1} : index", define(load), constant(n));
  string zero = hoist("%d0", load);
  return n ? hoist(format("%d{0}", n),
                   format("arith.addi {0}, {1} : index", zero, constant(n)))
           : zero;
}

string Writer::operand(int64_t n) {
  return roll(100) < opaquePercent ? opaque(n) : constant(n);
}

string Writer::mixed(int64_t n) { return size(dim(n)); }

string Writer::size(Dim dim) {
  if (dim.kind == Dim::Varying)
    return value("arith.addi {0}, {1} : index", below(3), constant(dim.size));
  return dim.isStatic() ? std::to_string(dim.size) : operand(dim.size);
}

string Writer::sizeOf(const Tensor &t, unsigned dim) {
  Dim known = t.type.dims[dim];
  if (known.isStatic() && !oneIn(8))
    return constant(known.size);
  if (known.kind == Dim::Dynamic && oneIn(3))
    return operand(known.size);
  return value("tensor.dim {0}, {1} : {0:t}", t, constant(dim));
}

Strings Writer::dynamicSizes(const Type &type) {
  Strings sizes;
  for (Dim dim : type.dims)
    if (!dim.isStatic())
      sizes.push_back(size(dim));
  return sizes;
}

Strings Writer::dynamicSizes(const Tensor &t) {
  Strings sizes;
  for (auto [position, dim] : llvm::enumerate(t.type.dims))
    if (!dim.isStatic())
      sizes.push_back(sizeOf(t, position));
  return sizes;
}

string Writer::below(const string &limit) {
  string wide = narrow(scope.number, "index");
  if (!oneIn(3))
    wide = value("arith.shrui {0}, {1} : index", wide, constant(between(1, 4)));
  return value("arith.remui {0}, {1} : index", wide, limit);
}

Strings Writer::indices(const Type &type) {
  Strings indices;
  for (Dim dim : type.dims)
    indices.push_back(dim.size > 1 && oneIn(2 * type.rank())
                          ? below(dim.size)
                          : operand(roll(dim.size)));
  return indices;
}

string Writer::condition() {
  if (oneIn(12))
    return value("arith.constant {0}", oneIn(2));
  return value("arith.cmpi eq, {0}, {1} : index",
               oneIn(3) ? opaque(roll(2)) : below(2), constant(0));
}

static string spell(unsigned n, const string &element) {
  if (element == "i1")
    return n % 2 ? "true" : "false";
  return std::to_string(n) + (element == "f32" ? ".0" : "");
}

string Writer::scalar(const string &element) {
  if (oneIn(2))
    return narrow(scope.number, element);
  string literal = spell(roll(3), element);
  return hoist(format("%{0}_{1}", element, literal),
               element == "i1"
                   ? "arith.constant " + literal
                   : format("arith.constant {0} : {1}", literal, element));
}

string Writer::dense(const Type &type, bool isSplat) {
  if (!type.count())
    return "dense<>";
  if (isSplat)
    return "dense<" + spell(roll(3), type.element) + ">";
  Strings items(type.count());
  for (string &item : items)
    item = spell(roll(31), type.element);
  for (Dim dim : llvm::reverse(type.dims)) {
    Strings rows;
    for (auto row = items.begin(); row != items.end(); row += dim.size)
      rows.push_back("[" + llvm::join(row, row + dim.size, ", ") + "]");
    items = rows;
  }
  return "dense<" + items[0] + ">";
}

static const char *getWidening(const string &element) {
  return element == "index" ? "index_cast"
         : element == "f32" ? "fptosi"
                            : "extui";
}

string Writer::widen(const string &scalar, const string &element) {
  if (element == "i64")
    return scalar;
  return value("arith.{0} {1} : {2} to i64", getWidening(element), scalar,
               element);
}

string Writer::narrow(const string &wide, const string &element) {
  if (element == "i64")
    return wide;
  if (element == "index")
    return value("arith.index_cast {0} : i64 to index", wide);
  if (element == "i32")
    return value("arith.trunci {0} : i64 to i32", wide);
  // The remainder depends on every bit.
  string small = value("arith.remui {0}, {1} : i64", wide,
                       hoist("%prime", "arith.constant 29 : i64"));
  return value("arith.{0} {1} : i64 to {2}",
               element == "f32" ? "sitofp" : "trunci", small, element);
}

string Writer::mix(const string &a, const string &b) {
  string factor = hoist("%k", "arith.constant 1000003 : i64");
  return value("arith.addi {0}, {1} : i64",
               value("arith.muli {0}, {1} : i64", a, factor), b);
}

string Writer::mixIndices(const string &wide, const Strings &indices) {
  if (indices.empty())
    return wide;
  string sum = "d0";
  for (size_t i = 1; i < indices.size(); ++i)
    sum = format("({0}) * 13 + d{1}", sum, i);
  string linear = indices.size() == 1
                      ? indices[0]
                      : value("affine.apply {0}({1})",
                              affineMap(indices.size(), Strings{sum}), indices);
  return value("arith.addi {0}, {1} : i64", wide, widen(linear, "index"));
}

void Writer::observe(const string &scalar, const string &element) {
  scope.number = mix(scope.number, widen(scalar, element));
  hasUnprinted = true;
}

void Writer::hash(const string &name, const Type &type, const string &typeStr,
                  bool isBuffer) {
  Strings ends, indices, results;
  for (auto [position, dim] : llvm::enumerate(type.dims)) {
    ends.push_back(dim.isStatic() ? constant(dim.size)
                                  : value("{0}.dim {1}, {2} : {3}",
                                          isBuffer ? "memref" : "tensor", name,
                                          constant(position), typeStr));
  }
  // With one dynamic size, the number of elements shows it.
  if (llvm::count_if(type.dims, [](Dim dim) { return !dim.isStatic(); }) > 1 ||
      !type.count())
    scope.number = mixIndices(scope.number, ends);
  string sum = scope.number;
  for (auto [dim, end] : llvm::zip_equal(type.dims, ends)) {
    if (dim == Dim{1}) {
      indices.push_back(constant(0));
      continue;
    }
    indices.push_back(fresh());
    string carried = fresh();
    results.push_back(value(
        "scf.for {0} = {1} to {2} step {3} iter_args({4} = {5}) -> i64 {{",
        indices.back(), constant(0), end, constant(1), carried, sum));
    sum = carried;
  }
  string item =
      value("{0} {1}[{2}] : {3}", isBuffer ? "memref.load" : "tensor.extract",
            name, indices, typeStr);
  sum = mix(sum, widen(item, type.element));
  for (const string &result : llvm::reverse(results)) {
    emit("scf.yield {0} : i64\n}", sum);
    sum = result;
  }
  scope.number = sum;
  hasUnprinted = true;
}

void Writer::observe(const Tensor &t) {
  llvm::erase_if(unused, [&](const Tensor &u) { return u.name == t.name; });
  Tensor plain = cast(t, t.type.withForm(Type::Plain));
  hash(plain.name, plain.type, plain.type.str(), /*isBuffer=*/false);
}

void Writer::observe(const Buffer &buffer) {
  hash(buffer.name, buffer.type, buffer.typeStr(), /*isBuffer=*/true);
}

void Writer::observeVector(const string &vector, const Type &type) {
  Type flat = Type::get({type.count()}, type.element);
  string items = vector, wide = flat.withElement("i64").vector();
  if (type.rank() != 1)
    items = value("vector.shape_cast {0} : {1} to {2}", items, type.vector(),
                  flat.vector());
  if (type.element != "i64")
    items = value("arith.{0} {1} : {2} to {3}", getWidening(type.element),
                  items, flat.vector(), wide);
  Integers weights(type.count());
  for (int64_t &weight : weights)
    weight = 2 * roll(500) + 1;
  items =
      value("arith.muli {0}, {1} : {2}", items,
            value("arith.constant dense<[{0}]> : {1}", weights, wide), wide);
  observe(value("vector.reduction <add>, {0} : {1} into i64", items, wide),
          "i64");
}
