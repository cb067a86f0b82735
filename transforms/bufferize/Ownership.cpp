#include "Ownership.h"

#include "Markers.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

HandleId OwnershipTracker::makeHandle(MemRefType type, unsigned depth,
                                      Value adopted, HandleId ancestor) {
  HandleId id = plan.handles.size();
  ancestor = ancestor == noHandle ? id : plan.handles[ancestor].ancestor;
  plan.handles.push_back({type, depth, adopted, ancestor, id});
  return id;
}

Group *OwnershipTracker::makeGroup(ArrayRef<HandleId> handles,
                                   ArrayRef<Group *> pins) {
  Group &group = groups.emplace_back();
  llvm::append_range(group.handles, handles);
  SmallPtrSet<Group *, 4> seen;
  for (Group *pin : pins) {
    if (!pin)
      group.mayBorrow = true;
    else if (seen.insert(pin).second)
      group.pins.push_back(pin);
  }
  return &group;
}

void OwnershipTracker::define(Value value, Group *group) {
  if (!group)
    return;
  groupOf[value] = group;
  LifetimeWalker::define(value);
}

void OwnershipTracker::hold(Group *group) {
  for (SmallVector<Group *> pending{group}; !pending.empty();)
    if (Group *next = pending.pop_back_val(); next->users++ == 0)
      llvm::append_range(pending, next->pins);
}

void OwnershipTracker::drop(Group *group) {
  for (SmallVector<Group *> pending{group}; !pending.empty();) {
    Group *next = pending.pop_back_val();
    if (--next->users)
      continue;
    llvm::append_range(pending, next->pins);
    if (graveyard)
      graveyard->push_back(next);
    else
      for (HandleId handle : next->handles)
        putSpare(*scope, handle, cursor);
  }
}

void OwnershipTracker::killKeepingHandles(Value value) {
  SmallVector<Group *> dead;
  graveyard = &dead;
  kill(value);
  graveyard = nullptr;
}

HandleId OwnershipTracker::takeSpare(Scope &from, MemRefType type,
                                     Operation *before) {
  if (from.borrow && from.pool[type].empty())
    return from.borrow(type);
  return takeOwnSpare(from, type, before);
}

HandleId OwnershipTracker::takeOwnSpare(Scope &from, MemRefType type,
                                        Operation *before) {
  if (Handles &spares = from.pool[type]; !spares.empty())
    return spares.pop_back_val();
  HandleId handle = makeHandle(type, from.depth);
  plan.steps.push_back({before, step::Allocate{handle}});
  return handle;
}

void OwnershipTracker::putSpare(Scope &into, HandleId handle,
                                Operation *before) {
  // An op that makes its own buffer makes another in the next iteration. As a
  // spare, this one would displace a buffer that has grown to its size.
  const Handle &known = plan.handles[plan.resolve(handle)];
  bool isTransient = known.adopted && !isTaskValue(known.adopted) &&
                     known.depth >= into.depth && !known.type.hasStaticShape();
  if (into.borrow && !isTransient)
    into.pool[known.type].push_back(plan.resolve(handle));
  else
    plan.steps.push_back({before, step::Free{handle}});
}

Arrival OwnershipTracker::arrive(Operation *op, ValueRange values,
                                 ValueRange targets) {
  SmallVector<Group *> dead;
  graveyard = &dead;
  killOperands(op);
  graveyard = nullptr;

  Arrival arrival{op, scope};
  DenseMap<Group *, unsigned> claims;
  for (auto [index, value, target] : llvm::enumerate(values, targets)) {
    Arrival::Slot &slot = arrival.slots.emplace_back();
    if (!families.lookup(target))
      continue;
    slot.value = value;
    slot.borrows = !getGroup(value);
    for (SmallVector<Group *> pending(!slot.borrows, getGroup(value));
         !pending.empty();) {
      Group *group = pending.pop_back_val();
      if (group->users) {
        slot.outside.push_back(group);
        continue;
      }
      auto [claim, isNew] = claims.try_emplace(group, index);
      if (!isNew) {
        arrival.links.emplace_back(claim->second, index);
        continue;
      }
      slot.absorbed.push_back(group);
      llvm::append_range(slot.handles, group->handles);
      llvm::append_range(pending, group->pins);
    }
  }
  for (Group *group : dead)
    if (!claims.contains(group))
      for (HandleId handle : group->handles)
        putSpare(*scope, handle, op->getNextNode() ? op->getNextNode() : op);
  return arrival;
}

SmallVector<Bundle>
OwnershipTracker::makeBundles(ValueRange targets,
                              const llvm::IntEqClasses &classes) const {
  SmallVector<Bundle> bundles;
  DenseMap<unsigned, unsigned> indices;
  for (auto [slot, target] : llvm::enumerate(targets)) {
    std::optional<unsigned> family = families.lookup(target);
    if (!family)
      continue;
    auto [index, isNew] =
        indices.try_emplace(classes.findLeader(slot), bundles.size());
    if (isNew)
      bundles.push_back({{}, *family, families.getHandleType(*family)});
    bundles[index->second].slots.push_back(slot);
  }
  return bundles;
}

Handles OwnershipTracker::pack(Arrival &arrival, const Bundle &bundle) {
  Handles handles;
  for (unsigned slot : bundle.slots)
    llvm::append_range(handles, arrival.slots[slot].handles);
  if (handles.size() <= bundle.slots.size())
    return handles;

  // Afterwards, each value lies in a handle at or before its own position.
  unsigned depth = arrival.scope->depth;
  for (auto [position, slot] : llvm::enumerate(bundle.slots)) {
    for (HandleId &later : llvm::drop_begin(handles, position + 1)) {
      HandleId &own = handles[position];
      step::Sort sort{arrival.slots[slot].value, own, later,
                      makeHandle(bundle.type, depth),
                      makeHandle(bundle.type, depth)};
      own = sort.newFirst;
      later = sort.newSecond;
      plan.steps.push_back({arrival.op, sort});
    }
  }
  while (handles.size() > bundle.slots.size())
    putSpare(*arrival.scope, handles.pop_back_val(), arrival.op);
  return handles;
}

SmallVector<Group *> OwnershipTracker::inherit(Group *group,
                                               const Arrival &arrival,
                                               const Bundle &bundle) {
  SmallVector<Group *> outside;
  for (unsigned index : bundle.slots) {
    const Arrival::Slot &slot = arrival.slots[index];
    group->mayBorrow |= slot.borrows;
    for (Group *absorbed : slot.absorbed)
      absorbed->heirs.push_back(group);
    llvm::append_range(outside, slot.outside);
  }
  return outside;
}

void OwnershipTracker::propagateBorrowing() {
  SmallVector<Group *> pending;
  for (Group &group : groups)
    if (group.mayBorrow)
      pending.push_back(&group);
  while (!pending.empty())
    for (Group *heir : pending.pop_back_val()->heirs)
      if (!std::exchange(heir->mayBorrow, true))
        pending.push_back(heir);
}
