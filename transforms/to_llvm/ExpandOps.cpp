#include "braid/transforms/to_llvm/Steps.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::braid;

/// Allocates a contiguous buffer with the shape of `source`, which is unranked.
static Value allocateUnranked(OpBuilder &builder, Location loc, Value source) {
  auto type = cast<UnrankedMemRefType>(source.getType());
  Value zero = createIndex(builder, loc, 0);
  Value one = createIndex(builder, loc, 1);
  Value rank = memref::RankOp::create(builder, loc, source);
  auto listType = MemRefType::get(ShapedType::kDynamic, rank.getType());
  Value shape = memref::AllocaOp::create(builder, loc, listType, rank);
  auto count = scf::ForOp::create(
      builder, loc, zero, rank, one, one,
      [&](OpBuilder &body, Location, Value dim, ValueRange product) {
        Value size = memref::DimOp::create(body, loc, source, dim);
        memref::StoreOp::create(body, loc, size, shape, dim);
        Value next = arith::MulIOp::create(body, loc, product[0], size);
        scf::YieldOp::create(body, loc, next);
      });
  auto flatType = MemRefType::get(ShapedType::kDynamic, type.getElementType(),
                                  AffineMap(), type.getMemorySpace());
  Value flat =
      memref::AllocOp::create(builder, loc, flatType, count.getResults());
  return memref::ReshapeOp::create(builder, loc, type, flat, shape);
}

static LogicalResult expandClone(bufferization::CloneOp op,
                                 PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  Value source = op.getInput(), copy;
  if (auto type = dyn_cast<MemRefType>(op.getType())) {
    MemRefType contiguous = MemRefType::Builder(type).setLayout({});
    if (contiguous != type &&
        !memref::CastOp::areCastCompatible(contiguous, type))
      return failure();
    SmallVector<Value> sizes;
    for (int64_t dim : llvm::seq(type.getRank()))
      if (type.isDynamicDim(dim))
        sizes.push_back(memref::DimOp::create(rewriter, loc, source, dim));
    copy = memref::AllocOp::create(rewriter, loc, contiguous, sizes);
  } else {
    copy = allocateUnranked(rewriter, loc, source);
  }
  memref::CopyOp::create(rewriter, loc, source, copy);
  if (copy.getType() != op.getType())
    copy = memref::CastOp::create(rewriter, loc, op.getType(), copy);
  rewriter.replaceOp(op, copy);
  return success();
}

/// A `bufferization.dealloc` of several buffers calls a function of its module.
static bufferization::DeallocHelperMap addDeallocHelpers(ModuleOp module) {
  SetVector<Operation *> tables;
  module.walk([&](bufferization::DeallocOp op) {
    if (op.getMemrefs().size() > 1)
      tables.insert(op->getParentWithTrait<OpTrait::SymbolTable>());
  });
  bufferization::DeallocHelperMap helpers;
  for (Operation *table : tables) {
    OpBuilder builder(module.getContext());
    SymbolTable symbols(table);
    helpers[table] = bufferization::buildDeallocationLibraryFunction(
        builder, table->getLoc(), symbols);
  }
  return helpers;
}

static bool needsExpansion(Operation *op) {
  if (auto reshape = dyn_cast<memref::ReshapeOp>(op))
    return reshape.getShape().getType().hasStaticShape();
  return isa<bufferization::CloneOp, bufferization::DeallocOp,
             memref::ReallocOp>(op) ||
         isa_and_present<affine::AffineDialect>(op->getDialect());
}

LogicalResult braid::expandOps(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  patterns.add(expandClone);
  bufferization::DeallocHelperMap helpers = addDeallocHelpers(module);
  bufferization::populateBufferizationDeallocLoweringPattern(patterns, helpers);
  memref::populateExpandReallocPatterns(patterns);
  memref::populateExpandOpsPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  return convertOps(module, std::move(patterns), needsExpansion);
}
