#include "Queues.h"

#include <algorithm>
#include <utility>

using namespace mlir::braid::cuda;

static void advance(Clock &clock, const Clock &other) {
  for (size_t queue = 0; queue < maxQueues; ++queue)
    clock[queue] = std::max(clock[queue], other[queue]);
}

static bool covers(const Clock &clock, const Work &work) {
  return work.queue >= 0 && clock[work.queue] >= work.clock[work.queue];
}

Work::~Work() {
  if (event)
    owner->spareEvents.push_back(event);
}

void Frontier::add(std::shared_ptr<Work> work) {
  if (work->issued)
    work = work->issued;
  auto follows = [](const Work &later, const Work &earlier) {
    return &later == &earlier ||
           (later.owner == earlier.owner && covers(later.clock, earlier));
  };
  if (std::any_of(begin(), end(),
                  [&](const auto &known) { return follows(*known, *work); }))
    return;
  works.erase(
      std::remove_if(works.begin(), works.end(),
                     [&](const auto &known) { return follows(*work, *known); }),
      works.end());
  works.push_back(std::move(work));
}

void Frontier::add(const Frontier &other) {
  update();
  for (const std::shared_ptr<Work> &work : other)
    add(work);
}

void Frontier::update() {
  if (std::any_of(begin(), end(), [](const auto &w) { return !!w->issued; }))
    for (std::shared_ptr<Work> &work : std::exchange(works, {}))
      add(std::move(work));
}

Handle Queues::record(Handle stream) {
  if (spareEvents.empty())
    BRAID_CUDA(cuEventCreate, &spareEvents.emplace_back(), eventWithoutTiming);
  Handle event = spareEvents.back();
  spareEvents.pop_back();
  BRAID_CUDA(cuEventRecord, event, stream);
  return event;
}

Handle Queues::getEvent(Work &work) {
  if (!work.event) {
    ContextScope scope(context);
    work.event = record(queues[work.queue].stream);
  }
  return work.event;
}

std::shared_ptr<Work> Queues::mark(Handle stream) {
  auto work = std::make_shared<Work>();
  work->owner = this;
  work->event = record(stream);
  return work;
}

bool Queues::isDone(const Work &work) const { return covers(done, work); }

void Queues::noteDone(const Work &work) { advance(done, work.clock); }

/// Looks for a queue that adds no order to what is `known` to come first.
size_t Queues::choose(const Frontier &after, const Clock &known) {
  for (const std::shared_ptr<Work> &work : after)
    if (work->owner == this && work->queue >= 0 &&
        queues[work->queue].last.lock() == work)
      return work->queue;
  for (size_t queue = 0; queue < queues.size(); ++queue)
    if (queues[queue].clock[queue] <= known[queue])
      return queue;
  if (queues.size() < maxQueues) {
    BRAID_CUDA(cuStreamCreate, &queues.emplace_back().stream,
               streamNonBlocking);
    return queues.size() - 1;
  }
  return std::min_element(queues.begin(), queues.end(),
                          [](const Queue &left, const Queue &right) {
                            return left.lastUse < right.lastUse;
                          }) -
         queues.begin();
}

std::shared_ptr<Work> Queues::start(Frontier after) {
  after.update();
  Clock known = done;
  for (const std::shared_ptr<Work> &work : after)
    if (work->owner == this)
      advance(known, work->clock);
  size_t index = choose(after, known);
  Queue &queue = queues[index];
  advance(queue.clock, done);

  // The event of the last work must not cover the waits either.
  std::shared_ptr<Work> last = queue.last.lock();
  if (last && !last->event &&
      last.use_count() > 1 + std::count(after.begin(), after.end(), last))
    last->event = record(queue.stream);
  for (const std::shared_ptr<Work> &work : after)
    if (work->owner != this || !covers(queue.clock, *work))
      BRAID_CUDA(cuStreamWaitEvent, queue.stream, work->owner->getEvent(*work),
                 0);
  advance(queue.clock, known);
  ++queue.clock[index];
  queue.lastUse = ++numIssued;

  auto work = std::make_shared<Work>();
  work->owner = this;
  work->queue = static_cast<int>(index);
  work->clock = queue.clock;
  queue.last = work;
  return work;
}

void Queues::forget() {
  for (Queue &queue : queues)
    queue = {queue.stream, {}, {}, 0};
}

void Queues::destroy() {
  for (Queue &queue : queues)
    getDriver().cuStreamDestroy_v2(queue.stream);
  for (Handle event : spareEvents)
    getDriver().cuEventDestroy_v2(event);
  queues.clear();
  spareEvents.clear();
}
