#include "Loops.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

namespace {
/// Gives a loop a carry for each handle that its values need, and one for each
/// spare that its body asks for.
class LoopPlanner {
public:
  LoopPlanner(CarryPlanner &planner, ControlFlow flow, LoopSharing &sharing)
      : planner(planner), flow(flow), sharing(sharing), op(flow.op),
        outer(*planner.scope), head(flow.getHead()),
        inits(getValues(flow.getEntry())),
        isWhile(flow.kind == ControlFlow::While), depth(outer.depth + 1) {}

  void run() {
    EdgeState entry = enter();
    EdgeState back = walkBody();
    findConstantCarries();
    leave(entry, back);
  }

private:
  EdgeState enter();
  unsigned addHead(HandleId init);
  EdgeState walkBody();
  void findConstantCarries();
  void leave(const EdgeState &entry, const EdgeState &back);

  CarryPlanner &planner;
  ControlFlow flow;
  LoopSharing &sharing;
  Operation *op;
  Scope &outer;
  ValueRange head;
  SmallVector<Value> inits;
  bool isWhile;
  unsigned depth;

  /// The groups of the inits whose handles stay outside.
  SmallVector<Group *> kept;
  /// Which slots may lie in one allocation.
  llvm::IntEqClasses classes;
  SmallVector<Join> heads, exits;
  /// Carries: all at the head, the spares among them, and those of the exit.
  SmallVector<unsigned> headCarries, spares, exitSpares;
};
} // namespace

unsigned LoopPlanner::addHead(HandleId init) {
  MemRefType type = planner.plan.handles[init].type;
  Carry carry{op, /*isHead=*/true, {init}, planner.makeHandle(type, depth)};
  if (!isWhile)
    carry.result = planner.makeHandle(type, outer.depth, nullptr, init);
  planner.plan.carries.push_back(carry);
  return headCarries.emplace_back(planner.plan.carries.size() - 1);
}

EdgeState LoopPlanner::enter() {
  // A family that the loop allocates nothing of keeps its handles outside.
  for (Value init : inits)
    if (planner.getGroup(init) &&
        !planner.families.allocatesWithin(*planner.families.lookup(init), op))
      planner.hold(kept.emplace_back(planner.getGroup(init)));
  EdgeState entry = planner.takeEdge(op, inits, head);

  classes = sharing.classes.lookup(op);
  classes.grow(head.size());
  for (auto [a, b] : entry.links)
    classes.join(a, b);
  DenseMap<unsigned, unsigned> firstOfFamily;
  for (auto [slot, argument] : llvm::enumerate(head))
    if (std::optional<unsigned> family = planner.families.lookup(argument))
      if (sharing.assumesWorst ||
          !planner.families.allocatesWithin(*family, op))
        classes.join(firstOfFamily.try_emplace(*family, slot).first->second,
                     slot);

  SmallVector<Handles> packed;
  for (const Bundle &bundle : planner.makeBundles(head, classes)) {
    heads.push_back({bundle, {}, {}, planner.makeGroup()});
    packed.push_back(planner.pack(entry, bundle));
  }
  for (auto [join, handles] : llvm::zip_equal(heads, packed)) {
    const Bundle &bundle = join.bundle;
    for (auto [position, slot] : llvm::enumerate(bundle.slots)) {
      if (!planner.families.allocatesWithin(bundle.family, op))
        break;
      unsigned index = addHead(position < handles.size()
                                   ? handles[position]
                                   : planner.takeSpare(outer, bundle.type, op));
      join.carries.push_back(index);
      planner.plan.carries[index].valueSlot = slot;
      planner.slotSources[index] = {inits[slot]};
    }
    planner.bind(join, &Carry::argument, head, {});
  }
  return entry;
}

EdgeState LoopPlanner::walkBody() {
  Scope first{depth, [&](MemRefType type) {
                spares.push_back(addHead(planner.takeSpare(outer, type, op)));
                return planner.plan.carries[spares.back()].argument;
              }};
  Scope second{depth, [&](MemRefType type) {
                 HandleId spare = first.borrow(type);
                 llvm::SaveAndRestore outside(planner.scope, &outer);
                 exitSpares.push_back(planner.addExit(op, {spare}));
                 return planner.plan.carries[exitSpares.back()].argument;
               }};
  if (isWhile) {
    EdgeState exit = planner.walkTo(first, flow.getBlock(0), flow.getExits()[0],
                                    op->getResults());
    exits = planner.joinEdges(op, exit, op->getResults());
    for (const Join &join : exits)
      planner.bind(join, &Carry::argument, flow.getBlock(1).getArguments(),
                   join.outside);
    exitSpares = planner.joinSpares(op, exit);
    for (unsigned spare : exitSpares)
      planner.putSpare(second, planner.plan.carries[spare].argument, nullptr);
  }
  EdgeState back =
      planner.walkTo(isWhile ? second : first, flow.getBlock(isWhile),
                     flow.getBackEdge(), head);

  for (auto [a, b] : back.links) {
    sharing.hasChanged |= classes.findLeader(a) != classes.findLeader(b);
    classes.join(a, b);
  }
  sharing.classes[op] = classes;
  planner.closeLoop(back, heads, spares);
  return back;
}

/// A handle that always comes back to its own place need not be carried.
void LoopPlanner::findConstantCarries() {
  SmallVector<unsigned> exitCarries = exitSpares;
  for (const Join &join : exits)
    llvm::append_range(exitCarries, join.carries);
  DenseMap<HandleId, HandleId> passedOn;
  for (unsigned index : exitCarries)
    passedOn[planner.plan.carries[index].argument] =
        planner.plan.carries[index].inputs[0];
  for (unsigned index : headCarries) {
    Carry &carry = planner.plan.carries[index];
    HandleId next = planner.plan.resolve(carry.inputs[1]);
    if (passedOn.lookup_or(next, next) == carry.argument)
      planner.markConstant(carry, carry.inputs[0]);
  }
  for (unsigned index : exitCarries) {
    HandleId input =
        planner.plan.resolve(planner.plan.carries[index].inputs[0]);
    if (planner.plan.handles[input].depth < depth)
      planner.markConstant(planner.plan.carries[index], input);
  }
}

void LoopPlanner::leave(const EdgeState &entry, const EdgeState &back) {
  // Within the loop, what lies outside is alive anyway. After it, any result of
  // a family may be any of the outside values that came in.
  DenseMap<unsigned, SmallVector<Group *>> outside;
  for (const Join &join : heads)
    for (const EdgeState *edge : {&entry, &back}) {
      SmallVector<Group *> groups =
          planner.flowInto(join.incoming, *edge, join.bundle);
      join.incoming->mayBorrow |= !groups.empty();
      llvm::append_range(outside[join.bundle.family], groups);
    }
  DenseMap<unsigned, Group *> anyOutside;
  for (Join &join : isWhile ? exits : heads) {
    unsigned family = join.bundle.family;
    if (!outside[family].empty()) {
      Group *&any = anyOutside[family];
      any = any ? any : planner.makeGroup({}, outside[family]);
      join.outside.push_back(any);
    }
    planner.bind(join, &Carry::result, op->getResults(), join.outside);
  }

  planner.cursor = op->getNextNode();
  for (unsigned spare : isWhile ? exitSpares : spares)
    planner.putSpare(outer, planner.plan.carries[spare].result, planner.cursor);
  for (Group *group : kept)
    planner.drop(group);
}

void bufferize::planLoop(CarryPlanner &planner, ControlFlow flow,
                         LoopSharing &sharing) {
  LoopPlanner(planner, flow, sharing).run();
}
