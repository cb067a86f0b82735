#include "braid/transforms/bufferize/analysis/Printing.h"

#include "braid/transforms/bufferize/analysis/Lifetimes.h"
#include "braid/transforms/bufferize/ir/Types.h"
#include "braid/transforms/support/Completion.h"
#include "mlir/IR/AsmState.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

void bufferize::printOp(Operation *op, raw_ostream &out, AsmState &names) {
  if (op->getNumResults()) {
    op->getResult(0).printAsOperand(out, names);
    out << " = ";
  }
  out << op->getName();
  if (auto position = op->getLoc()->findInstanceOf<FileLineColLoc>())
    out << " (line " << position.getLine() << ')';
}

void bufferize::printAnalyses(Functions &functions, raw_ostream &out) {
  for (Function &function : functions.withWork()) {
    out << '@' << function.op.getName() << ':'
        << (function.isInternal ? " internal" : " boundary")
        << (function.isCalledInLoop ? ", called in a loop\n" : "\n");
    AsmState names(function.op);
    Completion completion;
    Lifetimes lifetimes(function.op, [](OpOperand &use) {
      return holdsTensor(use.get()) || holdsBuffer(use.get());
    });
    function.op->walk<WalkOrder::PreOrder>([&](Operation *op) {
      for (Value value : lifetimes.getEndingAt(op)) {
        if (value.getParentBlock() != op->getBlock())
          continue;
        value.printAsOperand(out << "  ", names);
        printOp(op, out << " is last used by ", names);
        out << '\n';
      }
      if (!isAsynchronous(op))
        return;
      printOp(op, out << "  ", names);
      if (Operation *end =
              completion.findEndWithin(op, &function.op.getFunctionBody()))
        printOp(end, out << " is complete after ", names);
      else
        out << " may never be waited for";
      out << '\n';
    });
  }
}
