#include "Carries.h"

#include "braid/transforms/bufferize/ir/Types.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

EdgeState CarryPlanner::walkTo(Scope &inner, Block &block, Edge exit,
                               ValueRange targets, ArrayRef<Value> handed) {
  llvm::SaveAndRestore entered(scope, &inner);
  walk(block, handed);
  return takeEdge(block.getTerminator(), getValues(exit), targets);
}

void CarryPlanner::markConstant(Carry &carry, HandleId handle) {
  carry.isConstant = true;
  for (HandleId output : {carry.argument, carry.result})
    if (output != noHandle)
      plan.handles[output].same = handle;
}

/// Carries a handle from each edge into the results of `op`.
unsigned CarryPlanner::addExit(Operation *op, Handles inputs) {
  for (HandleId &input : inputs)
    input = plan.resolve(input);
  Handle first = plan.handles[inputs[0]];
  Carry carry{op, /*isHead=*/false, inputs};
  carry.result = makeHandle(first.type, scope->depth, nullptr, inputs[0]);
  if (isa<LoopLikeOpInterface>(op))
    carry.argument =
        makeHandle(first.type, scope->depth + 1, nullptr, inputs[0]);
  if (llvm::all_equal(inputs) && first.depth <= scope->depth)
    markConstant(carry, inputs[0]);
  plan.carries.push_back(carry);
  return plan.carries.size() - 1;
}

SmallVector<Join> CarryPlanner::joinEdges(Operation *op,
                                          MutableArrayRef<EdgeState> edgeStates,
                                          ValueRange targets) {
  llvm::IntEqClasses classes(targets.size());
  for (EdgeState &state : edgeStates)
    for (auto [a, b] : state.links)
      classes.join(a, b);

  // Packing frees up spares, so all of it comes before any padding.
  SmallVector<Join> joins;
  SmallVector<SmallVector<Handles, 2>> packed;
  for (const Bundle &bundle : makeBundles(targets, classes)) {
    joins.push_back({bundle});
    packed.push_back(llvm::map_to_vector<2>(
        edgeStates, [&](EdgeState &state) { return pack(state, bundle); }));
  }

  for (auto [join, edges] : llvm::zip_equal(joins, packed)) {
    const Bundle &bundle = join.bundle;
    join.incoming = makeGroup();
    size_t count = 0;
    for (auto [state, handles] : llvm::zip_equal(edgeStates, edges)) {
      count = std::max(count, handles.size());
      llvm::append_range(join.outside, flowInto(join.incoming, state, bundle));
    }
    for (size_t position : llvm::seq(count)) {
      Handles inputs;
      SmallVector<Value, 2> sources;
      for (auto [state, handles] : llvm::zip_equal(edgeStates, edges)) {
        inputs.push_back(position < handles.size()
                             ? handles[position]
                             : takeSpare(*state.scope, bundle.type, state.op));
        sources.push_back(state.slots[bundle.slots[position]].value);
      }
      join.carries.push_back(addExit(op, inputs));
      plan.carries.back().valueSlot = bundle.slots[position];
      slotSources[join.carries.back()] = sources;
    }
  }
  return joins;
}

/// Empties the pools of the edges. What not all of them have is freed.
SmallVector<unsigned>
CarryPlanner::joinSpares(Operation *op, MutableArrayRef<EdgeState> edgeStates) {
  SmallVector<unsigned> carries;
  for (auto &[type, firsts] : edgeStates[0].scope->pool) {
    auto getPool = [type = type](EdgeState &state) -> Handles & {
      return state.scope->pool[type];
    };
    auto carry = [&](HandleId wanted) {
      Handles inputs;
      for (EdgeState &state : edgeStates) {
        Handles &pool = getPool(state);
        auto found = llvm::find(llvm::reverse(pool), wanted);
        inputs.push_back(found == pool.rend() ? pool.back() : *found);
        pool.erase(found == pool.rend() ? &pool.back() : &*found);
      }
      carries.push_back(addExit(op, inputs));
    };
    // A spare that every edge has needs no result.
    for (HandleId spare : llvm::to_vector(llvm::reverse(firsts)))
      if (llvm::all_of(edgeStates.drop_front(), [&](EdgeState &state) {
            return llvm::is_contained(llvm::reverse(getPool(state)), spare);
          }))
        carry(spare);
    while (llvm::none_of(edgeStates,
                         [&](EdgeState &a) { return getPool(a).empty(); }))
      carry(firsts.back());
  }
  for (EdgeState &state : edgeStates)
    for (auto &[type, spares] : state.scope->pool)
      for (HandleId spare : std::exchange(spares, {}))
        plan.steps.push_back({state.op, step::Free{spare}});
  std::reverse(carries.begin(), carries.end());
  return carries;
}

