// Writes a program of random guard nests, and what a plain model of early exit
// says that it prints.
//
// Usage: random_guards any|in-place SEED CASES PROGRAM EXPECTED

#include <array>
#include <fstream>
#include <random>
#include <string>
#include <vector>

namespace {

// A program has four variables: two numbers, and then two tensors.
constexpr unsigned numVariables = 4, allVariables = 15;
constexpr int modulus = 1009, length = 4;

struct Node;
using Body = std::vector<Node>;

struct Node {
  enum Kind {
    Mix,
    Print,
    Store,
    Load,
    Map,
    Swap,
    Check,
    If,
    Switch,
    For,
    ScfWhile,
    BraidWhile,
    Guard
  } kind;
  /// What a check gives: the variables, the same with the tensors exchanged,
  /// or the variables as they were when the guard began.
  enum Gives { Current, Crossed, Initial } gives = Current;
  /// Which number and which tensor the node works on.
  unsigned number = 0, tensor = 0;
  int constant = 0;
  /// The variables whose changes leave the node's regions.
  unsigned carried = allVariables;
  /// A guard whose status the guard around it checks.
  bool isChecked = false;
  std::vector<Body> regions = {};

  int getPeriod() const { return 2 + constant % 11; }
  int getCode() const { return constant % 2 ? constant : -1 - constant; }
  int getTrips() const { return constant % 4; }
};

class Generator {
public:
  Generator(unsigned seed, bool isInPlace)
      : random(seed), isInPlace(isInPlace) {}

  Node make(Node::Kind kind, int depth) {
    Node node{kind};
    node.number = pick(2);
    node.tensor = pick(2);
    node.constant = static_cast<int>(pick(97));
    node.isChecked = depth > 0 && pick(2);
    if (!isInPlace && pick(3) == 0)
      node.gives = static_cast<Node::Gives>(pick(3));
    if (!isInPlace && pick(3) == 0)
      node.carried = pick(allVariables + 1);
    static constexpr int numRegions[] = {2, 3, 1, 2, 2, 1};
    if (kind >= Node::If)
      node.regions.resize(numRegions[kind - Node::If]);
    for (Body &body : node.regions)
      for (unsigned size = depth ? pick(5) : 6; size > 0; --size)
        body.push_back(make(pickKind(depth), depth + 1));
    return node;
  }

private:
  unsigned pick(unsigned count) { return random() % count; }

  Node::Kind pickKind(int depth) {
    if (pick(4) == 0)
      return Node::Check;
    return static_cast<Node::Kind>(
        pick(depth < 3 ? Node::Guard + 1 : Node::Check));
  }

  std::mt19937 random;
  bool isInPlace;
};

//===----------------------------------------------------------------------===//
// The model
//===----------------------------------------------------------------------===//

/// A number is the first element of its variable.
using State = std::array<std::array<int, length>, numVariables>;

class Model {
public:
  explicit Model(std::ostream &out) : out(out) {}

  /// Returns the status of a check that failed, or zero.
  int run(const Node &node, State &state) {
    int &x = state[node.number][0];
    auto &tensor = state[2 + node.tensor];
    switch (node.kind) {
    case Node::Mix:
      x = (x * 31 + state[1 - node.number][0] + node.constant) % modulus;
      return 0;
    case Node::Print:
      out << x << '\n';
      return 0;
    case Node::Store:
      tensor[x % length] = x;
      return 0;
    case Node::Load:
      x = (x + tensor[node.constant % length]) % modulus;
      return 0;
    case Node::Map:
      for (int i = 0; i < length; ++i)
        tensor[i] = (state[3 - node.tensor][i] + x) % modulus;
      return 0;
    case Node::Swap:
      std::swap(state[2], state[3]);
      return 0;
    case Node::Check:
      return check(node, x % node.getPeriod() ? 0 : node.getCode(), state);
    case Node::If:
    case Node::Switch:
      return run(node.regions[x % node.regions.size()], node.carried, state);
    case Node::For:
      for (int i = 0; i < node.getTrips(); ++i)
        if (int status = run(node.regions[0], node.carried, state))
          return status;
      return 0;
    case Node::ScfWhile:
    case Node::BraidWhile:
      for (int i = 0;; ++i) {
        if (int status = run(node.regions[0], node.carried, state))
          return status;
        if (i == node.getTrips())
          return 0;
        if (int status = run(node.regions[1], node.carried, state))
          return status;
      }
    case Node::Guard:
      return guard(node, state);
    }
    return 0;
  }

private:
  static void carry(const State &from, unsigned carried, State &to) {
    for (unsigned i = 0; i < numVariables; ++i)
      if (carried >> i & 1)
        to[i] = from[i];
  }

