#ifndef BRAID_RUNTIME_TASKGROUP_H
#define BRAID_RUNTIME_TASKGROUP_H

#include "oneapi/tbb/task_group.h"
#include "oneapi/tbb/version.h"

namespace mlir::braid::runtime {

#if TBB_VERSION_MAJOR == 2022 && TBB_VERSION_MINOR < 3
/// These releases count a task in the stack that spawns it. After a suspension
/// they may free that stack, and its count, before the task ends (fixed by
/// oneTBB's pull request 1785). This group counts its tasks itself.
struct TaskGroup : tbb::task_group {
  using task_group::task_group;

  template <typename Body>
  void run(Body body) {
    tbb::detail::d1::small_object_allocator allocator;
    auto *task = allocator.new_object<tbb::detail::d2::function_task<Body>>(
        std::move(body), &m_wait_vertex, context(), allocator);
    tbb::detail::d1::spawn(*task, context());
  }
};
#else
using TaskGroup = tbb::task_group;
#endif

} // namespace mlir::braid::runtime

#endif // BRAID_RUNTIME_TASKGROUP_H
