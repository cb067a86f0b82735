#include "braid/tools/run/Npy.h"

#include "braid/tools/run/HostArray.h"
#include "braid/tools/run/Literals.h"
#include "braid/tools/run/NpyHeader.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <cstring>

namespace mlir::braid {

using llvm::createStringError;

/// Copies elements to `to` in row-major order, and returns their end.
static char *gather(char *to, const char *from, size_t bytes,
                    ArrayRef<int64_t> sizes, ArrayRef<int64_t> strides) {
  if (sizes.empty())
    return std::copy_n(from, bytes, to);
  if (sizes.size() == 1 && strides.front() == 1)
    return std::copy_n(from, bytes * sizes.front(), to);
  for (int64_t index : llvm::seq(sizes.front()))
    to =
        gather(to, from + index * strides.front() * static_cast<int64_t>(bytes),
               bytes, sizes.drop_front(), strides.drop_front());
  return to;
}

static bool holds(const NpyHeader &header, Type element, NumberFormat format) {
  if (header.bytes != format.bytes)
    return false;
  // These are the integers of ml_dtypes.
  if (header.kind == 'V' && format.width > 1 && format.width < 8)
    return true;
  // ml_dtypes saves its types as raw bits, but one of them as a float.
  if (format.kind == 'V')
    return header.kind == 'V' ||
           (header.kind == 'f' && isa<Float8E5M2Type>(element));
  return header.kind == format.kind ||
         (format.kind == 'i' && header.kind == 'u' &&
          !element.isSignedInteger());
}

static llvm::Error checkFit(const NpyHeader &header, Type type,
                            NumberFormat format) {
  if (!holds(header, getElementTypeOrSelf(type), format)) {
    NpyHeader needed;
    needed.kind = format.kind;
    needed.bytes = format.bytes;
    return createStringError("it holds " + header.getTypeName() + ", not " +
                             needed.getTypeName());
  }
  auto shaped = dyn_cast<ShapedType>(type);
  if (shaped
          ? shaped.hasRank() &&
                failed(verifyCompatibleShape(header.shape, shaped.getShape()))
          : !header.shape.empty())
    return createStringError("its shape is " + header.getShapeText());
  return llvm::Error::success();
}

/// Replaces each element, if it has spare bits, by `change(element)`.
template <typename Fn>
static void mapNarrowElements(MutableArrayRef<char> data, NumberFormat format,
                              Fn change) {
  if (format.width >= 8 * format.bytes ||
      !StringRef("biu").contains(format.kind))
    return;
  for (size_t start = 0; start < data.size(); start += format.bytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, &data[start], format.bytes);
    bits = change(bits);
    std::memcpy(&data[start], &bits, format.bytes);
  }
}

/// Brings the elements into the form in which LLVM stores them.
static llvm::Error normalize(MutableArrayRef<char> data,
                             const NpyHeader &header, NumberFormat format) {
  size_t part = header.kind == 'c' ? header.bytes / 2 : header.bytes;
  if (header.isBigEndian)
    for (char *next = data.begin(); next != data.end(); next += part)
      std::reverse(next, next + part);
  bool fits = true;
  mapNarrowElements(data, format, [&](uint64_t bits) -> uint64_t {
    if (format.kind == 'b')
      return bits != 0;
    fits &= header.kind != 'i'
                ? llvm::isUIntN(format.width, bits)
                : llvm::isIntN(format.width,
                               llvm::SignExtend64(bits, 8 * format.bytes));
    return bits & llvm::maxUIntN(format.width);
  });
  if (!fits)
    return createStringError("it holds a value that does not fit in %u bits",
                             format.width);
  return llvm::Error::success();
}

llvm::Expected<NpyArray> NpyArray::read(StringRef path, Type type) {
  std::optional<NumberFormat> format =
      getNumberFormat(getElementTypeOrSelf(type));
  if (!format || !isPrintable(type))
    return createStringError(
        "only numbers, and tensors and memrefs of them, can be given");
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false,
                                          /*RequiresNullTerminator=*/false);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  StringRef rest = (*file)->getBuffer();
  NpyHeader header;
  if (llvm::Error error = NpyHeader::consume(rest).moveInto(header))
    return error;
  if (llvm::Error error = checkFit(header, type, *format))
    return error;

  // An empty array's other sizes make its strides, so they must not overflow
  // either.
  std::optional<int64_t> span = header.bytes;
  for (int64_t size : header.shape)
    span = span ? llvm::checkedMul(*span, std::max<int64_t>(size, 1)) : span;
  if (!span)
    return createStringError("its shape " + header.getShapeText() +
                             " is too large");
  size_t bytes = llvm::is_contained(header.shape, 0) ? 0 : *span;
  if (rest.size() < bytes)
    return createStringError(
        "it is truncated: its shape " + header.getShapeText() + " needs " +
        Twine(bytes) + " bytes of data, but it has " + Twine(rest.size()));

  NpyArray array;
  array.data = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      bytes, "", llvm::Align(64));
  if (!array.data)
    return createStringError("there is no memory for its " + Twine(bytes) +
                             " bytes");
  SmallVector<int64_t> rowMajor = computeSuffixProduct(header.shape),
                       strides = rowMajor;
  if (header.isFortranOrder) {
    strides =
        computeSuffixProduct(llvm::to_vector(llvm::reverse(header.shape)));
    std::reverse(strides.begin(), strides.end());
  }
  if (bytes)
    gather(array.data->getBufferStart(), rest.data(), header.bytes,
           header.shape, strides);
  if (llvm::Error error = normalize(array.data->getBuffer(), header, *format))
    return error;

  auto address = reinterpret_cast<intptr_t>(array.getData());
  array.shape.assign(header.shape.begin(), header.shape.end());
  array.descriptor = {address, address, 0};
  llvm::append_range(array.descriptor, header.shape);
  llvm::append_range(array.descriptor, rowMajor);
  return array;
}

static std::string encode(const HostArray &array) {
  NpyHeader header;
  header.kind = array.format.kind;
  header.bytes = array.format.bytes;
  header.shape.assign(array.sizes.begin(), array.sizes.end());
  std::string file;
  llvm::raw_string_ostream out(file);
  header.write(out);
  if (llvm::is_contained(array.sizes, 0))
    return file;

  size_t start = file.size();
  file.resize(start + ShapedType::getNumElements(array.sizes) * header.bytes);
  gather(&file[start], array.data, header.bytes, array.sizes, array.strides);
  mapNarrowElements({&file[start], file.size() - start}, array.format,
                    [&](uint64_t bits) -> uint64_t {
                      unsigned width = array.format.width;
                      return header.kind == 'i'
                                 ? llvm::SignExtend64(bits, width)
                                 : bits & llvm::maxUIntN(width);
                    });
  return file;
}

} // namespace mlir::braid

void braidRunKeep(uintptr_t type, const void *value, uintptr_t contents) {
  *reinterpret_cast<std::string *>(contents) = mlir::braid::encode(
      {mlir::Type::getFromOpaquePointer(reinterpret_cast<void *>(type)),
       value});
}
