#ifndef BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_WRITER_H
#define BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_WRITER_H

#include "Family.h"
#include "Types.h"
#include "llvm/ADT/StringSet.h"

#include <random>

namespace mlir::braid::test::generator {

/// What a statement may use and do where it is.
struct Scope {
  /// All of their elements are defined.
  Tensors live;
  std::vector<Buffer> buffers;
  /// An `i64` that depends on what has been observed. It is printed.
  string number;
  unsigned depth = 0;
  /// In a task or a parallel loop, or callable from one: nothing is printed,
  /// and no state is shared with the code outside.
  bool isPure = false;
  /// The result types of the guard that a check here would leave, if any.
  Types guarded;
};

/// A function that takes an `index` that bounds its recursion, the caller's
/// number, and tensors.
struct Callee {
  string name;
  Types arguments, results;
  bool isPure;
};

/// Keeps a program's text and the values in scope. Each method that returns a
/// value writes the ops that compute it, at the end of the text. So an op with
/// regions gets all of its operands before its first line is written.
class Writer {
public:
  using Body = llvm::function_ref<void()>;

  Writer(unsigned seed, bool isStock);
  /// Lets `statements` choose `family`, as often as `weight` says.
  void enable(const Family &family, unsigned weight);
  bool isEnabled(llvm::StringRef family) const;
  string getModule(unsigned seed) const;

  // Chance.

  /// From 0 to `sides - 1`.
  unsigned roll(unsigned sides) { return random() % sides; }
  bool oneIn(unsigned sides) { return !roll(sides); }
  /// Includes both ends.
  int64_t between(int64_t low, int64_t high) {
    return low + roll(high - low + 1);
  }
  template <typename T>
  T choose(const std::vector<T> &options) {
    return options[roll(options.size())];
  }
  Integers permutation(unsigned count);

  // Text. `format` in Types.h describes the patterns.

  /// A new name for a value, or with a `prefix` such as `@f` or `^bb` for a
  /// symbol or a block.
  string fresh(const string &prefix = "%v");
  /// New names for the results or arguments of an op.
  Tensors declare(const Types &types);
  template <typename... Args>
  void emit(const char *pattern, const Args &...args) {
    append(format(pattern, args...));
  }
  /// Writes an op with one result, and returns its name.
  template <typename... Args>
  string value(const char *pattern, const Args &...args) {
    return define(format(pattern, args...));
  }
  template <typename... Args>
  Tensor tensor(const Type &type, const char *pattern, const Args &...args) {
    return {value(pattern, args...), type};
  }
  /// Writes a terminator, such as `scf.yield`, and the brace after it.
  void yield(const string &op, const Tensors &values);
  /// Adds `text` to the module, unless `symbol` is already there.
  void global(const string &symbol, const string &text);
  /// Adds a function to the module, and goes on with the present one. `body`
  /// starts with no values in scope: it sets `scope.number`, and writes the
  /// terminator.
  void function(const string &header, Body body);

  // Values of type `index`.

  string constant(int64_t n);
  /// A value that is `n`, which no pass can know.
  string opaque(int64_t n);
  /// `constant` or `opaque`.
  string operand(int64_t n);
  /// A literal or an `operand`, for the lists of ops that take either.
  string mixed(int64_t n);
  /// A literal if `dim` is static, and otherwise an `operand`.
  string size(Dim dim);
  /// A value that is the size of a dimension, often by `tensor.dim`.
  string sizeOf(const Tensor &t, unsigned dim);
  /// A value for each `?` of `type`, or of the type of `t`.
  Strings dynamicSizes(const Type &type);
  Strings dynamicSizes(const Tensor &t);
  /// A value from 0 to `limit - 1` that the generator does not know either.
  string below(const string &limit);
  string below(int64_t limit) { return below(constant(limit)); }
  /// The place of some element. `type` has one.
  Strings indices(const Type &type);

  // Scalars, and the printed hash.

  /// An `i1`, which is seldom a constant.
  string condition();
  /// A value of an element type: a constant, or made from `scope.number`.
  string scalar(const string &element);
  /// The attribute of a constant with the sizes of `type`, as `dense<[1, 2]>`.
  string dense(const Type &type, bool isSplat);
  /// From an element type or `index` to `i64`, and back.
  string widen(const string &scalar, const string &element);
  string narrow(const string &wide, const string &element);
  /// Hashes two `i64`.
  string mix(const string &a, const string &b);
  /// An `i64` that differs between the places that `indices` may name.
  string mixIndices(const string &wide, const Strings &indices);
  /// Mixes a scalar into `scope.number`, and so into what is printed.
  void observe(const string &scalar, const string &element);
  /// The same for the sizes and all the elements.
  void observe(const Tensor &t);
  void observe(const Buffer &buffer);
  /// The same for a value of `type.vector()`.
  void observeVector(const string &vector, const Type &type);
  /// Observes most of the tensors that this block added and nothing picked.
  void observeUnused();

