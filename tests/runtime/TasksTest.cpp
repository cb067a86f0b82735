// Drives the runtime through its C interface, as compiled code does.

#include "braid/runtime/Counters.h"
#include "braid/runtime/Runtime.h"

#include <array>
#include <functional>
#include <gtest/gtest.h>
#include <numeric>
#include <random>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

using namespace mlir::braid;

// oneTBB's own calls of memmove and the like are ordered by atomics that
// ThreadSanitizer cannot see.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__tsan_default_suppressions() {
  return "called_from_lib:libtbb.so.12\n";
}

namespace {

using Body = std::function<void(void *task)>;
using Handles = std::vector<void *>;

void **getWords(void *task) { return static_cast<void **>(task); }

void *makePromise() {
  return braidTaskCreate(nullptr, sizeof(void *), 0, 0, 0, 1);
}

/// `body` must outlive the task. Its address lies in the frame after the
/// dependencies, of which there are always `Size`.
template <size_t Size = 0>
void *start(const Body &body, std::array<void *, Size> dependencies = {}) {
  auto enter = [](void *task) {
    (*static_cast<const Body *>(getWords(task)[1 + Size]))(task);
  };
  void *task =
      braidTaskCreate(enter, (2 + Size) * sizeof(void *), Size, Size, 0, 1);
  void **word = getWords(task) + 1;
  for (void *dependency : dependencies)
    braidRetain(*word++ = dependency);
  *word = const_cast<Body *>(&body);
  braidTaskStart(task);
  return task;
}

const char *finish(void *handle) {
  const char *error = braidAwait(handle);
  braidRelease(handle);
  return error;
}

class TasksTest : public testing::TestWithParam<int> {
protected:
  /// Runs `main` and its tasks, which must free all that they allocate.
  void run(std::function<void()> main) {
    static runtime::Counters counters;
    if (!runtime::counters)
      runtime::counters = &counters;
    braidRun(
        GetParam(), [](void *self) { (*static_cast<decltype(&main)>(self))(); },
        &main);
    EXPECT_EQ(counters.liveBlocks, 0);
  }
};

TEST_P(TasksTest, ReleasesALongChainInBoundedStack) {
  constexpr int length = 200'000;
  int count = 0;
  Body increment = [&](void *) { ++count; };
  run([&] {
    void *gate = makePromise(), *last = gate;
    braidRetain(gate);
    for (int i = 0; i < length; ++i)
      braidRelease(std::exchange(last, start<1>(increment, {last})));
    EXPECT_EQ(count, 0);
    braidComplete(gate, nullptr);
    braidRelease(gate);
    EXPECT_EQ(finish(last), nullptr);
    EXPECT_EQ(count, length);
  });
}

TEST_P(TasksTest, OrdersARandomGraphAndSpreadsItsErrors) {
  constexpr size_t size = 20'000;
  std::mt19937 random(GetParam());
  // Plain memory: only the runtime's ordering keeps these accesses apart.
  std::vector<uint64_t> actual(size, 1), expected(size, 1);
  std::vector<bool> fails(size);
  std::vector<Body> bodies(size, [](void *) {});
  run([&] {
    Handles tasks = {start(bodies[0])};
    for (size_t i = 1; i < size; ++i) {
      size_t left = random() % i,
             right = i - 1 - random() % std::min<size_t>(i, 8);
      bool skipped = fails[left] || fails[right];
      bool raises = i > size * 3 / 4 && random() % 500 == 0;
      fails[i] = skipped || raises;
      if (!skipped)
        expected[i] = expected[left] * 31 + expected[right] + i;
      bodies[i] = [&actual, i, left, right, raises](void *task) {
        actual[i] = actual[left] * 31 + actual[right] + i;
        braidTaskFail(task, raises ? "failed" : nullptr);
      };
      tasks.push_back(start<2>(bodies[i], {tasks[left], tasks[right]}));
    }
    for (size_t i = size; i-- > 0;)
      ASSERT_EQ(finish(tasks[i]) != nullptr, fails[i]) << i;
  });
  EXPECT_TRUE(fails.back());
  EXPECT_EQ(actual, expected);
}

TEST_P(TasksTest, ResumesASuspendedBodyAfterWhatItAwaits) {
  struct State {
    void *task = nullptr, *child = nullptr;
    int steps = 0;
    Body step = [this](void *) { ++steps; };

    static void resume(void *memory) {
      auto &self = *static_cast<State *>(memory);
      do {
        braidRelease(self.child);
        if (self.steps == 5'000)
          return;
        self.child = start(self.step);
      } while (!braidTaskSuspend(self.task, self.child, resume, memory));
    }
  } state;
  Body body = [&](void *task) {
    state.task = task;
    State::resume(&state);
  };
  run([&] { braidRelease(start(body)); });
  EXPECT_EQ(state.steps, 5'000);
}

int fibonacci(int n) {
  if (n < 2)
    return n;
  int left = 0;
  Body body = [&](void *) { left = fibonacci(n - 1); };
  void *task = start(body);
  int right = fibonacci(n - 2);
  finish(task);
  return left + right;
}

TEST_P(TasksTest, BlockingAwaitsNest) {
  run([] { EXPECT_EQ(fibonacci(15), 610); });
}

// Whichever task the waiting thread picks up, the other one and the caller
// must still be able to go on.
TEST_P(TasksTest, ABlockedTaskBuriesNobody) {
  run([] {
    void *first = makePromise(), *second = makePromise();
    Body waiter = [&](void *) { braidAwait(second); };
    Body opener = [&](void *) { braidComplete(first, nullptr); };
    Handles tasks = {start(waiter), start(opener), start(waiter)};
    finish(first);
    braidComplete(second, nullptr);
    for (void *task : tasks)
      EXPECT_EQ(finish(task), nullptr);
    braidRelease(second);
  });
}

TEST_P(TasksTest, AGroupWaitsForItsSizeAndForLateMembers) {
  constexpr int size = 2'000;
  std::vector<int> cells(2 * size);
  std::vector<Body> bodies;
  for (int &cell : cells)
    bodies.emplace_back([&cell](void *) { cell = 1; });
  run([&] {
    void *group = braidGroupCreate(size);
    for (int rank = 0; rank < 2 * size; ++rank) {
      void *task = start(bodies[rank]);
      EXPECT_EQ(braidGroupAdd(group, task), rank);
      braidRelease(task);
      if ((rank + 1) % size != 0)
        continue;
      EXPECT_EQ(braidAwait(group), nullptr);
      EXPECT_EQ(std::accumulate(cells.begin(), cells.end(), 0), rank + 1);
    }
    braidRelease(group);
  });
}

TEST_P(TasksTest, AForeignThreadMayCompleteAPromise) {
  int value = 0;
  Body doubler = [&](void *) { value *= 2; };
  run([&] {
    void *promise = makePromise();
    void *task = start<1>(doubler, {promise});
    std::thread foreign([&] {
      value = 21;
      braidComplete(promise, nullptr);
    });
    finish(task);
    foreign.join();
    braidRelease(promise);
  });
  EXPECT_EQ(value, 42);
}

TEST_P(TasksTest, AParallelLoopInEachTaskVisitsEachIndexOnce) {
  auto visit = [](void *counts, int64_t begin, int64_t end) {
    for (; begin < end; ++begin)
      ++static_cast<int *>(counts)[begin];
  };
  for (int64_t count : {0, 1, 5, 1001}) {
    for (double cycles : {0.0, 4e4, 1e9}) {
      std::vector<int> first(count), second(count);
      Body loop = [&](void *) {
        braidParallelFor(visit, first.data(), count, cycles);
      };
      run([&] {
        void *task = start(loop);
        braidParallelFor(visit, second.data(), count, cycles);
        finish(task);
      });
      EXPECT_EQ(first, std::vector<int>(count, 1));
      EXPECT_EQ(second, first);
    }
  }
}

TEST_P(TasksTest, OnlyALongParallelLoopIsSplit) {
  auto countParts = [&](double cycles) {
    std::atomic<int> parts = 0;
    auto note = [](void *count, int64_t, int64_t) {
      ++*static_cast<std::atomic<int> *>(count);
    };
    run([&] { braidParallelFor(note, &parts, 100, cycles); });
    return parts.load();
  };
  EXPECT_EQ(countParts(100), 1);
  EXPECT_EQ(countParts(1e9), GetParam());
}

TEST_P(TasksTest, AnExceptionInATaskEndsTheProcess) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  Body thrower = [](void *) { throw std::runtime_error("no such key"); };
  EXPECT_EXIT(run([&] { finish(start(thrower)); }), testing::ExitedWithCode(1),
              "error: a task threw a C\\+\\+ exception: no such key");
}

INSTANTIATE_TEST_SUITE_P(Threads, TasksTest, testing::Values(1, 2, 8),
                         testing::PrintToStringParamName());

} // namespace
