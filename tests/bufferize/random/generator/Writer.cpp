// The writer's text, scopes and types.

#include "Writer.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir::braid::test::generator;

Writer::Writer(unsigned seed, bool isStock) : isStock(isStock), random(seed) {
  maxLines = between(120, 250);
  keepOneIn = between(2, 7);
  dynamicPercent = choose<unsigned>({0, 15, 30, 70});
  opaquePercent = choose<unsigned>({10, 50, 50, 90});
  elements = {"i64"};
  if (oneIn(3))
    elements = Strings(between(1, 3), choose<string>({"i32", "f32", "i1"}));
  if (oneIn(2))
    elements.push_back("i64");
  for (unsigned count = between(1, 3); count; --count) {
    Type type = newType(choose<unsigned>({0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4}));
    if (type.rank() && type.count() <= 12 && oneIn(4))
      type.dims[roll(type.rank())].kind = Dim::Varying;
    else if (type.rank() && oneIn(30))
      type.dims[roll(type.rank())].size = 0;
    favorites.push_back(type);
  }
}

void Writer::enable(const Family &family, unsigned weight) {
  families.insert(families.end(), weight, &family);
}

bool Writer::isEnabled(llvm::StringRef name) const {
  return llvm::any_of(
      families, [&](const Family *family) { return family->name == name; });
}

string Writer::getModule(unsigned seed) const {
  Strings names;
  for (const Family *family : families)
    names.push_back(family->name.str());
  names.erase(llvm::unique(names), names.end());
  return format("// Seed {0}: {1}\nmodule {2}{{\n{3}}\n", seed, names,
                mayRefuse ? "attributes {test.may_refuse} " : "", module);
}

Integers Writer::permutation(unsigned count) {
  Integers positions = iota(count);
  llvm::shuffle(positions.begin(), positions.end(), random);
  return positions;
}

string Writer::fresh(const string &prefix) {
  return prefix + std::to_string(counter++);
}

Tensors Writer::declare(const Types &types) {
  Tensors tensors;
  for (const Type &type : types)
    tensors.push_back({fresh(), type});
  return tensors;
}

void Writer::append(const string &text) {
  current.text += text + "\n";
  ++lines;
}

string Writer::define(const string &op) {
  string name = fresh();
  append(name + " = " + op);
  return name;
}

string Writer::hoist(const string &name, const string &op) {
  if (current.hoisted.insert(name).second) {
    current.prologue += name + " = " + op + "\n";
    ++lines;
  }
  return name;
}

void Writer::yield(const string &op, const Tensors &values) {
  emit(values.empty() ? "{0}\n}" : "{0} {1} : {1:t}\n}", op, values);
}

void Writer::global(const string &symbol, const string &text) {
  if (symbols.insert(symbol).second)
    module += text + "\n";
}

void Writer::function(const string &header, Body body) {
  Scope inner;
  inner.depth = scope.number.empty() ? 0 : scope.depth + 1;
  inner.isPure = scope.isPure;
  llvm::SaveAndRestore outerScope(scope, inner);
  llvm::SaveAndRestore outerFunction(current, Function());
  llvm::SaveAndRestore outerUnused(unused, Tensors());
  llvm::SaveAndRestore outerUnprinted(hasUnprinted, false);
  body();
  module += header + " {\n" + current.prologue + current.text + "}\n";
}

Dim Writer::dim(int64_t size) {
  return {size, roll(100) < dynamicPercent ? Dim::Dynamic : Dim::Static};
}

Type Writer::typeOf(const Integers &sizes, const string &element) {
  Type type{{}, element};
  for (int64_t size : sizes)
    type.dims.push_back(dim(size));
  return type;
}

string Writer::anyElement() { return choose(elements); }

Type Writer::newType(unsigned rank) {
  Integers options = rank < 2   ? Integers{1, 2, 3, 4, 4, 4, 5, 6, 8, 8, 12}
                     : rank < 3 ? Integers{1, 2, 2, 3, 4, 4, 5, 6}
                                : Integers{1, 1, 2, 2, 3, 4};
  Integers sizes(rank);
  do {
    for (int64_t &size : sizes)
      size = choose(options);
  } while (Type::get(sizes).count() > maxElements * 2 / 3);
  return typeOf(sizes, anyElement());
}

Type Writer::findType(llvm::function_ref<bool(const Type &)> fits,
                      unsigned rank) {
  if (!oneIn(5))
    for (const Tensor &t : llvm::reverse(scope.live))
      if (t.type.count() <= maxElements && t.type.rank() <= maxRank &&
          fits(t.type) && !oneIn(3))
        return t.type.withForm(Type::Plain);
  for (int64_t position : permutation(favorites.size()))
    if (fits(favorites[position]))
      return favorites[position];
  return newType(rank);
}

