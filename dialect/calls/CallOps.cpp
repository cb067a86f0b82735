#include "braid/dialect/Ops.h"

#include "dialect/Verification.h"
#include "mlir/IR/Builders.h"
#include "mlir/Interfaces/FunctionImplementation.h"

using namespace mlir;
using namespace mlir::braid;

//===----------------------------------------------------------------------===//
// FuncOp
//===----------------------------------------------------------------------===//

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  auto buildType = [](Builder &builder, ArrayRef<Type> arguments,
                      ArrayRef<Type> results, auto, std::string &) {
    return builder.getFunctionType(arguments, results);
  };
  return function_interface_impl::parseFunctionOp(
      parser, state, /*allowVariadic=*/false,
      getFunctionTypeAttrName(state.name), buildType,
      getArgAttrsAttrName(state.name), getResAttrsAttrName(state.name));
}

void FuncOp::print(OpAsmPrinter &printer) {
  function_interface_impl::printFunctionOp(
      printer, *this, /*isVariadic=*/false, getFunctionTypeAttrName(),
      getArgAttrsAttrName(), getResAttrsAttrName());
}

//===----------------------------------------------------------------------===//
// CallOp
//===----------------------------------------------------------------------===//

void CallOp::build(OpBuilder &builder, OperationState &state, FuncOp callee,
                   ValueRange operands) {
  build(builder, state, callee.getResultTypes(), callee.getSymName(), operands,
        /*arg_attrs=*/nullptr, /*res_attrs=*/nullptr);
}

CallInterfaceCallable CallOp::getCallableForCallee() { return getCalleeAttr(); }

void CallOp::setCalleeFromCallable(CallInterfaceCallable callee) {
  setCalleeAttr(cast<FlatSymbolRefAttr>(cast<SymbolRefAttr>(callee)));
}

OperandRange CallOp::getArgOperands() { return getOperands(); }

MutableOperandRange CallOp::getArgOperandsMutable() {
  return getOperandsMutable();
}

LogicalResult CallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  Operation *symbol = symbols.lookupNearestSymbolFrom(*this, getCalleeAttr());
  auto callee = dyn_cast_or_null<FuncOp>(symbol);
  if (!callee) {
    InFlightDiagnostic error = emitOpError("needs a 'braid.func' named ");
    error << getCalleeAttr() << ", but found ";
    if (!symbol)
      return error << "no such symbol";
    error.attachNote(symbol->getLoc()) << "defined here";
    return error << "a '" << symbol->getName() << "'";
  }
  if (failed(
          verifyTypes(*this, {"operand", getOperandTypes()},
                      {"callee argument", callee.getArgumentTypes(), callee})))
    return failure();
  return verifyTypes(*this, {"result", getResultTypes()},
                     {"callee result", callee.getResultTypes(), callee});
}

//===----------------------------------------------------------------------===//
// ReturnOp
//===----------------------------------------------------------------------===//

LogicalResult ReturnOp::verify() {
  FuncOp function = getParentOp();
  return verifyTypes(*this, {"operand", getOperandTypes()},
                     {"function result", function.getResultTypes(), function});
}
