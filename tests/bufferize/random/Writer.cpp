#include "Writer.h"

using namespace mlir::braid::test;

string Writer::anyType() {
  return roll(4) ? favorite : Types{pair, quad, octet, sized}[roll(4)];
}

Types Writer::anyTypes() {
  Types types(1 + roll(3));
  for (string &type : types)
    type = anyType();
  return types;
}

Tensor Writer::pick(const string &type, bool mayRetire) {
  for (size_t i = live.size(); i-- > 0;) {
    if (live[i].type != type || !roll(3))
      continue;
    Tensor tensor = live[i];
    if (mayRetire && roll(keepOneIn))
      live.erase(live.begin() + i);
    return tensor;
  }
  return create(type);
}

Tensors Writer::pick(const Types &types) {
  Tensors tensors;
  for (const string &type : types)
    tensors.push_back(pick(type));
  return tensors;
}

string Writer::length(const Tensor &t) {
  return value("tensor.dim {0}, %c0 : {1}", t.name, t.type);
}

string Writer::below(const string &limit) {
  string wide = value("arith.index_cast {0} : i64 to index", number);
  string moved = value("arith.addi {0}, %c{1} : index", wide, roll(5));
  return value("arith.remui {0}, {1} : index", moved, limit);
}

string Writer::condition() {
  return value("arith.cmpi eq, {0}, %c0 : index", below("%c2"));
}

string Writer::mix(const string &a, const string &b) {
  string sum = value("arith.addi {0}, {1} : i64",
                     value("arith.muli {0}, %k : i64", a), b);
  return value("arith.remui {0}, %prime : i64", sum);
}

string Writer::hash(const Tensor &t) {
  string end = length(t), result = fresh(), i = fresh(), sum = fresh();
  emit("{0} = scf.for {1} = %c0 to {2} step %c1 iter_args({3} = %k) -> i64 {{",
       result, i, end, sum);
  string item = value("tensor.extract {0}[{1}] : {2}", t.name, i, t.type);
  emit("scf.yield {0} : i64\n}", mix(sum, item));
  return result;
}

Tensor Writer::empty(const string &type, const string &size) {
  return {value("tensor.empty({0}) : {1}", type == sized ? size : "", type),
          type};
}

Tensor Writer::create(const string &type) {
  if (type != sized && !roll(4))
    return {value("arith.constant dense<{0}> : {1}", roll(9), type), type};
  string size =
      type == sized ? value("arith.addi {0}, %c2 : index", below("%c3")) : "";
  return map({}, empty(type, size), /*readsOutput=*/false);
}

Tensor Writer::map(const Tensors &inputs, const Tensor &output,
                   bool readsOutput, const Tensor *gathered) {
  string limit = gathered ? length(*gathered) : "";
  string maps, result = fresh(), sum = number;
  for (const Tensor &input : inputs)
    maps += input.type == quad && !roll(3) ? "affine_map<(i) -> (3 - i)>, "
                                           : "affine_map<(i) -> (i)>, ";
  Tensors elements = declare(Types(inputs.size() + 1, "i64"));
  emit("{0} = linalg.generic {{indexing_maps = [{1}affine_map<(i) -> (i)>], "
       "iterator_types = [\"parallel\"]}",
       result, maps);
  if (!inputs.empty())
    emit("ins({0} : {1})", names(inputs), types(inputs));
  emit("outs({0} : {1}) {{\n^bb0({2}):", output.name, output.type,
       declared(elements));
  string i = value("linalg.index 0 : index");
  sum = mix(sum, value("arith.index_cast {0} : index to i64", i));
  for (const Tensor &element : llvm::drop_end(elements, !readsOutput))
    sum = mix(sum, element.name);
  if (gathered) {
    string at = value("arith.remui {0}, {1} : index",
                      value("arith.addi {0}, %c1 : index", i), limit);
    sum = mix(sum, value("tensor.extract {0}[{1}] : {2}", gathered->name, at,
                         gathered->type));
  }
  emit("linalg.yield {0} : i64\n} -> {1}", sum, output.type);
  return {result, output.type};
}

void Writer::compute() {
  Tensor first = pick(anyType());
  Tensors inputs{first};
  bool isStatic = first.type != sized;
  if (isStatic && roll(2))
    inputs.push_back(pick(first.type));
  Tensor gathered = roll(2) ? first : pick(anyType(), /*mayRetire=*/false);
  bool isFresh = roll(2);
  Tensor output = isFresh               ? empty(first.type, length(first))
                  : isStatic && roll(2) ? pick(first.type)
                                        : first;
  if (!isFresh && roll(2))
    inputs.erase(inputs.begin());
  add({map(inputs, output, !isFresh && roll(2),
           roll(3) ? nullptr : &gathered)});
}

