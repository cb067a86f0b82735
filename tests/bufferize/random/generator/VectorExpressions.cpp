// Trees of vector ops, in which each op meets the producers that it folds with.

#include "VectorValues.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir::braid::test::generator;

namespace {
/// Writes an op of a given type after choosing the types of its operands, and
/// those in the same way.
class Tree {
public:
  Tree(Writer &w, const string &element)
      : w(w), element(element), common(w.narrow(w.scope.number, element)) {}

  /// Writes nothing and returns "" if the op cannot have these sizes.
  using Producer = string (Tree::*)(const Integers &);

  /// Mostly the result of one of the `favored`.
  string make(const Integers &sizes, const std::vector<Producer> &favored);

  string leaf(const Integers &sizes);
  string constant(const Integers &sizes);
  string splat(const Integers &sizes);
  string broadcast(const Integers &sizes);
  string shapeCast(const Integers &sizes);
  string castBroadcast(const Integers &sizes);
  string transpose(const Integers &sizes);
  string bitcast(const Integers &sizes);
  string shuffle(const Integers &sizes);
  string fromElements(const Integers &sizes);
  string extract(const Integers &sizes);
  string extractRow(const Integers &sizes);
  string insert(const Integers &sizes);
  string extractSlice(const Integers &sizes);
  string insertSlice(const Integers &sizes);
  string sliceInsertions(const Integers &sizes);
  string reduce(const Integers &sizes);

private:
  string str(const Integers &sizes) const {
    return Type::get(sizes, element).vector();
  }
  /// The type of what `extract`, `insert` and `reduce` take or give.
  string part(const Integers &sizes) const {
    return sizes.empty() ? element : str(sizes);
  }
  static bool isLarge(const Integers &sizes) {
    return sizes.size() >= maxRank || Type::get(sizes).count() > 16;
  }
  Strings position(const Integers &sizes, size_t count);
  string sliceOf(const string &source, const Integers &whole,
                 const Integers &offsets, const Integers &sizes);

  string insertAt(const string &value, const Integers &sizes,
                  const string &dest, const Integers &whole,
                  const Integers &offsets);

  Writer &w;
  string element;
  /// Splats fold together only if they are of one value.
  string common;
  unsigned depth = 0;
};
} // namespace

string Tree::make(const Integers &sizes, const std::vector<Producer> &favored) {
  if (depth > 1)
    return leaf(sizes);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  static const std::vector<Producer> all = {
      &Tree::broadcast,    &Tree::shapeCast,   &Tree::transpose,
      &Tree::bitcast,      &Tree::shuffle,     &Tree::shuffle,
      &Tree::fromElements, &Tree::extract,     &Tree::insert,
      &Tree::extractSlice, &Tree::insertSlice, &Tree::reduce};
  Producer producer = w.choose(w.oneIn(6) ? all : favored);
  if (element == "i1" && !w.oneIn(4))
    producer = &Tree::leaf;
  // Reductions and extractions give scalars, and no vectors of rank 0.
  if (sizes.empty() &&
      (producer == &Tree::extract || producer == &Tree::reduce))
    return leaf(sizes);
  string result = (this->*producer)(sizes);
  return result.empty() ? leaf(sizes) : result;
}

string Tree::leaf(const Integers &sizes) {
  if (element == "i1")
    return anyMask(w, sizes);
  return w.oneIn(8) ? constant(sizes)
                    : opaqueVector(w, Type::get(sizes, element));
}

string Tree::constant(const Integers &sizes) {
  return constantVector(w, Type::get(sizes, element), w.oneIn(3));
}

string Tree::splat(const Integers &sizes) {
  if (isLarge(sizes) || w.oneIn(6))
    return w.value("vector.broadcast {0} : {1} to {2}",
                   w.oneIn(2) ? common : w.scalar(element), element,
                   str(sizes));
  return w.value("vector.from_elements {0} : {1}",
                 Strings(Type::get(sizes).count(), common), str(sizes));
}

string Tree::broadcast(const Integers &sizes) {
  Integers from(sizes.begin() + w.roll(sizes.size() / 2 + 1), sizes.end());
  for (int64_t &size : from)
    if (w.oneIn(3))
      size = 1;
  return w.value("vector.broadcast {0} : {1} to {2}",
                 make(from, {&Tree::leaf, &Tree::broadcast}), str(from),
                 str(sizes));
}