  // Types.

  /// Static or dynamic, as often as this seed likes.
  Dim dim(int64_t size);
  Type typeOf(const Integers &sizes, const string &element);
  string anyElement();
  /// A type that has nothing to do with the live tensors.
  Type newType(unsigned rank);
  /// Mostly the type of a recent tensor. It is plain and exact, and has from 1
  /// to `maxElements` elements.
  Type anyType(unsigned minRank = 0, unsigned rankLimit = maxRank);
  /// The same, but it may have a varying dimension or no elements.
  Type looseType();
  /// Loose types of any form, for loops, branches and calls to pass on.
  Type carriedType();
  Types carriedTypes();

  // Tensors.

  /// Lets later statements pick a tensor. If none does, it is observed.
  void add(const Tensor &t);
  void add(const Tensors &tensors);
  /// A live tensor, cast if need be, or else a new one. It is mostly a recent
  /// one, and mostly picked for the last time, so that there is much to do in
  /// place.
  Tensor pick(const Type &type, bool mayRetire = true);
  Tensors pick(const Types &types);
  /// A new tensor with defined elements. It may be a constant.
  Tensor create(const Type &type);
  /// A `tensor.empty`, whose elements must be written before it is added.
  Tensor empty(const Type &type);
  Tensor emptyLike(const Tensor &t);
  /// An `empty` or a `pick`, for an op that writes every element.
  Tensor destination(const Type &type);
  /// Casts, unless the type is the same. The sizes must fit.
  Tensor cast(const Tensor &t, const Type &type);
  /// Writes `scope.number` into one element.
  Tensor insert(const Tensor &t);
  /// An elementwise `linalg.generic`. All operands have the same sizes, except
  /// `gathered`, which its body reads.
  Tensor map(const Tensors &inputs, const Tensor &output, bool readsOutput,
             const Tensor *gathered = nullptr);

  // Slices. `whole` has elements.

  /// Any slice: strided, rank-reducing, seldom empty if `mayBeEmpty`.
  Slice slice(const Type &whole, bool mayBeEmpty = false);
  /// Some place for `extent`, which has the rank of `whole` and fits in it.
  Slice place(const Type &whole, const Type &extent);
  /// Another place for a slice of the same type.
  Slice move(const Type &whole, const Slice &slice);
  /// `type` without some of its static unit dimensions.
  Type dropUnitDims(const Type &type);
  Tensor extractSlice(const Tensor &whole, const Slice &slice);
  Tensor insertSlice(const Tensor &part, const Tensor &whole,
                     const Slice &slice);

  // Statements and blocks.

  /// Whether the program is still shorter than it should be.
  bool hasRoom() const { return lines < maxLines; }
  /// Writes up to `count` statements of the enabled families.
  void statements(unsigned count);
  /// Runs `body` for a nested block: what it adds to `scope` or changes in it
  /// ends there.
  void nested(Body body);
  /// For `nested`: the block may run beside the code around it.
  void isolate();
  /// Picks the tensors that a block yields, and makes the rest of its work
  /// show.
  Tensors finishBlock(const Types &yielded);
  /// Fills a nested block, up to its terminator, and returns what to yield.
  /// `index` is the induction variable, if any.
  Tensors block(const Tensors &arguments, const Types &yielded,
                const string &index = "");

  const bool isStock;
  Scope scope;
  std::vector<Callee> callees;
  /// Set by a statement that Braid is allowed to reject.
  bool mayRefuse = false;

private:
  /// The function that is being written.
  struct Function {
    string prologue, text;
    llvm::StringSet<> hoisted;
  };

  void append(const string &text);
  string define(const string &op);
  /// Defines `name` once, at the start of the function.
  string hoist(const string &name, const string &op);
  void hash(const string &name, const Type &type, const string &typeStr,
            bool isBuffer);
  Type findType(llvm::function_ref<bool(const Type &)> fits, unsigned rank);

  std::mt19937 random;
  unsigned maxLines, keepOneIn, dynamicPercent, opaquePercent;
  Strings elements;
  Types favorites;
  std::vector<const Family *> families;

  string module;
  llvm::StringSet<> symbols;
  Function current;
  unsigned counter = 0, lines = 0, recursion = 0;
  /// The tensors that this block added and nothing has picked.
  Tensors unused;
  /// Whether `scope.number` holds something that has not been printed.
  bool hasUnprinted = false;
};

} // namespace mlir::braid::test::generator

#endif // BRAID_TESTS_BUFFERIZE_RANDOM_GENERATOR_WRITER_H
