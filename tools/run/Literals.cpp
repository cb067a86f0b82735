#include "braid/tools/run/Literals.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

#include <charconv>
#include <cstdio>
#include <cstring>

using namespace mlir;

static unsigned getWidth(Type real) {
  return real.isIndex() ? IndexType::kInternalStorageBitWidth
                        : real.getIntOrFloatBitWidth();
}

static bool isNumber(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    type = complex.getElementType();
  // Targets differ in how they pad anything wider.
  return type.isIntOrIndexOrFloat() && getWidth(type) > 0 &&
         getWidth(type) <= 128;
}

bool braid::isPrintable(Type type) {
  return isNumber(isa<TensorType, BaseMemRefType>(type)
                      ? getElementTypeOrSelf(type)
                      : type);
}

static Attribute parseOrExplain(StringRef text, Type type,
                                function_ref<InFlightDiagnostic()> emitError) {
  std::string reason;
  Attribute attribute;
  {
    ScopedDiagnosticHandler capture(type.getContext(), [&](Diagnostic &error) {
      reason = error.str();
      return success();
    });
    attribute = parseAttribute(text, type.getContext(),
                               text.contains(':') ? Type() : type);
  }
  if (!attribute)
    emitError() << reason;
  return attribute;
}

DenseElementsAttr
braid::parseLiteral(StringRef text, Type type,
                    function_ref<InFlightDiagnostic()> emitError) {
  auto fail = [&](const Twine &reason) {
    emitError() << reason;
    return DenseElementsAttr();
  };
  if (!isPrintable(type))
    return fail("only numbers, and tensors and memrefs of them, can be given");

  auto shaped = dyn_cast<ShapedType>(type);
  if (!shaped) {
    auto holder = RankedTensorType::get({1}, type);
    // MLIR writes a complex number only as an element.
    if (isa<ComplexType>(type))
      return dyn_cast_if_present<DenseElementsAttr>(
          parseOrExplain(("dense<[" + text + "]>").str(), holder, emitError));
    // MLIR's own syntax has no "2", "1e-6" or "inf" for a float.
    if (auto real = dyn_cast<FloatType>(type);
        real && !text.contains(':') && !text.contains("0x")) {
      APFloat value(real.getFloatSemantics());
      llvm::Expected<APFloat::opStatus> status =
          value.convertFromString(text, APFloat::rmNearestTiesToEven);
      if (!status)
        return fail("it is not a number: " +
                    StringRef(toString(status.takeError())).lower());
      if (*status & APFloat::opOverflow)
        return fail("it is out of range");
      return DenseElementsAttr::get(holder, value);
    }
    Attribute number = parseOrExplain(text, type, emitError);
    if (!number)
      return {};
    if (!isa<IntegerAttr, FloatAttr>(number) ||
        cast<TypedAttr>(number).getType() != type)
      return fail("it is not a number of that type");
    return DenseElementsAttr::get(holder, number);
  }

  if (!text.contains(':') && !shaped.hasStaticShape())
    return fail("give its shape, as in 'dense<[1, 2]> : tensor<2xi32>'");
  Attribute attribute = parseOrExplain(
      text,
      shaped.hasStaticShape()
          ? RankedTensorType::get(shaped.getShape(), shaped.getElementType())
          : type,
      emitError);
  if (!attribute)
    return {};
  auto elements = dyn_cast<DenseElementsAttr>(attribute);
  if (!elements)
    return fail("it is not of the form 'dense<...>'");
  if (elements.getElementType() != shaped.getElementType())
    return fail("the element types differ");
  if (failed(verifyCompatibleShape(elements.getType(), type)))
    return fail("the shapes differ");
  // A literal may have a vector or memref type.
  return elements.reshape(RankedTensorType::get(elements.getType().getShape(),
                                                elements.getElementType()));
}

/// The distance between numbers in memory.
static size_t getStride(Type number) {
  if (auto complex = dyn_cast<ComplexType>(number))
    return 2 * getStride(complex.getElementType());
  return llvm::PowerOf2Ceil(llvm::divideCeil(getWidth(number), 8));
}

/// Prints the fewest digits that read back as the same `f32` or `f64`.
static void printFloat(raw_ostream &out, const APFloat &value) {
  if (!value.isFinite()) {
    out << (value.isNaN() ? "nan" : value.isNegative() ? "-inf" : "inf");
    return;
  }
  SmallString<48> digits;
  unsigned width = APFloat::getSizeInBits(value.getSemantics());
  if (width > 64) {
    value.toString(digits);
  } else {
    digits.resize(digits.capacity());
    char *first = digits.begin(), *last = digits.end();
    std::to_chars_result end =
        width == 64 ? std::to_chars(first, last, value.convertToDouble())
                    : std::to_chars(first, last, value.convertToFloat());
    digits.truncate(end.ptr - first);
  }
  // MLIR reads a number without a point as an integer.
  StringRef mantissa = digits.substr(0, digits.find_first_of("eE"));
  out << mantissa << (mantissa.contains('.') ? "" : ".0")
      << digits.substr(mantissa.size());
}

static void printNumber(raw_ostream &out, Type type, const char *address) {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Type part = complex.getElementType();
    out << '(';
    printNumber(out, part, address);
    out << ", ";
    printNumber(out, part, address + getStride(part));
    out << ')';
    return;
  }
  size_t bytes = llvm::divideCeil(getWidth(type), 8);
  APInt bits(8 * bytes, 0);
  llvm::LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(address),
                          bytes);
  bits = bits.trunc(getWidth(type));
  if (auto real = dyn_cast<FloatType>(type))
    printFloat(out, APFloat(real.getFloatSemantics(), bits));
  else if (type.isSignlessInteger(1))
    out << (bits.isOne() ? "true" : "false");
  else
    bits.print(out, /*isSigned=*/!type.isUnsignedInteger());
}

static void printElements(raw_ostream &out, Type type, const char *address,
                          ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  if (sizes.empty())
    return printNumber(out, type, address);
  int64_t step = strides.front() * getStride(type);
  out << '[';
  llvm::interleaveComma(llvm::seq(sizes.front()), out, [&](int64_t index) {
    printElements(out, type, address + index * step, sizes.drop_front(),
                  strides.drop_front());
  });
  out << ']';
}

static void printBuffer(raw_ostream &out, BaseMemRefType type,
                        const void *value) {
  /// The sizes and the strides follow.
  struct Ranked {
    const char *allocated, *aligned;
    int64_t offset;
  };
  struct Unranked {
    int64_t rank;
    const Ranked *descriptor;
  };
  auto [rank, descriptor] =
      type.hasRank()
          ? Unranked{type.getRank(), static_cast<const Ranked *>(value)}
          : *static_cast<const Unranked *>(value);
  ArrayRef<int64_t> sizes(reinterpret_cast<const int64_t *>(descriptor + 1),
                          rank);
  Type element = type.getElementType();
  out << "dense<";
  if (!llvm::is_contained(sizes, 0))
    printElements(out, element,
                  descriptor->aligned + descriptor->offset * getStride(element),
                  sizes, ArrayRef(sizes.end(), rank));
  out << "> : " << RankedTensorType::get(sizes, element);
}

void braidRunPrint(uintptr_t opaqueType, const void *value) {
  Type type = Type::getFromOpaquePointer(reinterpret_cast<void *>(opaqueType));
  std::string line;
  llvm::raw_string_ostream out(line);
  if (auto buffer = dyn_cast<BaseMemRefType>(type))
    printBuffer(out, buffer, value);
  else
    printNumber(out, type, static_cast<const char *>(value));
  // The program's own output goes through this buffer too.
  std::puts(line.c_str());
}