Group *CarryPlanner::bind(const Join &join, HandleId Carry::*output,
                          ValueRange targets, ArrayRef<Group *> bases) {
  Group *group = makeGroup({}, bases);
  join.incoming->successors.push_back(group);
  for (auto [index, slot] : llvm::zip(join.carries, join.bundle.slots)) {
    group->handles.push_back(plan.carries[index].*output);
    wholes[targets[slot]] = {group->handles.back(), index};
  }
  for (unsigned slot : join.bundle.slots)
    define(targets[slot], group);
  return group;
}

/// A value slot holds up if on every edge the value is the whole of the handle,
/// which may in turn rest on other value slots.
void CarryPlanner::confirmValueSlots() {
  DenseMap<unsigned, SmallVector<unsigned, 2>> dependents;
  SmallVector<unsigned> refuted;
  for (auto [index, carry] : llvm::enumerate(plan.carries)) {
    if (!carry.valueSlot)
      continue;
    for (auto [value, input] :
         llvm::zip_equal(slotSources.at(index), carry.inputs)) {
      auto whole = wholes.find(value);
      MemRefType type = plan.handles[input].type;
      if (whole == wholes.end() || getPayload(value.getType()) != type ||
          !type.hasStaticShape() ||
          plan.resolve(whole->second.handle) != plan.resolve(input))
        refuted.push_back(index);
      else if (whole->second.carry)
        dependents[*whole->second.carry].push_back(index);
    }
  }
  while (!refuted.empty())
    if (unsigned index = refuted.pop_back_val();
        std::exchange(plan.carries[index].valueSlot, std::nullopt))
      llvm::append_range(refuted, dependents.lookup(index));
}

/// Gives each handle at the head of a loop its input from the back edge.
void CarryPlanner::closeLoop(EdgeState &back, ArrayRef<Join> heads,
                             ArrayRef<unsigned> spares) {
  SmallVector<unsigned> open(spares);
  for (const Join &head : heads) {
    Handles handles = pack(back, head.bundle);
    for (auto [position, index] : llvm::enumerate(head.carries)) {
      slotSources[index].push_back(
          back.slots[head.bundle.slots[position]].value);
      if (position < handles.size())
        plan.carries[index].inputs.push_back(handles[position]);
      else
        open.push_back(index);
    }
  }

  // A spare that goes back where it came from need not be carried.
  DenseMap<HandleId, unsigned> homes;
  for (unsigned index : open)
    homes[plan.carries[index].argument] = index;
  for (auto &[type, pool] : back.scope->pool)
    llvm::erase_if(pool, [&](HandleId spare) {
      auto home = homes.find(plan.handles[spare].ancestor);
      if (home == homes.end())
        return false;
      plan.carries[home->second].inputs.push_back(spare);
      homes.erase(home);
      return true;
    });
  for (unsigned index : open) {
    Carry &carry = plan.carries[index];
    if (carry.inputs.size() == 1)
      carry.inputs.push_back(takeLocalSpare(
          *back.scope, plan.handles[carry.argument].type, back.op));
  }
  for (auto &[type, pool] : back.scope->pool)
    for (HandleId spare : pool)
      plan.steps.push_back({back.op, step::Free{spare}});
}
