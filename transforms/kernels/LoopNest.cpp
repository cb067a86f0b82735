#include "LoopNest.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::kernels;

namespace {
/// The accumulators of all copies: by copy, then by output, then by part.
using Carried = SmallVector<Value>;

class LoopNest {
public:
  LoopNest(LaneBuilder &builder, const Kernel &kernel, const Schedule &schedule,
           const Environment &environment, ValueRange steps);

  void emit();

private:
  using Body = function_ref<Carried(Carried)>;

  Value getIndex(int64_t value) {
    return kernels::getIndex(builder, builder.getLoc(), value);
  }
  Vectorizer vectorize() {
    return {kernel, schedule, environment, tile, builder};
  }
  Value getNext(unsigned output) {
    return kernel.op.getBlock()->getTerminator()->getOperand(output);
  }

  Carried emitFor(Value lower, Value upper, int64_t step, Carried carried,
                  function_ref<Carried(Value, Carried)> body);
  Carried emitLoop(int64_t loop, Carried carried, Body body);
  Carried emitLoops(ArrayRef<int64_t> loops, Carried carried, Body body);
  void emitParallelLoops(ArrayRef<int64_t> loops);

  void allocatePanels();
  void forEachPanelVector(
      function_ref<void(Value, const Copy &, const Address &)> visit);
  void emitPacking();

  void emitElementwise();
  void emitOrderedReduction();
  void emitVectorReduction();

  LaneBuilder &builder;
  const Kernel &kernel;
  const Schedule &schedule;
  const Environment &environment;
  SmallVector<int64_t> reductions;
  /// The range of each loop in the current block or thread.
  SmallVector<Value> lowers, uppers;
  Tile tile;
  SmallVector<std::pair<Value, Value>> panels;
};
} // namespace

LoopNest::LoopNest(LaneBuilder &builder, const Kernel &kernel,
                   const Schedule &schedule, const Environment &environment,
                   ValueRange steps)
    : builder(builder), kernel(kernel), schedule(schedule),
      environment(environment),
      reductions(kernel.getLoopsIn(kernel.reductions)),
      lowers(kernel.getNumLoops(), getIndex(0)), uppers(environment.extents),
      tile{lowers, schedule.unroll, nullptr} {
  if (int64_t loop = schedule.threadLoop; loop >= 0) {
    Value step = getIndex(schedule.getStep(loop));
    lowers[loop] = arith::MulIOp::create(builder, steps[0], step);
    uppers[loop] = arith::MinSIOp::create(
        builder, arith::MulIOp::create(builder, steps[1], step), uppers[loop]);
  }
}

Carried LoopNest::emitFor(Value lower, Value upper, int64_t step,
                          Carried carried,
                          function_ref<Carried(Value, Carried)> body) {
  auto loop = scf::ForOp::create(builder, lower, upper, getIndex(step), carried,
                                 [](auto &&...) {});
  // LLVM would spend most of its time in unrolling what is unrolled already.
  MLIRContext *context = builder.getContext();
  BoolAttr yes = builder.getBoolAttr(true);
  loop->setDiscardableAttr(
      "loop_annotation",
      LLVM::LoopAnnotationAttr::get(
          context, /*disableNonforced=*/yes, /*vectorize=*/{},
          /*interleave=*/{},
          LLVM::LoopUnrollAttr::get(context, /*disable=*/yes, {}, {}, {}, {},
                                    {}, {}),
          {}, {}, {}, {}, {}, {}, /*mustProgress=*/yes, /*isVectorized=*/yes,
          {}, {}, {}));
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  scf::YieldOp::create(
      builder, body(loop.getInductionVar(),
                    llvm::to_vector_of<Value>(loop.getRegionIterArgs())));
  return loop.getResults();
}

/// Whole steps come first. What is left takes one smaller step if the extent is
/// static, and otherwise steps of one copy.
Carried LoopNest::emitLoop(int64_t loop, Carried carried, Body body) {
  bool isVector = loop == schedule.vectorLoop;
  int64_t extent = kernel.extents[loop], step = schedule.getStep(loop);
  int64_t lanes = isVector ? schedule.width : 1;
  auto run = [&](Value lower, Value upper, int64_t unroll, bool isMasked) {
    carried = emitFor(
        lower, upper, unroll * lanes, carried, [&](Value start, Carried state) {
          llvm::SaveAndRestore restore(tile);
          tile.starts[loop] = start;
          tile.unroll[loop] = unroll;
          if (!isMasked)
            return body(std::move(state));
          Value left = extent >= 0
                           ? getIndex(extent % lanes)
                           : arith::SubIOp::create(builder, upper, start);
          tile.mask = vector::CreateMaskOp::create(
              builder, builder.getVectorType(builder.getI1Type()), left);
          return body(std::move(state));
        });
  };

  Value lower = lowers[loop], upper = uppers[loop];
  if (step == 1 || (extent >= 0 && extent % step == 0)) {
    run(lower, upper, schedule.unroll[loop], /*isMasked=*/false);
    return carried;
  }
  Value rest = builder.createOrFold<arith::SubIOp>(
      upper, builder.createOrFold<arith::RemUIOp>(upper, getIndex(step)));
  if (extent < 0 || extent > step)
    run(lower, rest, schedule.unroll[loop], /*isMasked=*/false);
  if (extent < 0)
    run(rest, upper, 1, isVector);
  else
    run(rest, upper, llvm::divideCeilSigned(extent % step, lanes),
        extent % lanes != 0);
  return carried;
}

