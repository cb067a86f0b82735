// A device for tests, which needs no GPU.
//
// Queued work runs as late as synchronization allows, so a missing host wait
// shows as stale data. Two queued ops that conflict with no order between them
// stop the program. An op takes a tick for each byte that it writes. At exit
// the device prints its counts, with the ticks taken and the least that the
// data allow, and fails if anything leaked or was left undone.

#ifndef BRAID_TESTS_GPU_SIMULATEDDEVICE_H
#define BRAID_TESTS_GPU_SIMULATEDDEVICE_H

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <string_view>
#include <tuple>
#include <vector>

namespace simulation {

[[noreturn]] inline void reject(const char *call, const char *fault) {
  std::fflush(stdout);
  std::fprintf(stderr, "mock gpu: %s: %s\n", call, fault);
  std::_Exit(1);
}

struct Handle;

/// How much of each stream's queue is known to come before some point.
using Clock = std::map<Handle *, size_t>;

/// A stream or an event.
struct Handle {
  bool isStream = false;
  bool destroyed = false;
  Clock clock;
  std::deque<std::function<void()>> queue;
  size_t finished = 0;
  /// The tick by which its work so far is done.
  uint64_t time = 0;

  void follow(const Handle &other) {
    for (auto [stream, position] : other.clock)
      if (stream->finished < position)
        clock[stream] = std::max(clock[stream], position);
    time = std::max(time, other.time);
  }
};

/// Memory that a queued op will touch.
struct Access {
  const void *begin;
  size_t bytes;
  bool writes;
  Handle *stream = nullptr;
  size_t position = 0;

  bool conflictsWith(const Access &other) const {
    auto mine = reinterpret_cast<uintptr_t>(begin);
    auto theirs = reinterpret_cast<uintptr_t>(other.begin);
    return (writes || other.writes) && mine < theirs + other.bytes &&
           theirs < mine + bytes;
  }
};

struct Op {
  std::vector<Access> accesses;
  std::function<void()> work;
};

inline Op makeFill(uint32_t *to, uint32_t value, size_t count) {
  return {{{to, count * 4, true}}, [=] { std::fill_n(to, count, value); }};
}

inline Op makeCopy(void *to, const void *from, size_t bytes) {
  return {{{to, bytes, true}, {from, bytes, false}},
          [=] { std::memcpy(to, from, bytes); }};
}

/// The kernel `increment` adds one to each element of its `memref<?xi32>`.
/// `step` takes two of those and a number, and stores in the first what that
/// many rounds of `3 x + 1` make of the second. All others do nothing.
inline Op makeLaunch(std::string_view name, void **arguments) {
  if (name != "increment" && name != "step")
    return {{{name.data(), 0, false}}, [] {}};
  auto *to = *static_cast<uint32_t **>(arguments[1]);
  auto count = *static_cast<size_t *>(arguments[3]);
  if (name == "increment")
    return {{{to, count * 4, true}},
            [=] { std::for_each(to, to + count, [](uint32_t &x) { ++x; }); }};
  auto *from = *static_cast<uint32_t **>(arguments[6]);
  uint32_t factor = 1, term = 0;
  for (auto rounds = *static_cast<uint32_t *>(arguments[10]); rounds;
       --rounds) {
    factor *= 3;
    term = 3 * term + 1;
  }
  return {{{to, count * 4, true}, {from, count * 4, false}}, [=] {
            std::transform(from, from + count, to,
                           [=](uint32_t x) { return factor * x + term; });
          }};
}

/// Runs what `clock` covers and nothing more.
inline void runUntil(const Clock &clock) {
  for (auto [stream, position] : clock)
    while (stream->finished < position)
      stream->queue[stream->finished++]();
}

struct Device {
  std::mutex mutex;
  std::deque<Handle> handles;
  std::vector<Access> pending;
  std::map<void *, size_t> allocations;
  int hostWaits = 0;
  uint64_t hostTime = 0, ticks = 0, idealTicks = 0;
  /// By a range and whether it is written, the earliest end of the last access.
  std::map<std::tuple<const void *, size_t, bool>, uint64_t> idealEnds;

  void keepTime(Handle *stream, const std::vector<Access> &accesses) {
    uint64_t duration = 0, end = 0;
    for (const Access &access : accesses) {
      duration += access.writes ? access.bytes : 0;
      for (auto &[range, time] : idealEnds)
        if (access.conflictsWith(
                {std::get<0>(range), std::get<1>(range), std::get<2>(range)}))
          end = std::max(end, time);
    }
    for (const Access &access : accesses) {
      uint64_t &time = idealEnds[{access.begin, access.bytes, access.writes}];
      time = std::max(time, end + duration);
    }
    stream->time = std::max(stream->time, hostTime) + duration;
    ticks = std::max(ticks, stream->time);
    idealTicks = std::max(idealTicks, end + duration);
  }

  Handle *create(bool isStream) {
    handles.emplace_back().isStream = isStream;
    return &handles.back();
  }

  void enqueue(const char *call, Handle *stream, Op op) {
    auto &[accesses, work] = op;
    keepTime(stream, accesses);
    for (Access &access : accesses) {
      for (const Access &earlier : pending)
        if (access.conflictsWith(earlier) &&
            stream->clock[earlier.stream] < earlier.position)
          reject(call, "races with work on another stream");
      access.stream = stream;
      access.position = stream->queue.size() + 1;
    }
    pending.insert(pending.end(), accesses.begin(), accesses.end());
    // Whatever the stream has waited for runs first.
    stream->queue.push_back([before = stream->clock, work = std::move(work)] {
      runUntil(before);
      work();
    });
    stream->clock[stream] = stream->queue.size();
  }

  void synchronize(Handle *handle) {
    ++hostWaits;
    hostTime = std::max(hostTime, handle->time);
    runUntil(handle->clock);
    auto isDone = [](const Access &access) {
      return access.position <= access.stream->finished;
    };
    pending.erase(std::remove_if(pending.begin(), pending.end(), isDone),
                  pending.end());
  }

  ~Device() {
    int streams = 0, leakedStreams = 0, leakedEvents = 0;
    for (const Handle &handle : handles) {
      streams += handle.isStream;
      (handle.isStream ? leakedStreams : leakedEvents) += !handle.destroyed;
    }
    std::fflush(stdout);
    std::fprintf(stderr, "streams=%d host_waits=%d\n", streams, hostWaits);
    std::fprintf(stderr, "ticks=%" PRIu64 " ideal=%" PRIu64 "\n", ticks,
                 idealTicks);
    if (!pending.empty())
      reject("exit", "some work was never waited for");
    if (leakedEvents)
      reject("exit", "an event leaked");
    if (leakedStreams)
      reject("exit", "a stream leaked");
  }
};

} // namespace simulation

#endif // BRAID_TESTS_GPU_SIMULATEDDEVICE_H
