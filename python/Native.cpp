// The module braid._native. It trusts the package to check what it passes.

#include "braid-c/Library.h"
#include "braid-c/Register.h"
#include "mlir-c/RegisterEverything.h"
#include "python/Unit.h"

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cstdlib>
#include <deque>
#include <memory>
#include <unistd.h>

namespace nb = nanobind;
using namespace mlir::braid::python;

/// What a program says need not be UTF-8.
static nb::object decode(const std::string &text) {
  return nb::steal(PyUnicode_DecodeUTF8(
      text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace"));
}

static nb::list toList(const std::vector<Diagnostic> &diagnostics) {
  nb::list list;
  for (const auto &[severity, message, file, line, column] : diagnostics)
    list.append(
        nb::make_tuple(severity, decode(message), decode(file), line, column));
  return list;
}

namespace {

/// As Python exits, it ends a thread that asks for the GIL by unwinding it,
/// which aborts in C++ code. Such a thread waits here instead.
class WithoutGil {
public:
  WithoutGil() : state(PyEval_SaveThread()) {}
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state);
    } catch (...) {
      while (true)
        pause();
    }
  }
  WithoutGil(const WithoutGil &) = delete;
  WithoutGil &operator=(const WithoutGil &) = delete;

private:
  PyThreadState *state;
};

/// An array's memory, held for the length of a call.
struct Buffer : Py_buffer {
  explicit Buffer(nb::handle array) {
    if (PyObject_GetBuffer(array.ptr(), this, PyBUF_STRIDES))
      throw nb::python_error();
  }
  ~Buffer() { PyBuffer_Release(this); }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
};

/// The words of a memref descriptor, before its sizes and strides.
enum : uint8_t { kAllocated, kAligned, kOffset, kSizes };

class Library {
public:
  Library(const nb::bytes &source, const std::string &name,
          const std::string &options, const std::vector<std::string> &entries,
          const std::vector<std::string> &sharedLibs);
  ~Library() { mlirBraidLibraryDestroy(library); }
  Library(const Library &) = delete;
  Library &operator=(const Library &) = delete;

  nb::list getDiagnostics() const { return toList(unit->diagnostics); }
  nb::list getFunctions() const;
  nb::object call(intptr_t function, nb::list arrays) const;

private:
  std::unique_ptr<Unit> unit;
  MlirBraidLibrary library = {nullptr};
};

} // namespace

Library::Library(const nb::bytes &source, const std::string &name,
                 const std::string &options,
                 const std::vector<std::string> &entries,
                 const std::vector<std::string> &sharedLibs) {
  std::string text(source.c_str(), source.size());
  WithoutGil released;
  unit = std::make_unique<Unit>(text, name);
  if (mlirModuleIsNull(unit->module))
    return;
  auto toRefs = [](const std::vector<std::string> &strings) {
    std::vector<MlirStringRef> refs(strings.size());
    std::transform(strings.begin(), strings.end(), refs.begin(), toRef);
    return refs;
  };
  library = mlirBraidLibraryCreate(
      unit->module, toRef(options), static_cast<intptr_t>(entries.size()),
      toRefs(entries).data(), static_cast<intptr_t>(sharedLibs.size()),
      toRefs(sharedLibs).data());
  unit->releaseModule();
}

nb::list Library::getFunctions() const {
  nb::list functions;
  intptr_t count = library.ptr ? mlirBraidLibraryGetNumFunctions(library) : 0;
  for (intptr_t function = 0; function < count; ++function) {
    nb::list parameters;
    for (intptr_t i = 0;
         i < mlirBraidLibraryGetNumParameters(library, function); ++i) {
      MlirBraidParameter parameter =
          mlirBraidLibraryGetParameter(library, function, i);
      auto copy = [&](const int64_t *extents) {
        return std::vector(extents, extents + parameter.rank);
      };
      std::string type;
      mlirTypePrint(parameter.type, appendTo, &type);
      parameters.append(nb::make_tuple(
          static_cast<int>(parameter.role), type,
          parameter.kind + std::to_string(parameter.elementBytes),
          parameter.rank < 0 ? std::nullopt
                             : std::optional(copy(parameter.sizes)),
          parameter.strides ? std::optional(copy(parameter.strides))
                            : std::nullopt));
    }
    std::string name;
    appendTo(mlirBraidLibraryGetName(library, function), &name);
    functions.append(nb::make_tuple(decode(name), parameters));
  }
  return functions;
}

