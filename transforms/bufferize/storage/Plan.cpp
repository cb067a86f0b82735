#include "Plan.h"

#include "braid/transforms/bufferize/analysis/Printing.h"

using namespace mlir;
using namespace mlir::braid;
using namespace mlir::braid::bufferize;

namespace {
struct StepPrinter {
  void handle(HandleId id) const { out << " #" << plan.resolve(id); }
  void handles(StringRef title, ArrayRef<HandleId> ids) const {
    out << title;
    for (HandleId id : ids)
      handle(id);
  }

  void operator()(const step::Allocate &step) const {
    handles("allocate", step.handle);
  }
  void operator()(const step::Free &step) const {
    handles("free", step.handle);
  }
  void operator()(const step::Reuse &step) const {
    handles("reuse", step.spare);
    if (step.result != step.spare)
      handles(", grown to", step.result);
  }
  void operator()(const step::Overwrite &step) const {
    step.input.printAsOperand(out << "overwrite ", names);
  }
  void operator()(const step::Sort &step) const {
    handles("sort", {step.first, step.second});
    handles(" into", {step.newFirst, step.newSecond});
  }
  void operator()(const step::Give &step) const {
    if (step.handle == noHandle)
      out << "give a copy";
    else
      handles(step.isUnsure ? "give a copy or" : "give", step.handle);
  }
  void operator()(const step::Call &step) const {
    handles("lend", step.operands);
    handles(", get back", step.results);
  }
  void operator()(const step::Collect &step) const {
    handles("collect", plan.carries[step.carry].result);
  }

  const StoragePlan &plan;
  raw_ostream &out;
  AsmState &names;
};
} // namespace

void StoragePlan::print(raw_ostream &out, AsmState &names) const {
  StepPrinter printer{*this, out, names};
  for (auto [id, handle] : llvm::enumerate(handles)) {
    if (handle.same != id)
      continue;
    out << "  #" << id << ": " << handle.type;
    if (handle.adopted)
      handle.adopted.printAsOperand(out << " is ", names);
    out << '\n';
  }
  for (const Step &step : steps) {
    printOp(step.op, out << "  before ", names);
    out << ": ";
    std::visit(printer, step.action);
    out << '\n';
  }
  for (const Carry &carry : carries) {
    if (carry.isConstant)
      continue;
    printOp(carry.op, out << "  ", names);
    printer.handles(" carries", carry.inputs);
    printer.handles(" as", carry.isHead ? carry.argument : carry.result);
    out << '\n';
  }
}