string Tree::shapeCast(const Integers &sizes) {
  Integers from = sizes;
  if (w.oneIn(element == "i1" ? 1 : 2) && sizes.size() < maxRank) {
    from.insert(
        w.oneIn(2) ? from.end() : from.begin() + w.roll(from.size() + 1), 1);
  } else if (sizes.size() > 1) {
    size_t first = w.roll(sizes.size() - 1);
    if (w.oneIn(2)) {
      std::swap(from[first], from[first + 1]);
    } else {
      from[first] *= from[first + 1];
      from.erase(from.begin() + first + 1);
    }
  }
  return w.value("vector.shape_cast {0} : {1} to {2}",
                 make(from, {&Tree::leaf, &Tree::broadcast, &Tree::broadcast,
                             &Tree::transpose, &Tree::shapeCast}),
                 str(from), str(sizes));
}

/// The source could also be broadcast to `sizes` directly.
string Tree::castBroadcast(const Integers &sizes) {
  if (sizes.size() < 2)
    return "";
  Integers from(sizes.begin() + 1, sizes.end()), between = from;
  if (auto unit = llvm::find(between, 1); unit != between.end())
    *unit = sizes[0];
  else
    between.insert(between.begin(), {sizes[0], 1});
  return w.value("vector.shape_cast {0} : {1} to {2}",
                 w.value("vector.broadcast {0} : {1} to {2}", leaf(from),
                         str(from), str(between)),
                 str(between), str(sizes));
}

string Tree::transpose(const Integers &sizes) {
  if (sizes.size() < 2)
    return "";
  Integers order = w.permutation(sizes.size()), from(sizes.size());
  if (llvm::is_sorted(order) && !w.oneIn(4))
    std::swap(order[0], order[1]);
  for (auto [size, dim] : llvm::zip_equal(sizes, order))
    from[dim] = size;
  return w.value(
      "vector.transpose {0}, [{1}] : {2} to {3}",
      make(from, {&Tree::splat, &Tree::broadcast, &Tree::broadcast,
                  &Tree::transpose, &Tree::shapeCast, &Tree::shapeCast}),
      order, str(from), str(sizes));
}

string Tree::bitcast(const Integers &sizes) {
  if (sizes.empty() || element == "i1" ||
      (element == "i32" && sizes.back() % 2))
    return "";
  Integers from = sizes;
  from.back() = element == "i64" ? sizes.back() * 2 : sizes.back() / 2;
  string to = str(sizes);
  Tree other(w, element == "i64" ? "i32" : "i64");
  other.depth = depth;
  return w.value("vector.bitcast {0} : {1} to {2}",
                 other.make(from, {&Tree::constant, &Tree::bitcast}),
                 other.str(from), to);
}

string Tree::shuffle(const Integers &sizes) {
  if (sizes.empty())
    return "";
  int64_t count = sizes[0], each = w.between(1, count);
  Integers from = sizes, lanes;
  bool interleaves = count % 2 == 0 && w.oneIn(2);
  from[0] = each = interleaves ? count / 2 : each;
  for (int64_t i = 0; i < count; ++i)
    lanes.push_back(interleaves ? i / 2 + i % 2 * each : w.roll(2 * each));
  if (sizes == Integers{1})
    from.clear();
  Producer both = w.choose<Producer>(
      {&Tree::leaf, &Tree::leaf, &Tree::splat, &Tree::splat, &Tree::constant});
  Strings operands{make(from, {both}), make(from, {both})};
  return w.value("vector.shuffle {0} [{1}] : {2}, {2}", operands, lanes,
                 str(from));
}

string Tree::fromElements(const Integers &sizes) {
  int64_t count = Type::get(sizes).count();
  // MLIR 21 lowers no higher rank.
  if (sizes.size() > 1)
    return "";
  Strings items;
  if (w.oneIn(3)) {
    Integers whole{2, count};
    string source = make(whole, {&Tree::leaf});
    unsigned row = w.roll(whole[0]);
    for (int64_t lane : iota(count))
      items.push_back(w.value("vector.extract {0}[{1}, {2}] : {3} from {4}",
                              source, w.oneIn(8) ? w.roll(whole[0]) : row, lane,
                              element, str(whole)));
  } else if (w.oneIn(2) && !sizes.empty()) {
    Strings scalars(count, common);
    scalars.back() = w.scalar(element);
    scalars.front() = w.scalar(element);
    string source =
        w.value("vector.from_elements {0} : {1}", scalars, str(sizes));
    for (int64_t i = 0; i < count; ++i)
      items.push_back(w.fresh());
    w.emit("{0} = vector.to_elements {1} : {2}", items, source, str(sizes));
    if (w.oneIn(2))
      std::swap(items.front(), items.back());
  } else {
    for (int64_t i = 0; i < count; ++i)
      items.push_back(w.scalar(element));
  }
  return w.value("vector.from_elements {0} : {1}", items, str(sizes));
}