Type Writer::anyType(unsigned minRank, unsigned rankLimit) {
  return findType(
      [&](const Type &type) {
        return type.isExact() && type.count() && type.rank() >= minRank &&
               type.rank() <= rankLimit;
      },
      std::clamp<unsigned>(between(1, 3), minRank, rankLimit));
}

Type Writer::looseType() {
  return findType([](const Type &) { return true; }, 1);
}

Type Writer::carriedType() {
  Type type = looseType();
  if (isEnabled("unsigned") && !type.isFloat() && type.element != "i1" &&
      oneIn(2))
    return type.withForm(Type::Unsigned);
  if (isEnabled("unranked-anywhere") && oneIn(2)) {
    mayRefuse = true;
    return type.withForm(Type::Unranked);
  }
  return type;
}

Types Writer::carriedTypes() {
  Types types;
  for (unsigned count = between(1, 3); count; --count)
    types.push_back(!types.empty() && oneIn(2) ? types.back() : carriedType());
  return types;
}

void Writer::add(const Tensor &t) {
  scope.live.push_back(t);
  unused.push_back(t);
}

void Writer::add(const Tensors &tensors) {
  for (const Tensor &t : tensors)
    add(t);
}

/// Whether a cast from `from` to `to` succeeds, and keeps what `to` promises.
static bool isCastable(const Type &from, const Type &to) {
  return from.element == to.element &&
         llvm::equal(from.dims, to.dims, [](Dim a, Dim b) {
           return b.kind == Dim::Varying
                      ? a.size >= b.size
                      : a.size == b.size && a.kind != Dim::Varying;
         });
}

Tensor Writer::pick(const Type &type, bool mayRetire) {
  for (bool isLastTry : {false, true}) {
    for (size_t i = scope.live.size(); i-- > 0;) {
      Tensor t = scope.live[i];
      if (!isCastable(t.type, type) || oneIn(isLastTry ? 2 : 4))
        continue;
      if (mayRetire && !oneIn(keepOneIn))
        scope.live.erase(scope.live.begin() + i);
      llvm::erase_if(unused, [&](const Tensor &u) { return u.name == t.name; });
      return cast(t, type);
    }
  }
  Tensor t = create(type);
  if (!mayRetire || oneIn(keepOneIn))
    scope.live.push_back(t);
  return t;
}

Tensors Writer::pick(const Types &types) {
  Tensors tensors;
  for (const Type &type : types)
    tensors.push_back(pick(type));
  return tensors;
}

void Writer::observeUnused() {
  for (const Tensor &t : Tensors(unused))
    if (!oneIn(8))
      observe(t);
  unused.clear();
}

void Writer::statements(unsigned count) {
  llvm::SaveAndRestore deeper(recursion, recursion + 1);
  for (; count && hasRoom() && recursion < 7; --count) {
    if (!scope.guarded.empty() && oneIn(3)) {
      Tensors values;
      for (const Type &type : scope.guarded)
        values.push_back(pick(type, /*mayRetire=*/false));
      emit("braid.check {0} else {1} : {1:t}",
           value("arith.extui {0} : i1 to i32", condition()), values);
    }
    unsigned barred =
        (scope.depth >= 3 ? Nests : 0u) | (scope.isPure ? Impure : 0u);
    const Family *family = choose(families);
    // Some families are always enabled and have neither trait.
    while (family->traits & barred)
      family = choose(families);
    family->write(*this);
  }
}

void Writer::nested(Body body) {
  Scope outer = scope;
  llvm::SaveAndRestore outerUnprinted(hasUnprinted, false);
  Tensors outerUnused = std::exchange(unused, {});
  ++scope.depth;
  body();
  // What the block retired is used, and half of it stays retired.
  auto isRetired = [&](const Tensor &t) {
    return llvm::none_of(scope.live,
                         [&](const Tensor &l) { return l.name == t.name; });
  };
  llvm::erase_if(outerUnused, isRetired);
  llvm::erase_if(outer.live,
                 [&](const Tensor &t) { return isRetired(t) && oneIn(2); });
  unused = outerUnused;
  scope = outer;
}

void Writer::isolate() {
  scope.isPure = true;
  scope.buffers.clear();
  scope.guarded.clear();
}

Tensors Writer::finishBlock(const Types &yielded) {
  Tensors results = pick(yielded);
  observeUnused();
  if (!std::exchange(hasUnprinted, false))
    return results;
  if (!scope.isPure) {
    emit("vector.print {0} : i64", scope.number);
    return results;
  }
  for (int64_t position : permutation(results.size())) {
    Tensor &t = results[position];
    if (t.type.count() && t.type.form == Type::Plain) {
      t = insert(t);
      break;
    }
  }
  return results;
}

Tensors Writer::block(const Tensors &arguments, const Types &yielded,
                      const string &index) {
  Tensors results;
  nested([&] {
    if (!index.empty())
      scope.number = mix(scope.number, widen(index, "index"));
    llvm::append_range(scope.live, arguments);
    statements(roll(4));
    results = finishBlock(yielded);
  });
  return results;
}
