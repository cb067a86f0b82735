#include "Carries.h"

#include "Markers.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid::bufferize;

Arrival CarryPlanner::walkTo(Scope &inner, Block &block, Edge exit,
                             ValueRange targets, ArrayRef<Value> handed) {
  llvm::SaveAndRestore entered(scope, &inner);
  walk(block, handed);
  return arrive(block.getTerminator(), getValues(exit), targets);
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

SmallVector<Landing> CarryPlanner::land(Operation *op,
                                        MutableArrayRef<Arrival> arrivals,
                                        ValueRange targets) {
  llvm::IntEqClasses classes(targets.size());
  for (Arrival &arrival : arrivals)
    for (auto [a, b] : arrival.links)
      classes.join(a, b);

  // Packing frees up spares, so all of it comes before any padding.
  SmallVector<Landing> landings;
  SmallVector<SmallVector<Handles, 2>> packed;
  for (const Bundle &bundle : makeBundles(targets, classes)) {
    landings.push_back({bundle});
    packed.push_back(llvm::map_to_vector<2>(
        arrivals, [&](Arrival &arrival) { return pack(arrival, bundle); }));
  }

  for (auto [landing, edges] : llvm::zip_equal(landings, packed)) {
    const Bundle &bundle = landing.bundle;
    landing.legacy = makeGroup();
    size_t count = 0;
    for (auto [arrival, handles] : llvm::zip_equal(arrivals, edges)) {
      count = std::max(count, handles.size());
      llvm::append_range(landing.outside,
                         inherit(landing.legacy, arrival, bundle));
    }
    for (size_t position : llvm::seq(count)) {
      Handles inputs;
      SmallVector<Value, 2> sources;
      for (auto [arrival, handles] : llvm::zip_equal(arrivals, edges)) {
        inputs.push_back(
            position < handles.size()
                ? handles[position]
                : takeSpare(*arrival.scope, bundle.type, arrival.op));
        sources.push_back(arrival.slots[bundle.slots[position]].value);
      }
      landing.carries.push_back(addExit(op, inputs));
      plan.carries.back().twin = bundle.slots[position];
      twinSources[landing.carries.back()] = sources;
    }
  }
  return landings;
}

/// Empties the pools of the edges. What not all of them have is freed.
SmallVector<unsigned>
CarryPlanner::landSpares(Operation *op, MutableArrayRef<Arrival> arrivals) {
  SmallVector<unsigned> carries;
  for (auto &[type, firsts] : arrivals[0].scope->pool) {
    auto getPool = [type = type](Arrival &arrival) -> Handles & {
      return arrival.scope->pool[type];
    };
    auto carry = [&](HandleId wanted) {
      Handles inputs;
      for (Arrival &arrival : arrivals) {
        Handles &pool = getPool(arrival);
        auto found = llvm::find(llvm::reverse(pool), wanted);
        inputs.push_back(found == pool.rend() ? pool.back() : *found);
        pool.erase(found == pool.rend() ? &pool.back() : &*found);
      }
      carries.push_back(addExit(op, inputs));
    };
    // A spare that every edge has needs no result.
    for (HandleId spare : llvm::to_vector(llvm::reverse(firsts)))
      if (llvm::all_of(arrivals.drop_front(), [&](Arrival &arrival) {
            return llvm::is_contained(llvm::reverse(getPool(arrival)), spare);
          }))
        carry(spare);
    while (
        llvm::none_of(arrivals, [&](Arrival &a) { return getPool(a).empty(); }))
      carry(firsts.back());
  }
  for (Arrival &arrival : arrivals)
    for (auto &[type, spares] : arrival.scope->pool)
      for (HandleId spare : std::exchange(spares, {}))
        plan.steps.push_back({arrival.op, step::Free{spare}});
  std::reverse(carries.begin(), carries.end());
  return carries;
}

Group *CarryPlanner::bind(const Landing &landing, HandleId Carry::*output,
                          ValueRange targets, ArrayRef<Group *> pins) {
  Group *group = makeGroup({}, pins);
  landing.legacy->heirs.push_back(group);
  for (auto [index, slot] : llvm::zip(landing.carries, landing.bundle.slots)) {
    group->handles.push_back(plan.carries[index].*output);
    wholes[targets[slot]] = {group->handles.back(), index};
  }
  for (unsigned slot : landing.bundle.slots)
    define(targets[slot], group);
  return group;
}

/// A twin holds up if on every edge the value is the whole of the handle, which
/// may in turn rest on other twins.
void CarryPlanner::findTwins() {
  DenseMap<unsigned, SmallVector<unsigned, 2>> dependents;
  SmallVector<unsigned> refuted;
  for (auto [index, carry] : llvm::enumerate(plan.carries)) {
    if (!carry.twin)
      continue;
    for (auto [value, input] :
         llvm::zip_equal(twinSources.at(index), carry.inputs)) {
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
        std::exchange(plan.carries[index].twin, std::nullopt))
      llvm::append_range(refuted, dependents.lookup(index));
}

/// Gives each handle at the head of a loop its input from the back edge.
void CarryPlanner::closeLoop(Arrival &back, ArrayRef<Landing> heads,
                             ArrayRef<unsigned> spares) {
  SmallVector<unsigned> open(spares);
  for (const Landing &head : heads) {
    Handles handles = pack(back, head.bundle);
    for (auto [position, index] : llvm::enumerate(head.carries)) {
      twinSources[index].push_back(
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
      carry.inputs.push_back(takeOwnSpare(
          *back.scope, plan.handles[carry.argument].type, back.op));
  }
  for (auto &[type, pool] : back.scope->pool)
    for (HandleId spare : pool)
      plan.steps.push_back({back.op, step::Free{spare}});
}