static void describe(const Buffer &buffer, const MlirBraidParameter &parameter,
                     std::vector<int64_t> &descriptor) {
  descriptor[kAllocated] = descriptor[kAligned] =
      reinterpret_cast<intptr_t>(buffer.buf);
  int64_t *sizes = descriptor.data() + kSizes,
          *strides = sizes + parameter.rank, span = 1;
  // NumPy's stride may be anything where the size is 1.
  for (intptr_t dim = parameter.rank - 1; dim >= 0; span *= sizes[dim--]) {
    sizes[dim] = buffer.shape[dim];
    strides[dim] = !parameter.strides ? span
                   : parameter.strides[dim] >= 0
                       ? parameter.strides[dim]
                       : buffer.strides[dim] / buffer.itemsize;
  }
}

/// Returns an array of bytes, with a last dimension for those of one element.
static nb::object wrapResult(const MlirBraidParameter &parameter,
                             const std::vector<int64_t> &descriptor) {
  auto bytes = static_cast<int64_t>(parameter.elementBytes);
  const int64_t *sizes = descriptor.data() + kSizes;
  std::vector<size_t> shape(sizes, sizes + parameter.rank);
  std::vector<int64_t> strides(sizes + parameter.rank,
                               sizes + 2 * parameter.rank);
  for (int64_t &stride : strides)
    stride *= bytes;
  shape.push_back(bytes);
  strides.push_back(1);
  // Without an owner, nanobind copies.
  nb::object owner;
  if (parameter.role == MlirBraidAllocated && descriptor[kAllocated])
    owner = nb::capsule(reinterpret_cast<void *>(descriptor[kAllocated]),
                        [](void *memory) noexcept { std::free(memory); });
  auto *data = reinterpret_cast<uint8_t *>(descriptor[kAligned] +
                                           descriptor[kOffset] * bytes);
  return nb::cast(nb::ndarray<nb::numpy, uint8_t>(
                      data, shape.size(), shape.data(), owner, strides.data()),
                  nb::rv_policy::automatic);
}

/// `arrays` has an item for each parameter. A result that the function
/// allocates takes the place of its item. Returns the error, or `None`.
nb::object Library::call(intptr_t function, nb::list arrays) const {
  size_t count = arrays.size();
  std::deque<Buffer> buffers;
  std::vector<MlirBraidParameter> parameters(count);
  std::vector<std::vector<int64_t>> descriptors(count);
  std::vector<void *> slots(count);
  for (size_t i = 0; i < count; ++i) {
    const MlirBraidParameter &parameter = parameters[i] =
        mlirBraidLibraryGetParameter(library, function,
                                     static_cast<intptr_t>(i));
    if (parameter.rank < 0) {
      slots[i] = buffers.emplace_back(arrays[i]).buf;
      continue;
    }
    descriptors[i].resize(kSizes + 2 * parameter.rank);
    slots[i] = descriptors[i].data();
    if (parameter.role < MlirBraidAllocated)
      describe(buffers.emplace_back(arrays[i]), parameter, descriptors[i]);
  }

  std::string error;
  MlirLogicalResult result;
  {
    WithoutGil released;
    result =
        mlirBraidLibraryCall(library, function, slots.data(), appendTo, &error);
  }
  if (mlirLogicalResultIsFailure(result))
    return decode(error);
  for (size_t i = 0; i < count; ++i)
    if (parameters[i].role >= MlirBraidAllocated)
      arrays[i] = wrapResult(parameters[i], descriptors[i]);
  return nb::none();
}

static nb::tuple opt(const nb::bytes &source, const std::string &name,
                     const std::string &pipeline) {
  std::string text(source.c_str(), source.size());
  std::optional<std::string> output;
  std::vector<Diagnostic> diagnostics;
  {
    WithoutGil released;
    Unit unit(text, name);
    if (!mlirModuleIsNull(unit.module) && unit.runPasses(pipeline))
      mlirOperationPrint(mlirModuleGetOperation(unit.module), appendTo,
                         &output.emplace());
    diagnostics = std::move(unit.diagnostics);
  }
  return nb::make_tuple(output, toList(diagnostics));
}

// NOLINTNEXTLINE: the macro's names and parameters are nanobind's.
NB_MODULE(_native, module) {
  // A daemon thread may hold a module to the end.
  nb::set_leak_warnings(false);
  mlirRegisterAllPasses();
  mlirBraidRegisterPasses();
  MlirStringRef version = mlirBraidGetVersion();
  module.attr("version") = nb::str(version.data, version.length);
  module.def("opt", opt);
  nb::class_<Library>(module, "Library")
      .def(nb::init<const nb::bytes &, const std::string &, const std::string &,
                    const std::vector<std::string> &,
                    const std::vector<std::string> &>())
      .def("diagnostics", &Library::getDiagnostics)
      .def("functions", &Library::getFunctions)
      .def("call", &Library::call);
}
