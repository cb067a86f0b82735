#include "braid-c/Library.h"

#include "braid/tools/Driver.h"
#include "braid/tools/program/Library.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassOptions.h"

#include <mutex>

using namespace mlir;
using namespace mlir::braid;

namespace {
struct LibraryFlags : PassPipelineOptions<LibraryFlags> {
  Option<bool> optimize{*this, "optimize", llvm::cl::init(true)};
  Option<bool> fastMath{*this, "fast-math"};
  Option<bool> planMemory{*this, "plan-memory"};
  Option<int> threads{*this, "threads"};
  Option<int> level{*this, "level", llvm::cl::init(3)};
};
} // namespace

static Library &getLibrary(MlirBraidLibrary library) {
  return *static_cast<Library *>(library.ptr);
}

MlirModule mlirBraidModuleParse(MlirContext context, MlirStringRef source,
                                MlirStringRef name) {
  // The parser needs a zero byte at the end.
  auto input =
      llvm::MemoryBuffer::getMemBufferCopy(unwrap(source), unwrap(name));
  if (std::optional<Position> deep =
          findExcessNesting(*input, unwrap(context)->getDialectRegistry())) {
    emitError(FileLineColLoc::get(unwrap(context), unwrap(name), deep->line,
                                  deep->column),
              describeNestingLimit());
    return {nullptr};
  }
  return wrap(parseSourceString<ModuleOp>(input->getBuffer(), unwrap(context),
                                          unwrap(name))
                  .release());
}

static FailureOr<Library::Options> parseOptions(StringRef text, Location loc) {
  // Making options touches LLVM's list of them.
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  LibraryFlags flags;
  std::string error;
  llvm::raw_string_ostream errors(error);
  if (failed(flags.parseFromString(text, errors)))
    return emitError(loc) << "invalid options '" << text << "' "
                          << StringRef(error).trim();
  if (flags.threads < 0 || flags.threads > static_cast<int>(kMaxThreads))
    return emitError(loc) << "threads must be from 1 to " << kMaxThreads
                          << ", or 0 for one on each core";
  if (flags.level < 0 || flags.level > 3)
    return emitError(loc, "level must be from 0 to 3");
  if (flags.fastMath && !flags.optimize)
    return emitError(loc,
                     "fast math is an option of the optimizer, which is off");
  Library::Options options;
  options.lowering.optimize = flags.optimize;
  options.lowering.fastMath = flags.fastMath;
  options.lowering.parallel = flags.threads != 1;
  if (flags.planMemory)
    options.lowering.arena = "alloc";
  options.threads = flags.threads;
  options.level = flags.level;
  return options;
}

MlirBraidLibrary mlirBraidLibraryCreate(MlirModule module,
                                        MlirStringRef options,
                                        intptr_t numEntries,
                                        const MlirStringRef *entries,
                                        intptr_t numSharedLibs,
                                        const MlirStringRef *sharedLibs) {
  FailureOr<Library::Options> parsed = parseOptions(
      unwrap(options), UnknownLoc::get(unwrap(module).getContext()));
  if (failed(parsed))
    return {nullptr};
  for (MlirStringRef entry : ArrayRef(entries, numEntries))
    parsed->entries.push_back(unwrap(entry).str());
  for (MlirStringRef path : ArrayRef(sharedLibs, numSharedLibs))
    parsed->libraryPaths.push_back(unwrap(path).str());
  return {Library::create(unwrap(module), *parsed).release()};
}

void mlirBraidLibraryDestroy(MlirBraidLibrary library) {
  delete static_cast<Library *>(library.ptr);
}

intptr_t mlirBraidLibraryGetNumFunctions(MlirBraidLibrary library) {
  return static_cast<intptr_t>(getLibrary(library).getExports().size());
}

MlirStringRef mlirBraidLibraryGetName(MlirBraidLibrary library,
                                      intptr_t function) {
  return wrap(StringRef(getLibrary(library).getExports()[function].name));
}

intptr_t mlirBraidLibraryGetNumParameters(MlirBraidLibrary library,
                                          intptr_t function) {
  return static_cast<intptr_t>(
      getLibrary(library).getExports()[function].parameters.size());
}

static MlirBraidRole wrapRole(Parameter::Role role) {
  switch (role) {
  case Parameter::Role::In:
    return MlirBraidIn;
  case Parameter::Role::InOut:
    return MlirBraidInOut;
  case Parameter::Role::Out:
    return MlirBraidOut;
  case Parameter::Role::Allocated:
    return MlirBraidAllocated;
  case Parameter::Role::View:
    return MlirBraidView;
  case Parameter::Role::Workspace:
    break;
  }
  llvm_unreachable("a library allocates its own arenas");
}

MlirBraidParameter mlirBraidLibraryGetParameter(MlirBraidLibrary library,
                                                intptr_t function,
                                                intptr_t position) {
  const Parameter &parameter =
      getLibrary(library).getExports()[function].parameters[position];
  MemRefType buffer = parameter.buffer;
  return {wrapRole(parameter.role),
          wrap(parameter.type),
          parameter.format.kind,
          parameter.format.bytes,
          buffer ? buffer.getRank() : -1,
          buffer ? buffer.getShape().data() : nullptr,
          parameter.strides.empty() ? nullptr : parameter.strides.data()};
}

MlirLogicalResult mlirBraidLibraryCall(MlirBraidLibrary library,
                                       intptr_t function, void **slots,
                                       MlirStringCallback onError,
                                       void *userData) {
  std::optional<std::string> error = getLibrary(library).call(function, slots);
  if (error)
    onError(wrap(StringRef(*error)), userData);
  return wrap(failure(error.has_value()));
}
