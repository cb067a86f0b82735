#include "braid/tools/run/Literals.h"

#include "braid/tools/run/HostArray.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

#include <charconv>
#include <cstdio>
#include <cstring>

using namespace mlir;
using namespace mlir::braid;

bool braid::isPrintable(Type type) {
  return getNumberFormat(isa<TensorType, BaseMemRefType>(type)
                             ? getElementTypeOrSelf(type)
                             : type)
      .has_value();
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

static void printNumber(raw_ostream &out, Type type, NumberFormat format,
                        const char *address) {
  if (auto complex = dyn_cast<ComplexType>(type)) {
    Type part = complex.getElementType();
    out << '(';
    printNumber(out, part, format, address);
    out << ", ";
    printNumber(out, part, format, address + format.bytes / 2);
    out << ')';
    return;
  }
  size_t bytes = llvm::divideCeil(format.width, 8);
  APInt bits(8 * bytes, 0);
  llvm::LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(address),
                          bytes);
  bits = bits.trunc(format.width);
  if (auto real = dyn_cast<FloatType>(type))
    printFloat(out, APFloat(real.getFloatSemantics(), bits));
  else if (type.isSignlessInteger(1))
    out << (bits.isOne() ? "true" : "false");
  else
    bits.print(out, /*isSigned=*/!type.isUnsignedInteger());
}

static void printElements(raw_ostream &out, const HostArray &array,
                          const char *address, size_t dim) {
  if (dim == array.sizes.size())
    return printNumber(out, array.element, array.format, address);
  int64_t step = array.strides[dim] * static_cast<int64_t>(array.format.bytes);
  out << '[';
  llvm::interleaveComma(llvm::seq(array.sizes[dim]), out, [&](int64_t index) {
    printElements(out, array, address + index * step, dim + 1);
  });
  out << ']';
}

void braidRunPrint(uintptr_t opaqueType, const void *value) {
  Type type = Type::getFromOpaquePointer(reinterpret_cast<void *>(opaqueType));
  HostArray array(type, value);
  std::string line;
  llvm::raw_string_ostream out(line);
  bool isBuffer = isa<BaseMemRefType>(type);
  out << (isBuffer ? "dense<" : "");
  if (!llvm::is_contained(array.sizes, 0))
    printElements(out, array, array.data, 0);
  if (isBuffer)
    out << "> : " << RankedTensorType::get(array.sizes, array.element);
  // The program's own output goes through this buffer too.
  std::puts(line.c_str());
}