Carried LoopNest::emitLoops(ArrayRef<int64_t> loops, Carried carried,
                            Body body) {
  if (loops.empty())
    return body(std::move(carried));
  return emitLoop(loops.front(), std::move(carried), [&](Carried state) {
    return emitLoops(loops.drop_front(), std::move(state), body);
  });
}

void LoopNest::allocatePanels() {
  std::optional<int64_t> rowBytes = schedule.getPanelRowBytes(kernel);
  if (!schedule.packs || !rowBytes)
    return;
  int64_t rows =
      schedule.block ? schedule.block : kernel.extents[reductions.front()];
  if (rows < 0 || rows > maxPanelBytes / *rowBytes)
    return;
  for (int64_t loop : llvm::drop_begin(reductions))
    rows *= kernel.extents[loop];
  for (Value load : kernel.getPanelLoads(schedule.vectorLoop)) {
    int64_t bytes = rows * schedule.getStepBytes(kernel, load);
    panels.emplace_back(
        load, LLVM::AllocaOp::create(
                  builder, builder.getType<LLVM::LLVMPointerType>(),
                  builder.getI8Type(),
                  arith::ConstantOp::create(builder,
                                            builder.getI64IntegerAttr(bytes)),
                  /*alignment=*/64));
  }
}

/// Visits the places in the panels of the reductions' current iteration.
void LoopNest::forEachPanelVector(
    function_ref<void(Value, const Copy &, const Address &)> visit) {
  if (panels.empty())
    return;
  Value row = arith::SubIOp::create(builder, tile.starts[reductions.front()],
                                    lowers[reductions.front()]);
  for (int64_t loop : llvm::drop_begin(reductions))
    row = arith::AddIOp::create(
        builder, arith::MulIOp::create(builder, row, uppers[loop]),
        tile.starts[loop]);
  for (auto [load, panel] : panels) {
    LoopSet loops = kernel.getLoops(load);
    Value length = getIndex(schedule.getCopies(loops) * schedule.width);
    Address address{panel, load.getType(), /*stride=*/1};
    Value count = arith::MulIOp::create(builder, row, length);
    for (const Copy &copy : tile.getCopies(loops)) {
      address.pointer = builder.advance(address.pointer, load.getType(), count);
      visit(load, copy, address);
      count = getIndex(schedule.width);
    }
  }
}

void LoopNest::emitPacking() {
  emitLoops(reductions, {}, [&](Carried none) {
    Vectorizer body = vectorize();
    forEachPanelVector([&](Value load, const Copy &copy, const Address &place) {
      builder.store(place, body.get(load, copy), /*mask=*/nullptr);
    });
    return none;
  });
}

/// An output may be the buffer of an input, so all loads come first.
void LoopNest::emitElementwise() {
  Vectorizer body = vectorize();
  SmallVector<Copy> copies = tile.getCopies(kernel.getAllLoops());
  for (const Copy &copy : copies)
    for (unsigned output : llvm::seq(kernel.stores.size()))
      body.get(getNext(output), copy);
  for (const Copy &copy : copies)
    for (unsigned output : llvm::seq(kernel.stores.size()))
      body.storeOutput(output, copy, body.get(getNext(output), copy));
}

void LoopNest::emitOrderedReduction() {
  SmallVector<Copy> copies = tile.getCopies(kernel.getAllLoops());
  auto forEachOutput = [&](ValueRange carried, auto visit) {
    for (const Copy &copy : copies) {
      for (unsigned output : llvm::seq(kernel.stores.size())) {
        size_t count = std::min<size_t>(countParts(getNext(output).getType()),
                                        carried.size());
        visit(output, copy, Parts(carried.take_front(count)));
        carried = carried.drop_front(count);
      }
    }
  };

  Vectorizer outside = vectorize();
  Carried first;
  forEachOutput({}, [&](unsigned output, const Copy &copy, const Parts &) {
    first.append(outside.loadOutput(output, copy));
  });
  Carried last = emitLoops(reductions, first, [&](const Carried &carried) {
    Vectorizer body = vectorize();
    forEachPanelVector([&](Value load, const Copy &copy, const Address &place) {
      body.set(load, copy, builder.load(place, /*isVector=*/true, nullptr));
    });
    forEachOutput(carried,
                  [&](unsigned output, const Copy &copy, const Parts &parts) {
                    if (Value accumulator = kernel.accumulators[output])
                      body.set(accumulator, copy, parts);
                  });
    Carried next;
    forEachOutput({}, [&](unsigned output, const Copy &copy, const Parts &) {
      for (Value part : body.get(getNext(output), copy))
        next.push_back(schedule.vectorLoop < 0 ? part
                                               : builder.broadcast(part));
    });
    return next;
  });
  forEachOutput(last,
                [&](unsigned output, const Copy &copy, const Parts &parts) {
                  outside.storeOutput(output, copy, parts);
                });
}

