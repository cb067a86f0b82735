#include "Ownership.h"

#include "braid/transforms/bufferize/ir/Types.h"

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
                                   ArrayRef<Group *> bases) {
  Group &group = groups.emplace_back();
  llvm::append_range(group.handles, handles);
  SmallPtrSet<Group *, 4> seen;
  for (Group *base : bases) {
    if (!base)
      group.mayBorrow = true;
    else if (seen.insert(base).second)
      group.bases.push_back(base);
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
      llvm::append_range(pending, next->bases);
}

void OwnershipTracker::drop(Group *group) {
  for (SmallVector<Group *> pending{group}; !pending.empty();) {
    Group *next = pending.pop_back_val();
    if (--next->users)
      continue;
    llvm::append_range(pending, next->bases);
    if (deadGroups)
      deadGroups->push_back(next);
    else
      for (HandleId handle : next->handles)
        putSpare(*scope, handle, cursor);
  }
}

void OwnershipTracker::killKeepingHandles(Value value) {
  SmallVector<Group *> dead;
  deadGroups = &dead;
  kill(value);
  deadGroups = nullptr;
}

void OwnershipTracker::killAtExit(Value value, bool frees) {
  SmallVector<Group *> dead;
  deadGroups = &dead;
  kill(value);
  deadGroups = nullptr;
  for (Group *group : dead) {
    for (HandleId handle : std::exchange(group->handles, {}))
      if (frees)
        putSpare(*scope, handle, cursor);
    group->mayBorrow = true;
    group->isExact = false;
  }
}

HandleId OwnershipTracker::takeSpare(Scope &from, MemRefType type,
                                     Operation *before) {
  if (from.borrow && from.pool[type].empty())
    return from.borrow(type);
  return takeLocalSpare(from, type, before);
}

HandleId OwnershipTracker::takeLocalSpare(Scope &from, MemRefType type,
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

EdgeState OwnershipTracker::takeEdge(Operation *op, ValueRange values,
                                     ValueRange targets) {
  SmallVector<Group *> dead;
  deadGroups = &dead;
  killOperands(op);
  deadGroups = nullptr;

  EdgeState state{op, scope};
  DenseMap<Group *, unsigned> claims;
  for (auto [index, value, target] : llvm::enumerate(values, targets)) {
    EdgeState::Slot &slot = state.slots.emplace_back();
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
        state.links.emplace_back(claim->second, index);
        continue;
      }
      slot.absorbed.push_back(group);
      llvm::append_range(slot.handles, group->handles);
      llvm::append_range(pending, group->bases);
    }
  }
  for (Group *group : dead)
    if (!claims.contains(group))
      for (HandleId handle : group->handles)
        putSpare(*scope, handle, op->getNextNode() ? op->getNextNode() : op);
  return state;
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

Handles OwnershipTracker::pack(EdgeState &state, const Bundle &bundle) {
  Handles handles;
  for (unsigned slot : bundle.slots)
    llvm::append_range(handles, state.slots[slot].handles);
  if (handles.size() <= bundle.slots.size())
    return handles;

  // Afterwards, each value lies in a handle at or before its own position.
  unsigned depth = state.scope->depth;
  for (auto [position, slot] : llvm::enumerate(bundle.slots)) {
    for (HandleId &later : llvm::drop_begin(handles, position + 1)) {
      HandleId &own = handles[position];
      step::Sort sort{state.slots[slot].value, own, later,
                      makeHandle(bundle.type, depth),
                      makeHandle(bundle.type, depth)};
      own = sort.newFirst;
      later = sort.newSecond;
      plan.steps.push_back({state.op, sort});
    }
  }
  while (handles.size() > bundle.slots.size())
    putSpare(*state.scope, handles.pop_back_val(), state.op);
  return handles;
}

SmallVector<Group *> OwnershipTracker::flowInto(Group *group,
                                                const EdgeState &state,
                                                const Bundle &bundle) {
  SmallVector<Group *> outside;
  for (unsigned index : bundle.slots) {
    const EdgeState::Slot &slot = state.slots[index];
    group->mayBorrow |= slot.borrows;
    for (Group *absorbed : slot.absorbed)
      absorbed->successors.push_back(group);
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
    for (Group *successor : pending.pop_back_val()->successors)
      if (!std::exchange(successor->mayBorrow, true))
        pending.push_back(successor);
}
