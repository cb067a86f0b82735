#include <stdexcept>

extern "C" int triple(int x) { return 3 * x; }

// Shares its name with a function of libm.
extern "C" int gamma(int x) { return x + 1; }

extern "C" void throwError() { throw std::runtime_error("no such key"); }
extern "C" void throwInteger() { throw 7; }