void Writer::insert() {
  Tensor t = pick(anyType());
  add({{value("tensor.insert {0} into {1}[{2}] : {3}", number, t.name,
              below(length(t)), t.type),
        t.type}});
}

string Writer::pairPlace(const Tensor &whole, const string &zero) {
  if (whole.type != quad || !roll(4))
    return "[" + below(value("arith.subi {0}, %c1 : index", length(whole))) +
           "] [2] [1]";
  unsigned stride = roll(3) ? 1 : 2;
  string offset = "%c" + std::to_string(roll(4 - stride));
  if (roll(2))
    offset = value("arith.addi {0}, {1} : index", zero, offset);
  return llvm::formatv("[{0}] [2] [{1}]", offset, stride);
}

Tensor Writer::cast(const Tensor &t, const string &type) {
  return {value("tensor.cast {0} : {1} to {2}", t.name, t.type, type), type};
}

Tensor Writer::gather(const Tensor &from) {
  string end = length(from), start = empty(from.type, end).name;
  string result = fresh(), i = fresh(), carried = fresh();
  emit("{0} = scf.for {1} = %c0 to {2} step %c1 iter_args({3} = {4}) -> {5} "
       "{{",
       result, i, end, carried, start, from.type);
  string at = value("arith.remui {0}, {1} : index",
                    value("arith.addi {0}, %c1 : index", i), end);
  string item =
      value("tensor.extract {0}[{1}] : {2}", from.name, at, from.type);
  emit("scf.yield {0} : {1}\n}",
       value("tensor.insert {0} into {1}[{2}] : {3}", mix(number, item),
             carried, i, from.type),
       from.type);
  return {result, from.type};
}

void Writer::sides() {
  Tensor whole = pick(octet);
  string cut = value("arith.addi {0}, %c2 : index", below("%c2"));
  string size = value("arith.addi {0}, %c{1} : index", cut, roll(2));
  if (roll(2))
    size = cut;
  string start = roll(2) ? cut : value("arith.addi {0}, %c1 : index", cut);
  Types places{llvm::formatv("[{0}] [{1}] [1]", roll(2), size),
               llvm::formatv("[{0}] [{1}] [1]", start, size)};
  Tensors parts;
  for (const string &place : places)
    parts.push_back({value("tensor.extract_slice {0}{1} : {2} to {3}",
                           whole.name, place, octet, sized),
                     sized});
  for (unsigned side : {0, 1})
    parts[side] = map({parts[1 - side]}, parts[side], /*readsOutput=*/true);
  for (auto [part, place] : llvm::zip_equal(parts, places))
    whole.name = value("tensor.insert_slice {0} into {1}{2} : {3} into {4}",
                       part.name, whole.name, place, sized, octet);
  add({whole});
}

void Writer::resize() {
  if (!roll(5)) {
    Tensors parts = pick(Types(2, roll(2) ? pair : quad));
    string type = parts[0].type == pair ? quad : octet;
    return add({{value("tensor.concat dim(0) {0} : ({1}) -> {2}", names(parts),
                       types(parts), type),
                 type}});
  }
  if (!roll(3))
    return add({cast(pick(roll(2) ? quad : pair), sized)});
  Tensor t = pick(sized);
  string size = length(t);
  if (roll(2)) {
    string less = value("arith.maxui {0}, %c2 : index",
                        value("arith.subi {0}, %c1 : index", size));
    string start = value("arith.subi {0}, {1} : index", size, less);
    return add({{value("tensor.extract_slice {0}[{1}] [{2}] [1] : {3} to {3}",
                       t.name, start, less, sized),
                 sized}});
  }
  Tensor longer = empty(sized, value("arith.addi {0}, %c1 : index", size));
  string moved =
      value("tensor.insert_slice {0} into {1}[0] [{2}] [1] : {3} into {3}",
            t.name, longer.name, size, sized);
  add({{value("tensor.insert {0} into {1}[{2}] : {3}", number, moved, size,
              sized),
        sized}});
}

void Writer::shift() {
  Tensor t = pick(anyType());
  add({{value("braid.cshift {0} by %c{1} dim 0 : ({2}, index) -> {2}", t.name,
              roll(5), t.type),
        t.type}});
}
