#include "braid/tools/run/Run.h"

int main(int argc, char **argv) { return mlir::braid::runMain(argc, argv); }
