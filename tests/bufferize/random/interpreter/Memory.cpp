// Storage, and the checks on each access to it.

#include "Machine.h"

#include "llvm/ADT/DenseSet.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::test;

/// Sizes, strides and offsets stay below this, so no address overflows.
static constexpr int64_t extentLimit = 1 << 26;

static bool isModest(int64_t extent) {
  return extent > -extentLimit && extent < extentLimit;
}

Indices test::getRowMajorStrides(ArrayRef<int64_t> sizes) {
  Indices strides(sizes.size());
  uint64_t stride = 1;
  for (size_t dim = sizes.size(); dim--; stride *= sizes[dim])
    strides[dim] = stride;
  return strides;
}

Array *Machine::view(const Array *base, int64_t offset, ArrayRef<int64_t> sizes,
                     ArrayRef<int64_t> strides) {
  spend(8);
  auto *array = new (arena)
      Array{base->storage, sizes.copy(arena), strides.copy(arena), offset,
            base->origin,  base->span,        base->byteView};
  if (require(llvm::all_of(sizes, [](int64_t size) { return size >= 0; }),
              "negative size") &&
      require(isModest(offset) && llvm::all_of(sizes, isModest) &&
                  llvm::all_of(strides, isModest),
              "size limit"))
    return array;
  array->sizes = array->strides = ArrayRef(Indices(sizes.size())).copy(arena);
  array->offset = 0;
  return array;
}

Array *Machine::allocate(ArrayRef<int64_t> sizes, Storage::Kind kind) {
  Array base{new (arena) Storage{{}, kind}, {}, {}};
  Array *array = view(&base, 0, sizes, getRowMajorStrides(sizes));
  int64_t count = 1;
  for (int64_t size : array->sizes)
    count = std::min(count * size, extentLimit);
  if (!require(isModest(count), "size limit") || !spend(count)) {
    // Keeps the rank, and a cell for each index.
    array->sizes = ArrayRef(Indices(sizes.size())).copy(arena);
    count = sizes.empty();
  }
  Cell *cells = arena.Allocate<Cell>(count);
  std::uninitialized_fill_n(cells, count, Cell());
  array->storage->cells = {cells, size_t(count)};
  outcome.leaks += kind == Storage::Heap;
  if (kind == Storage::Stack)
    frame->allocas.push_back(array->storage);
  return array;
}

void Machine::separate(Array *array, int64_t bytes) {
  auto make = [&](auto initial, size_t count) {
    auto *items = arena.Allocate<decltype(initial)>(count);
    std::uninitialized_fill_n(items, count, initial);
    return MutableArrayRef(items, count);
  };
  Storage &storage = *array->storage;
  if (storage.writers.empty())
    storage.writers =
        make(static_cast<const ByteView *>(nullptr), storage.cells.size());
  array->byteView = new (arena) ByteView{make(false, bytes), array->origin};
}

Array *Machine::duplicate(const Array *array, Storage::Kind kind) {
  Array *result = allocate(array->sizes, kind);
  Cell *cell = result->getCells().data();
  forEachIndex(result->sizes,
               [&](ArrayRef<int64_t> index) { *cell++ = load(array, index); });
  return result;
}

const Array *Machine::getUpdated(Value destination) {
  const Array *array = getArray(destination);
  if (array->isBuffer())
    return array;
  Array *result = allocate(array->sizes);
  if (!hasStopped())
    llvm::copy(array->getCells(), result->getCells().begin());
  result->home = array->home;
  result->homeAddresses = array->homeAddresses;
  return result;
}

int64_t Machine::getBytes(const Array *array, Type type) {
  int64_t bytes = llvm::divideCeil(getFormat(type).width, 8);
  for (int64_t size : array->sizes)
    bytes *= size;
  return bytes;
}

void Machine::countAllocation(Value buffer) {
  const Array *array = getArray(buffer);
  array->storage->countedBytes = getBytes(array, buffer.getType());
  ++outcome.allocations;
  outcome.liveBytes += array->storage->countedBytes;
  outcome.peakBytes = std::max(outcome.peakBytes, outcome.liveBytes);
}