  int run(const Body &body, unsigned carried, State &state) {
    State inner = state;
    for (const Node &node : body)
      if (int status = run(node, inner))
        return status;
    carry(inner, carried, state);
    return 0;
  }

  int check(const Node &node, int status, const State &state) {
    given = node.gives == Node::Initial ? initial : state;
    if (node.gives == Node::Crossed)
      std::swap(given[2], given[3]);
    return status;
  }

  int guard(const Node &node, State &state) {
    State outer = initial;
    initial = state;
    int status = run(node.regions[0], node.carried, state);
    initial = outer;
    if (status)
      carry(given, node.carried, state);
    out << status << '\n';
    return node.isChecked ? check(node, status, state) : 0;
  }

  std::ostream &out;
  State initial = {}, given = {};
};

//===----------------------------------------------------------------------===//
// The program
//===----------------------------------------------------------------------===//

using Names = std::array<std::string, numVariables>;

class Emitter {
public:
  Emitter(std::ostream &out, const std::string &tensorType)
      : out(out), types{"i32", "i32", tensorType, tensorType} {}

  void emitFunction(const Node &root, int index) {
    out << "func.func @case" << index
        << "(%x: i32, %y: i32, %n: index) attributes {no_inline} {\n";
    empty = types[2] == "tensor<?xi32>" ? "tensor.empty(%n) : " + types[2]
                                        : "tensor.empty() : " + types[2];
    Names names = {"%x", "%y"};
    for (unsigned i : {0, 1})
      names[2 + i] =
          define("linalg.fill ins(" + names[i] + " : i32) outs(" +
                 define(empty) + " : " + types[2] + ") -> " + types[2]);
    emit(root, names);
    for (unsigned i = 0; i < numVariables; ++i)
      out << "braid.write (" << names[i] << " : " << types[i] << ")\n";
    out << "return\n}\n";
  }

private:
  std::string makeName() { return "%v" + std::to_string(numNames++); }

  std::string define(const std::string &op) {
    std::string name = makeName();
    out << name << " = " << op << '\n';
    return name;
  }
  std::string constant(int value, const std::string &type = "i32") {
    return define("arith.constant " + std::to_string(value) + " : " + type);
  }
  std::string arith(const std::string &op, const std::string &a,
                    const std::string &b) {
    return define("arith." + op + " " + a + ", " + b + " : i32");
  }
  std::string remainder(const std::string &x, int divisor) {
    return arith("remsi", x, constant(divisor));
  }
  std::string toIndex(const std::string &x) {
    return define("arith.index_cast " + x + " : i32 to index");
  }
  std::string divides(int divisor, const std::string &x) {
    std::string rest = remainder(x, divisor);
    return arith("cmpi eq,", rest, constant(0));
  }

  static std::string join(const Names &items, unsigned mask,
                          std::string text = "") {
    for (unsigned i = 0; i < numVariables; ++i)
      if (mask >> i & 1)
        text += (text.empty() ? "" : ", ") + items[i];
    return text;
  }
  std::string pass(const Names &names, unsigned mask) {
    return mask ? join(names, mask) + " : " + join(types, mask) : "";
  }
  /// Gives the variables in `mask` new names.
  Names rename(Names names, unsigned mask) {
    for (unsigned i = 0; i < numVariables; ++i)
      if (mask >> i & 1)
        names[i] = makeName();
    return names;
  }
  static Names pair(Names left, const char *separator, const Names &right) {
    for (unsigned i = 0; i < numVariables; ++i)
      left[i] += separator + right[i];
    return left;
  }