/// Only a position in the last dimension may be unknown when it is lowered.
Strings Tree::position(const Integers &sizes, size_t count) {
  Strings at;
  for (size_t dim = 0; dim < count; ++dim) {
    int64_t index = w.roll(sizes[dim]);
    at.push_back(!w.oneIn(3)               ? std::to_string(index)
                 : dim + 1 == sizes.size() ? w.operand(index)
                                           : w.constant(index));
  }
  return at;
}

string Tree::extract(const Integers &sizes) {
  if (isLarge(sizes))
    return "";
  Integers from = sizes;
  do
    from.insert(from.begin(), w.between(1, 3));
  while (!isLarge(from) && w.oneIn(3));
  string source =
      make(from, {&Tree::leaf, &Tree::broadcast, &Tree::broadcast, &Tree::splat,
                  &Tree::shapeCast, &Tree::insert, &Tree::transpose,
                  &Tree::insertSlice, &Tree::extractSlice});
  return w.value("vector.extract {0}[{1}] : {2} from {3}", source,
                 position(from, from.size() - sizes.size()), part(sizes),
                 str(from));
}

string Tree::extractRow(const Integers &sizes) {
  if (sizes.size() != 1)
    return "";
  Strings items(2 * sizes[0]);
  for (string &item : items)
    item = w.scalar(element);
  string rows = str({2, sizes[0]});
  return w.value("vector.extract {0}[{1}] : {2} from {3}",
                 w.value("vector.from_elements {0} : {1}", items, rows),
                 w.roll(2), str(sizes), rows);
}

string Tree::insert(const Integers &sizes) {
  if (sizes.empty())
    return "";
  size_t count = w.oneIn(2) ? 1 : w.between(1, sizes.size());
  Integers inner(sizes.begin() + count, sizes.end());
  Producer both = w.choose<Producer>(
      {&Tree::leaf, &Tree::splat, &Tree::splat, &Tree::constant});
  string value = inner.empty() ? w.scalar(element) : (this->*both)(inner);
  string whole = make(sizes, {both, both, &Tree::insert});
  return w.value("vector.insert {0}, {1}[{2}] : {3} into {4}", value, whole,
                 position(sizes, count), part(inner), str(sizes));
}

string Tree::sliceOf(const string &source, const Integers &whole,
                     const Integers &offsets, const Integers &sizes) {
  return w.value("vector.extract_strided_slice {0} {{offsets = [{1}], sizes = "
                 "[{2}], strides = [{3}]} : {4} to {5}",
                 source, offsets,
                 Integers(sizes.begin(), sizes.begin() + offsets.size()),
                 Integers(offsets.size(), 1), str(whole), str(sizes));
}

string Tree::insertAt(const string &value, const Integers &sizes,
                      const string &dest, const Integers &whole,
                      const Integers &offsets) {
  return w.value("vector.insert_strided_slice {0}, {1} {{offsets = [{2}], "
                 "strides = [{3}]} : {4} into {5}",
                 value, dest, offsets, Integers(sizes.size(), 1), str(sizes),
                 str(whole));
}

string Tree::extractSlice(const Integers &sizes) {
  if (sizes.empty() || Type::get(sizes).count() > 16)
    return "";
  Integers whole = sizes;
  Integers offsets(w.oneIn(3) ? w.between(1, sizes.size()) : sizes.size());
  for (auto [offset, size] : llvm::zip_first(offsets, whole)) {
    int64_t more = size == 1 ? 1 : w.roll(2);
    size += more;
    offset = w.roll(more + 1);
  }
  return sliceOf(make(whole, {&Tree::leaf, &Tree::splat, &Tree::broadcast,
                              &Tree::insertSlice, &Tree::insertSlice}),
                 whole, offsets, sizes);
}