/// Each lane of each copy reduces a part of the terms, from the identity.
void LoopNest::emitVectorReduction() {
  SmallVector<Operation *> combiners = kernel.getCombiners(schedule.fastMath);
  auto combine = [&](unsigned output, Value lhs, Value rhs) {
    return reassociate(builder, combiners[output], lhs, rhs);
  };

  int64_t loop = schedule.vectorLoop;
  SmallVector<Copy> copies = tile.getCopies(~kernel.reductions);
  int64_t numSums = schedule.unroll[loop];
  auto forEachSum = [&](Carried &carried, auto visit) {
    MutableArrayRef<Value> rest = carried;
    for (const Copy &copy : copies) {
      for (unsigned output : llvm::seq(combiners.size())) {
        visit(output, copy, rest.take_front(numSums));
        rest = rest.drop_front(numSums);
      }
    }
  };

  Carried first(copies.size() * combiners.size() * numSums);
  forEachSum(first, [&](unsigned output, const Copy &, auto sums) {
    llvm::fill(sums, builder.broadcast(arith::ConstantOp::create(
                         builder, getIdentity(combiners[output]))));
  });
  SmallVector<int64_t> loops =
      kernel.getLoopsIn(kernel.reductions ^ only(loop));
  loops.push_back(loop);
  Carried last = emitLoops(loops, first, [&](Carried carried) {
    Vectorizer body = vectorize();
    forEachSum(carried, [&](unsigned output, Copy copy, auto sums) {
      Operation *combiner = combiners[output];
      Value term = combiner->getOperand(combiner->getOperand(0) ==
                                        kernel.accumulators[output]);
      for (Value &sum : sums.take_front(tile.unroll[loop])) {
        Value next =
            combine(output, sum, builder.broadcast(body.get(term, copy)[0]));
        Value mask = body.getMask(copy);
        sum = mask ? builder.select(mask, next, sum) : next;
        ++copy[loop];
      }
    });
    return carried;
  });

  Vectorizer outside = vectorize();
  forEachSum(last, [&](unsigned output, const Copy &copy, auto sums) {
    Value total = sums.front();
    for (Value sum : sums.drop_front())
      total = combine(output, total, sum);
    for (auto half = static_cast<int32_t>(schedule.width / 2); half;
         half /= 2) {
      auto take = [&](int32_t from) {
        return builder.shuffle(total, total,
                               llvm::to_vector(llvm::seq(from, from + half)));
      };
      Value low = take(0);
      total = combine(output, low, take(half));
    }
    total = vector::ExtractOp::create(builder, total, 0);
    outside.storeOutput(
        output, copy,
        {combine(output, outside.loadOutput(output, copy)[0], total)});
  });
}

void LoopNest::emitParallelLoops(ArrayRef<int64_t> loops) {
  if (!loops.empty()) {
    emitLoop(loops.front(), {}, [&](Carried none) {
      if (loops.front() == schedule.vectorLoop && !panels.empty())
        emitPacking();
      emitParallelLoops(loops.drop_front());
      return none;
    });
  } else if (reductions.empty()) {
    emitElementwise();
  } else if (kernel.reductions & only(schedule.vectorLoop)) {
    emitVectorReduction();
  } else {
    emitOrderedReduction();
  }
}

void LoopNest::emit() {
  allocatePanels();
  // Packing must not load what no iteration would.
  for (int64_t loop : schedule.order) {
    if (panels.empty() || !ShapedType::isDynamic(kernel.extents[loop]))
      continue;
    Value runs = arith::CmpIOp::create(builder, arith::CmpIPredicate::slt,
                                       lowers[loop], uppers[loop]);
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder, runs, /*withElseRegion=*/false).thenBlock());
  }
  if (!schedule.block)
    return emitParallelLoops(schedule.order);
  int64_t loop = reductions.front();
  Value extent = uppers[loop];
  emitFor(lowers[loop], extent, schedule.block, {},
          [&](Value start, Carried none) {
            lowers[loop] = start;
            uppers[loop] = arith::MinSIOp::create(
                builder,
                arith::AddIOp::create(builder, start, getIndex(schedule.block)),
                extent);
            emitParallelLoops(schedule.order);
            return none;
          });
}

void kernels::emitLoopNest(LaneBuilder &builder, const Kernel &kernel,
                           const Schedule &schedule,
                           const Environment &environment, ValueRange steps) {
  LoopNest(builder, kernel, schedule, environment, steps).emit();
}
