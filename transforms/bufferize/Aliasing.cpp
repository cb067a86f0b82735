#include "Aliasing.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

void AliasTracker::define(Value value, View view) {
  views[value] = view;
  LifetimeWalker::define(value);
}

void AliasTracker::retain(Value value) {
  Buffer *buffer = views.at(value).buffer;
  buffer->values.push_back(value);
  hold(buffer, buffer->pins.empty() ? buffer->holder : value.getDefiningOp());
}

View AliasTracker::makeView(Value origin, StringRef readOnlyReason) {
  return {&buffers.emplace_back(Buffer{readOnlyReason, origin}), origin};
}

View AliasTracker::share(Value origin, ArrayRef<Buffer *> shared) {
  View view = makeView(origin, "the tensor may share its buffer with another");
  SmallVector<Buffer *> pins;
  for (Buffer *buffer : shared)
    collectPins(buffer, pins);
  SmallPtrSet<Buffer *, 4> seen;
  for (Buffer *pin : pins)
    if (seen.insert(pin).second)
      view.buffer->pins.push_back(pin);
  return view;
}

View AliasTracker::splitPart(Value origin, const View &whole, bool isWritable) {
  View view = share(origin, whole.buffer);
  view.buffer->readOnlyReason =
      isWritable ? "" : "the slice stays in the tensor that it was taken from";
  view.buffer->isExposed = whole.buffer->isExposed;
  view.slice = whole.slice;
  view.isUndefined = whole.isUndefined;
  return view;
}

void AliasTracker::mergePart(Buffer *part, Buffer *whole) {
  for (Value value : std::exchange(part->values, {})) {
    if (!isAlive(value) || views.at(value).buffer != part)
      continue;
    views[value].buffer = whole;
    retain(value);
    drop(part);
  }
}

void AliasTracker::collectPins(Buffer *buffer,
                               SmallVectorImpl<Buffer *> &pins) {
  // A buffer pins the pins of its pins too, so one level is all of them.
  if (buffer->isWritable() && buffer->users)
    pins.push_back(buffer);
  for (Buffer *pin : buffer->pins)
    if (pin->users)
      pins.push_back(pin);
}

void AliasTracker::hold(Buffer *buffer, Operation *holder) {
  buffer->holder = holder;
  if (buffer->users++)
    return;
  for (Buffer *pin : buffer->pins) {
    pin->sharers.push_back(buffer);
    hold(pin, holder);
  }
}

void AliasTracker::drop(Buffer *buffer) {
  if (--buffer->users == 0)
    for (Buffer *pin : buffer->pins)
      drop(pin);
}

void AliasTracker::openSlice(Operation *extraction) {
  hold(openSlices[extraction] = getView(extraction->getResult(0)).buffer,
       extraction);
}

void AliasTracker::closeSlice(Operation *extraction) {
  drop(openSlices.at(extraction));
  openSlices.erase(extraction);
}

unsigned AliasTracker::countOpenSlices(const View &view) const {
  unsigned count = 0;
  for (Operation *slice = view.slice; slice;) {
    count += openSlices.lookup(slice) == view.buffer;
    slice = getView(slice->getOperand(0)).slice;
  }
  return count;
}

Value AliasTracker::findLiveValue(Buffer *buffer,
                                  function_ref<bool(Value)> isIgnored) {
  // Dropping the dead as they are passed keeps all searches together linear.
  SmallVectorImpl<Value> &values = buffer->values;
  for (size_t i = values.size(); i-- > 0;) {
    if (!isAlive(values[i])) {
      values[i] = values.back();
      values.pop_back();
    } else if (!isIgnored(values[i])) {
      return values[i];
    }
  }
  return nullptr;
}

unsigned AliasTracker::collectLiveValues(Buffer *buffer,
                                         SetVector<Value> &values) {
  if (buffer->users > maxSearched)
    return buffer->users;
  size_t before = values.size();
  findLiveValue(buffer, [&](Value value) {
    values.insert(value);
    return true;
  });
  unsigned others = buffer->users - (values.size() - before);
  SmallPtrSet<Buffer *, 4> seen;
  llvm::erase_if(buffer->sharers, [&](Buffer *sharer) {
    return !sharer->users || !seen.insert(sharer).second;
  });
  for (Buffer *sharer : buffer->sharers)
    if (sharer->sharers.empty() && !collectLiveValues(sharer, values))
      --others;
  return others;
}
