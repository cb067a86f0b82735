#include "braid-c/Dialect.h"

#include "TraitIDs.h"
#include "braid/dialect/Ops.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Registration.h"
#include "mlir/CAPI/Support.h"

using namespace mlir;

namespace {
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Braid, plain, braid::BraidDialect)
} // namespace

MlirDialectHandle mlirGetDialectHandle__braid__() {
  braid::settleTraitIDs();
  return mlirGetDialectHandle__plain__();
}

bool mlirTypeIsABraidToken(MlirType type) {
  return isa<braid::TokenType>(unwrap(type));
}

MlirType mlirBraidTokenTypeGet(MlirContext context) {
  return wrap(braid::TokenType::get(unwrap(context)));
}

MlirTypeID mlirBraidTokenTypeGetTypeID() {
  return wrap(braid::TokenType::getTypeID());
}

bool mlirTypeIsABraidValue(MlirType type) {
  return isa<braid::ValueType>(unwrap(type));
}

MlirType mlirBraidValueTypeGet(MlirType valueType) {
  return wrap(braid::ValueType::get(unwrap(valueType)));
}

MlirType mlirBraidValueTypeGetValueType(MlirType type) {
  return wrap(cast<braid::ValueType>(unwrap(type)).getValueType());
}

MlirTypeID mlirBraidValueTypeGetTypeID() {
  return wrap(braid::ValueType::getTypeID());
}
