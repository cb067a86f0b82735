#include "Aliasing.h"

#include "mlir/IR/AsmState.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

void AliasTracker::define(Value value, View view) {
  views[value] = view;
  LifetimeWalker::define(value);
}

void AliasTracker::retain(Value value) {
  Buffer *buffer = views.at(value).buffer;
  buffer->values.push_back(value);
  hold(buffer, buffer->bases.empty() ? buffer->holder : value.getDefiningOp());
}

View AliasTracker::makeView(Value origin, std::optional<Reason> whyReadOnly) {
  return makeView(origin, &buffers.emplace_back(Buffer{whyReadOnly, origin}));
}

View AliasTracker::makeView(Value origin, Buffer *buffer) {
  return {buffer, subsets.getWhole(origin.getType()), origin};
}

Buffer *AliasTracker::merge(Value origin, ArrayRef<Buffer *> merged) {
  Buffer *result = &buffers.emplace_back(Buffer{Reason::MayAlias, origin});
  SmallVector<Buffer *> bases;
  for (Buffer *buffer : merged)
    collectBases(buffer, bases);
  SmallPtrSet<Buffer *, 4> seen;
  for (Buffer *base : bases)
    if (seen.insert(base).second)
      result->bases.push_back(base);
  return result;
}

void AliasTracker::collectBases(Buffer *buffer,
                                SmallVectorImpl<Buffer *> &bases) {
  // The bases of a base are bases too, so one level is all of them.
  if (buffer->isWritable() && buffer->users)
    bases.push_back(buffer);
  for (Buffer *base : buffer->bases)
    if (base->users)
      bases.push_back(base);
}

void AliasTracker::hold(Buffer *buffer, Operation *holder) {
  buffer->holder = holder;
  if (buffer->users++)
    return;
  for (Buffer *base : buffer->bases) {
    base->derived.push_back(buffer);
    hold(base, holder);
  }
}

void AliasTracker::drop(Buffer *buffer) {
  assert(buffer->users && "dropped more often than held");
  if (--buffer->users == 0)
    for (Buffer *base : buffer->bases)
      drop(base);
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
  llvm::erase_if(buffer->derived, [&](Buffer *other) {
    return !other->users || !seen.insert(other).second;
  });
  for (Buffer *other : buffer->derived)
    if (other->derived.empty() && !collectLiveValues(other, values))
      --others;
  return others;
}

void AliasTracker::printViews(Operation *function, raw_ostream &out,
                              AsmState &names) const {
  auto print = [&](ValueRange values) {
    for (Value value : values) {
      View view = getView(value);
      if (!view.buffer)
        continue;
      value.printAsOperand(out << "  ", names);
      if (view.buffer->origin)
        view.buffer->origin.printAsOperand(out << " lies in ", names);
      else
        out << " lies in any of several buffers";
      view.subset->print(out, names);
      out << (view.buffer->isWritable() ? "\n" : ", read-only\n");
    }
  };
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    print(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        print(block.getArguments());
  });
}