void Machine::free(const Array *array) {
  Storage::Kind &kind = array->storage->kind;
  if (!require(kind != Storage::Freed, "double free") ||
      !require(kind == Storage::Heap || kind == Storage::Lent, "invalid free"))
    return;
  outcome.leaks -= kind == Storage::Heap;
  outcome.liveBytes -= array->storage->countedBytes;
  kind = Storage::Freed;
}

int64_t Machine::getAddress(const Array *array, ArrayRef<int64_t> index) {
  if (!require(index.size() == array->getRank(), "mismatched shapes"))
    return 0;
  int64_t address = array->offset;
  for (size_t dim = 0; dim < index.size(); ++dim) {
    if (!require(uint64_t(index[dim]) < uint64_t(array->sizes[dim]),
                 "access out of bounds"))
      return 0;
    address += index[dim] * array->strides[dim];
  }
  return address;
}

void Machine::logAccess(Iteration iteration, const Cell *cell, bool writes) {
  spend(1);
  Accesses &earlier = (*iteration.log)[cell];
  auto isAlone = [&](int64_t other) {
    return other == Accesses::none || other == iteration.number;
  };
  require(isAlone(earlier.writer) && (!writes || isAlone(earlier.reader)),
          "race between iterations");
  if (writes)
    earlier.writer = iteration.number;
  else
    earlier.reader =
        isAlone(earlier.reader) ? iteration.number : Accesses::several;
}

Cell &Machine::access(const Array *array, int64_t position, bool writes) {
  Storage &storage = *array->storage;
  if (storage.kind >= Storage::Freed)
    fail(storage.kind == Storage::Freed        ? "use after free"
         : storage.kind == Storage::OutOfScope ? "use after scope"
                                               : "use of a poison memref");
  if (!require(uint64_t(position) < storage.cells.size(),
               "access out of bounds"))
    return nowhere;
  require(!writes || !storage.isConstant, "write to a constant");
  Cell &cell = storage.cells[position];
  if (const ByteView *view = array->byteView) {
    if (!require(uint64_t(position - view->origin) < view->isWritten.size(),
                 "access out of bounds"))
      return nowhere;
    bool &isWritten = view->isWritten[position - view->origin];
    isWritten |= writes;
    if (writes)
      storage.writers[position] = view;
    if (storage.writers[position] != view) {
      require(!isWritten, "two live buffers overlap");
      return nowhere = Cell();
    }
  }
  if (storage.kind != Storage::Immutable)
    for (Iteration iteration : frame->iterations)
      logAccess(iteration, &cell, writes);
  return cell;
}

Cell Machine::loadAt(const Array *array, int64_t address) {
  int64_t first = array->origin + address * array->span;
  // The last byte has the sign.
  Cell cell = access(array, first + array->span - 1, /*writes=*/false);
  for (int64_t i = array->span - 1; i--;) {
    Cell byte = access(array, first + i, /*writes=*/false);
    cell = {int64_t(uint64_t(cell.bits) << 8 | uint8_t(byte.bits)),
            cell.defined && byte.defined};
  }
  return cell;
}

void Machine::storeAt(const Array *array, int64_t address, Cell cell) {
  int64_t first = array->origin + address * array->span;
  if (array->span == 1) {
    access(array, first, /*writes=*/true) = cell;
    return;
  }
  for (int64_t i = 0; i < array->span; ++i)
    access(array, first + i, /*writes=*/true) = {int8_t(cell.bits >> 8 * i),
                                                 cell.defined};
}

void Machine::copy(const Array *from, const Array *to) {
  if (!requireShape(from->sizes, to->sizes))
    return;
  if (from->storage == to->storage) {
    auto getCell = [&](const Array *array, ArrayRef<int64_t> index) {
      return array->origin + getAddress(array, index) * array->span;
    };
    // An element may be copied onto itself.
    DenseSet<int64_t> written;
    forEachIndex(to->sizes, [&](ArrayRef<int64_t> index) {
      if (getCell(from, index) != getCell(to, index))
        written.insert(getCell(to, index));
    });
    forEachIndex(from->sizes, [&](ArrayRef<int64_t> index) {
      require(!written.contains(getCell(from, index)), "overlapping copy");
    });
  }
  forEachIndex(from->sizes, [&](ArrayRef<int64_t> index) {
    store(to, index, load(from, index));
  });
}
