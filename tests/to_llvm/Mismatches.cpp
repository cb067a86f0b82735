// Calls that disagree with the runtime's header do not compile.

#include "braid/transforms/runtime_calls/RuntimeCalls.h"

using namespace mlir;
using namespace mlir::braid;

struct Pair {
  int first, second;
};

extern "C" {
void takesInteger(int32_t);
void takesPointer(void *);
void takesPair(Pair);
}

void call(RuntimeCalls &runtime, OpBuilder &builder, Location loc, Value x) {
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(takesInteger), x);

  // expected-error@+1 {{undeclared identifier 'absent'}}
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(absent));

  // expected-error@*:* {{wrong number of arguments}}
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(takesInteger), x, x);

  // expected-error@*:* {{parameter is not a string}}
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(takesInteger), "text");

  // expected-error@*:* {{parameter is not a float}}
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(takesInteger), 1.5);

  // expected-error@*:* {{parameter is not a pointer}}
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(takesInteger), nullptr);

  // expected-error@*:* {{parameter is not an integer}}
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(takesPointer), 1);

  // expected-error@*:* {{may take and return only integers}}
  runtime.call(builder, loc, BRAID_RUNTIME_FUNCTION(takesPair), x);
}
