include "mlir/Pass/PassBase.td"

def PlanMemoryPass : Pass<"braid-plan-memory", "::mlir::ModuleOp"> {
  let summary = "Packs a program's buffers into one arena for each memory space";
  let description = [{
    Gives each `memref.alloc` an offset in an arena, replaces it by a view, and
    removes its `memref.dealloc`. Buffers that are never alive together share
    memory, through loops, branches, private callees, tasks and GPU tokens. What
    escapes or has no bound on its size stays an allocation. It takes the output
    of any bufferizer. See docs/guides/memory.md.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::func::FuncDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect",
  ];
  let options = [
    Option<"arena", "arena", "std::string", "\"alloc\"",
           "Where an arena comes from: alloc, argument or global">,
    Option<"capacity", "capacity", "uint64_t", "0",
           "Search until each arena fits in this many bytes, or fail">,
    Option<"steps", "steps", "uint64_t", "0",
           "The most steps of search for one packing, or 0 for the default">,
    Option<"remarks", "remarks", "bool", "false",
           "Give each arena's size, and say why an allocation stays">,
    Option<"report", "report", "std::string", "\"\"",
           "Write a picture of the plan to this SVG file">,
  ];
}