  Names emit(const Body &body, Names names) {
    for (const Node &node : body)
      emit(node, names);
    return names;
  }

  void emitRegion(const Body &body, const Names &names, unsigned mask,
                  const char *dialect = "scf") {
    out << " {\n";
    Names last = emit(body, names);
    out << dialect << ".yield " << pass(last, mask) << "\n}";
  }

  void emitCheck(const Node &node, const std::string &status, Names names) {
    if (node.gives == Node::Crossed)
      std::swap(names[2], names[3]);
    out << "braid.check " << status << (guardMask ? " else " : "")
        << pass(node.gives == Node::Initial ? initial : names, guardMask)
        << '\n';
  }

  void emitWhile(const Node &node, const Names &names, const Names &results);
  void emitControlFlow(const Node &node, Names &names);
  void emit(const Node &node, Names &names);

  std::ostream &out;
  Names types, initial;
  std::string empty;
  unsigned guardMask = 0, numNames = 0;
};

void Emitter::emitWhile(const Node &node, const Names &names,
                        const Names &results) {
  unsigned mask = node.carried;
  const char *dialect = node.kind == Node::ScfWhile ? "scf" : "braid";
  std::string start = constant(0), count = makeName();
  std::string list = join(types, mask, "i32");
  Names arguments = rename(names, mask);
  out << join(results, mask, makeName()) << " = " << dialect << ".while ("
      << join(pair(arguments, " = ", names), mask, count + " = " + start)
      << ") : (" << list << ") -> (" << list << ") {\n";
  Names last = emit(node.regions[0], arguments);
  std::string goesOn = arith("cmpi slt,", count, constant(node.getTrips()));
  out << dialect << ".condition(" << goesOn << ") " << join(last, mask, count)
      << " : " << list << "\n} do {\n";

  arguments = rename(names, mask);
  out << "^bb0(" << join(pair(arguments, ": ", types), mask, count + ": i32")
      << "):\n";
  last = emit(node.regions[1], arguments);
  count = arith("addi", count, constant(1));
  out << dialect << ".yield " << join(last, mask, count) << " : " << list
      << "\n}";
}

void Emitter::emitControlFlow(const Node &node, Names &names) {
  unsigned mask = node.carried;
  Names results = rename(names, mask);
  std::string assignment = mask ? join(results, mask) + " = " : "";
  std::string list = join(types, mask);
  std::string arrow = mask ? " -> " + list : "";

  if (node.kind == Node::If) {
    std::string isEven = divides(2, names[node.number]);
    out << assignment << "scf.if " << isEven << " -> (" << list << ")";
    emitRegion(node.regions[0], names, mask);
    if (mask || !node.regions[1].empty()) {
      out << " else";
      emitRegion(node.regions[1], names, mask);
    }
  } else if (node.kind == Node::Switch) {
    std::string choice = toIndex(remainder(names[node.number], 3));
    out << assignment << "scf.index_switch " << choice << arrow;
    for (int i : {0, 1, 2}) {
      out << (i == 2 ? " default" : " case " + std::to_string(i));
      emitRegion(node.regions[i], names, mask);
    }
  } else if (node.kind == Node::For) {
    std::string low = constant(-2, "index"), step = constant(3, "index");
    std::string high = constant(3 * node.getTrips() - 3, "index");
    Names arguments = rename(names, mask);
    out << assignment << "scf.for " << makeName() << " = " << low << " to "
        << high << " step " << step;
    if (mask)
      out << " iter_args(" << join(pair(arguments, " = ", names), mask)
          << ") -> (" << list << ")";
    emitRegion(node.regions[0], arguments, mask);
  } else if (node.kind == Node::Guard) {
    std::string status = makeName();
    Names outerInitial = initial;
    unsigned outerMask = guardMask;
    initial = names;
    guardMask = mask;
    out << join(results, mask, status) << " = braid.guard" << arrow;
    emitRegion(node.regions[0], names, mask, "braid");
    initial = outerInitial;
    guardMask = outerMask;
    out << "\nbraid.write (" << status << " : i32)\n";
    if (node.isChecked)
      emitCheck(node, status, results);
  } else {
    emitWhile(node, names, results);
  }
  out << '\n';
  names = results;
}

void Emitter::emit(const Node &node, Names &names) {
  std::string &x = names[node.number], &tensor = names[2 + node.tensor];
  const std::string &type = types[2];
  switch (node.kind) {
  case Node::Mix: {
    std::string sum =
        arith("addi", arith("muli", x, constant(31)), names[1 - node.number]);
    x = remainder(arith("addi", sum, constant(node.constant)), modulus);
    return;
  }
  case Node::Print:
    out << "braid.write (" << x << " : i32)\n";
    return;
  case Node::Store:
    tensor = define("tensor.insert " + x + " into " + tensor + "[" +
                    toIndex(remainder(x, length)) + "] : " + type);
    return;
  case Node::Load: {
    std::string element =
        define("tensor.extract " + tensor + "[" +
               constant(node.constant % length, "index") + "] : " + type);
    x = remainder(arith("addi", x, element), modulus);
    return;
  }
  case Node::Map: {
    std::string element = makeName();
    tensor = define(
        "linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, "
        "affine_map<(i) -> (i)>], iterator_types = [\"parallel\"]} ins(" +
        names[3 - node.tensor] + " : " + type + ") outs(" + tensor + " : " +
        type + ") {\n^bb0(" + element + ": i32, " + makeName() + ": i32):");
    std::string sum = remainder(arith("addi", element, x), modulus);
    out << "linalg.yield " << sum << " : i32\n} -> " << type << "\n";
    return;
  }
  case Node::Swap:
    return std::swap(names[2], names[3]);
  case Node::Check: {
    std::string fails = divides(node.getPeriod(), x);
    std::string code = constant(node.getCode());
    return emitCheck(node, arith("select " + fails + ",", code, constant(0)),
                     names);
  }
  default:
    return emitControlFlow(node, names);
  }
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 6)
    return 2;
  Generator generator(std::stoi(argv[2]), argv[1] == std::string("in-place"));
  std::ofstream program(argv[4]), expected(argv[5]);
  int numCases = std::stoi(argv[3]);
  constexpr int numInputs = 12;
  std::string calls;
  for (int index = 0; index < numCases; ++index) {
    Node root = generator.make(Node::Guard, 0);
    Emitter(program, index % 2 ? "tensor<?xi32>" : "tensor<4xi32>")
        .emitFunction(root, index);
    for (int x = 1; x <= numInputs; ++x) {
      int y = x * x;
      State state = {{{x}, {y}, {x, x, x, x}, {y, y, y, y}}};
      Model(expected).run(root, state);
      for (unsigned i = 0; i < numVariables; ++i)
        for (int j = 0, size = i < 2 ? 1 : length; j < size; ++j)
          expected << state[i][j] << (j + 1 < size ? ' ' : '\n');
    }
    calls += "scf.for %x = %one to %end step %one : i32 {\n"
             "%y = arith.muli %x, %x : i32\nfunc.call @case" +
             std::to_string(index) +
             "(%x, %y, %n) : (i32, i32, index) -> ()\n}\n";
  }
  program << "func.func @main() {\n%one = arith.constant 1 : i32\n"
          << "%end = arith.constant " << numInputs + 1 << " : i32\n"
          << "%n = arith.constant " << length << " : index\n"
          << calls << "return\n}\n";
  return program.flush() && expected.flush() ? 0 : 1;
}