string Tree::insertSlice(const Integers &sizes) {
  if (sizes.empty())
    return "";
  Producer both = w.choose<Producer>(
      {&Tree::leaf, &Tree::leaf, &Tree::splat, &Tree::splat, &Tree::constant});
  string whole = make(sizes, {both});
  for (unsigned count = w.between(1, 3); count; --count) {
    Integers offsets, inner;
    size_t dropped = w.oneIn(5) ? w.roll(sizes.size()) : 0;
    for (auto [dim, size] : llvm::enumerate(sizes)) {
      int64_t length = dim < dropped ? 1 : w.between((size + 1) / 2, size);
      offsets.push_back(w.roll(size - length + 1));
      if (dim >= dropped)
        inner.push_back(length);
    }
    string value = !dropped && w.oneIn(4)
                       ? sliceOf(whole, sizes, offsets, inner)
                       : (this->*both)(inner);
    whole = insertAt(value, inner, whole, sizes, offsets);
  }
  return whole;
}

/// The insertions are as large as the slice, and may cover some of it.
string Tree::sliceInsertions(const Integers &sizes) {
  if (sizes.size() > 2)
    return "";
  Integers whole = sizes, offsets(sizes.size());
  whole.back() += 2;
  string source = leaf(whole);
  for (int64_t offset : {int64_t(0), w.between(0, 2)}) {
    offsets.back() = offset;
    source = insertAt(leaf(sizes), sizes, source, whole, offsets);
  }
  offsets.back() = w.oneIn(4);
  return sliceOf(source, whole, offsets, sizes);
}

string Tree::reduce(const Integers &sizes) {
  if (element == "i1" || isLarge(sizes))
    return "";
  Integers from = sizes;
  size_t dim = w.roll(sizes.size() + 1);
  from.insert(from.begin() + dim, w.oneIn(4) ? 2 : 1);
  // Only a sum of no lanes is defined without an initial value.
  bool hasInitial = w.oneIn(3);
  string kind = sizes.empty() && !hasInitial
                    ? "add"
                    : w.choose<string>({"add", "mul", "xor", "maxui"});
  string source = make(from, {&Tree::leaf});
  string initial = sizes.empty() ? common : leaf(sizes);
  string op =
      sizes.empty() && !w.oneIn(4)
          ? format("vector.reduction <{0}>, {1}{2} : {3} into {4}", kind,
                   source, hasInitial ? ", " + initial : "", str(from), element)
          : format("vector.multi_reduction <{0}>, {1}, {2} [{3}] : {4} to {5}",
                   kind, source, initial, dim, str(from), part(sizes));
  if (w.oneIn(2))
    return w.value("{0}", op);
  return w.value("vector.mask {0} {{ {1} } : {2} -> {3}", anyMask(w, from), op,
                 Type::get(from, "i1").vector(), part(sizes));
}

/// Observes a result of each of the `roots`.
static void expressions(Writer &w, const string &element,
                        const std::vector<Tree::Producer> &roots) {
  Tree tree(w, element);
  for (Tree::Producer root : roots) {
    Integers sizes;
    string result;
    while (result.empty()) {
      sizes.resize(w.choose<unsigned>({1, 1, 2, 2, 3}));
      for (int64_t &size : sizes)
        size = w.choose<int64_t>({1, 1, 2, 2, sizes.size() > 2 ? 2 : 4, 3});
      result = (tree.*root)(sizes);
    }
    w.observeVector(result, Type::get(sizes, element));
  }
  w.observe(tree.extract({}), element);
  if (element != "i1")
    w.observe(tree.reduce({}), element);
}

static const Family families[] = {
    {"fold-vector-shapes", 15,
     [](Writer &w) {
       expressions(w, w.oneIn(4) ? "i32" : "i64",
                   {&Tree::shapeCast, &Tree::castBroadcast, &Tree::transpose,
                    &Tree::transpose, &Tree::broadcast, &Tree::bitcast,
                    &Tree::reduce});
     }},
    {"fold-vector-parts", 15,
     [](Writer &w) {
       expressions(w, "i64",
                   {&Tree::extract, &Tree::extractRow, &Tree::insert,
                    &Tree::insert, &Tree::shuffle, &Tree::shuffle,
                    &Tree::fromElements, &Tree::extractSlice,
                    &Tree::extractSlice, &Tree::sliceInsertions});
     }},
    {"fold-vector-masks", 12,
     [](Writer &w) {
       expressions(w, "i1",
                   {&Tree::extract, &Tree::extract, &Tree::extractSlice,
                    &Tree::transpose, &Tree::shapeCast, &Tree::shapeCast});
     }},
};
