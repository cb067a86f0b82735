#include "braid/tools/compile/CInterface.h"

#include "braid/transforms/to_llvm/LibraryNames.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::braid {

using Kind = CParameter::Kind;

static bool isKeyword(StringRef name) {
  constexpr StringLiteral keywords =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
      "char class compl concept const const_cast consteval constexpr constinit "
      "continue decltype default delete do double dynamic_cast else enum "
      "explicit export extern false float for friend goto if inline int long "
      "mutable namespace new noexcept not not_eq nullptr operator or or_eq "
      "private protected public register reinterpret_cast requires restrict "
      "return short signed sizeof static static_assert static_cast struct "
      "switch template this thread_local throw true try typedef typeid "
      "typename typeof union unsigned using virtual void volatile wchar_t "
      "while xor xor_eq";
  return llvm::is_contained(llvm::split(keywords, ' '), name);
}

std::string makeIdentifier(StringRef text) {
  std::string name = text.empty() || llvm::isDigit(text.front()) ? "_" : "";
  for (char c : text)
    name += llvm::isAlnum(c) ? c : '_';
  return name;
}

StringRef getCType(NumberFormat format) {
  static constexpr StringLiteral kSigned[] = {"int8_t", "int16_t", "int32_t",
                                              "int64_t"};
  static constexpr StringLiteral kUnsigned[] = {"uint8_t", "uint16_t",
                                                "uint32_t", "uint64_t"};
  switch (format.kind) {
  case 'b':
    return "bool";
  case 'i':
    return kSigned[llvm::Log2_64(format.bytes)];
  case 'u':
    return kUnsigned[llvm::Log2_64(format.bytes)];
  case 'f':
    return format.bytes == 4 ? "float" : format.bytes == 8 ? "double" : "";
  default:
    return "";
  }
}

static void addArray(CFunction &function, const Parameter &array,
                     const std::string &name, size_t position) {
  function.parameters.push_back({Kind::Data, name, position});
  auto addDynamic = [&](Kind kind, StringRef suffix,
                        ArrayRef<int64_t> extents) {
    for (auto [dim, extent] : llvm::enumerate(extents))
      if (ShapedType::isDynamic(extent))
        function.parameters.push_back(
            {kind, (name + suffix + Twine(dim)).str(), position, dim});
  };
  addDynamic(Kind::Size, "_size", array.buffer.getShape());
  addDynamic(Kind::Stride, "_stride", array.strides);
}

static void addParameters(CFunction &function) {
  ArrayRef<Parameter> parameters = function.source->parameters;
  bool hasOneResult =
      llvm::count_if(parameters, std::mem_fn(&Parameter::isResult)) == 1;
  llvm::StringMap<unsigned> counts;
  for (auto [position, parameter] : llvm::enumerate(parameters)) {
    StringRef stem = parameter.role == Parameter::Role::Workspace ? "workspace"
                     : parameter.isResult()                       ? "result"
                                                                  : "arg";
    std::string name = (stem + Twine(counts[stem]++)).str();
    bool isPlain = !parameter.buffer && !getCType(parameter.format).empty();
    if (isPlain && !parameter.isResult())
      function.parameters.push_back({Kind::Number, name, position});
    else if (isPlain && hasOneResult)
      function.returned = position;
    else if (!parameter.buffer || parameter.isFilledIn())
      function.parameters.push_back({Kind::Address, name, position});
    else
      addArray(function, parameter, name, position);
  }
}

FailureOr<std::vector<CFunction>> describeForC(ArrayRef<Export> exports,
                                               StringRef prefix) {
  std::vector<CFunction> functions;
  llvm::StringMap<const Export *> owners;
  for (const Export &source : exports) {
    std::string name = makeIdentifier((prefix + source.name).str());
    if (isKeyword(name))
      return emitError(source.loc)
             << "'" << name << "' is a keyword of C or C++; choose a --prefix";
    if (isLibraryName(name, source.loc.getContext()))
      return emitError(source.loc)
             << "'" << name
             << "' is a function of the C library; choose a --prefix";
    if (auto [owner, isNew] = owners.try_emplace(name, &source); !isNew) {
      InFlightDiagnostic error = emitError(source.loc)
                                 << "two functions would be named '" << name
                                 << "' in C";
      error.attachNote(owner->second->loc) << "this is the other one";
      return error;
    }
    addParameters(functions.emplace_back(CFunction{name, &source, {}, {}}));
  }
  return functions;
}

} // namespace mlir::braid
