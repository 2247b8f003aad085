#include "tests/bench/host.h"

#include <utility>

#include "bhv/bhv.h"

namespace bench {
namespace {

constexpr int32_t kEndless = INT32_MAX;
constexpr std::array<int32_t, kActionCount> kCallsTaken{8, 4, 2, 1, 5, 6, 8, 6, 3, kEndless, 3, 5};

struct alignas(128) ThreadCounts : Counts {};

std::array<ThreadCounts, kMostThreads> all_counts;

constexpr bool has_waypoint(size_t action) { return action == kMoveTo || action == kWalkTo; }

template <size_t kAction>
[[gnu::always_inline]] inline int act(Counts& counts, Unit& unit, int first, int waypoint) {
  if (first != 0) {
    unit.calls_left = kCallsTaken[kAction];
    ++counts.starts[kAction];
    if (has_waypoint(kAction)) counts.waypoint_sum += uint64_t(waypoint);
  }
  ++counts.calls[kAction];
  if (--unit.calls_left != 0) return BHV_RUNNING;
  if (kAction == kShoot) --unit.ammo;
  if (kAction == kReload) unit.ammo = 6;
  return BHV_SUCCESS;
}

template <size_t kAction>
int act_for_cpp(Unit& unit, int first, int waypoint) {
  return act<kAction>(all_counts[0], unit, first, waypoint);
}

void cancel_for_cpp(Unit&, int action) { ++all_counts[0].cancels[action]; }

template <size_t kAction, bool kHasThreads>
bhv_answer act_for_bhv(void* units, const bhv_call* call) {
  const int answer =
      act<kAction>(all_counts[kHasThreads ? call->worker : 0], static_cast<Unit*>(units)[call->row],
                   int(call->first), has_waypoint(kAction) ? call->args[0].as_int : 0);
  if (kAction == kWalkTo && answer == BHV_SUCCESS)
    bhv_place(call->world, call->agent, call->args[0].as_index);
  return answer;
}

template <size_t kAction, bool kHasThreads>
bhv_answer cancel_for_bhv(void*, const bhv_call* call) {
  ++all_counts[kHasThreads ? call->worker : 0].cancels[kAction];
  return BHV_SUCCESS;
}

template <size_t... kActions>
constexpr Host make_host(std::index_sequence<kActions...>) {
  return {{act_for_cpp<kActions>...},
          cancel_for_cpp,
          {{act_for_bhv<kActions, false>...}, {cancel_for_bhv<kActions, false>...}},
          {{act_for_bhv<kActions, true>...}, {cancel_for_bhv<kActions, true>...}}};
}

}  // namespace

Host host = make_host(std::make_index_sequence<kActionCount>());

Counts take_counts() {
  Counts sum;
  for (ThreadCounts& counts : all_counts) {
    for (size_t action = 0; action < kActionCount; ++action) {
      sum.starts[action] += counts.starts[action];
      sum.calls[action] += counts.calls[action];
      sum.cancels[action] += counts.cancels[action];
    }
    sum.waypoint_sum += std::exchange(counts, {}).waypoint_sum;
  }
  return sum;
}

void perturb(std::span<Unit> units, uint32_t tick) {
  for (uint32_t index = (32 - tick % 32) % 32; index < units.size(); index += 32) {
    uint32_t hash = index * 0x9E3779B1U + tick * 0x85EBCA77U;
    hash = (hash ^ hash >> 15) * 0x2C1B3C6DU;
    hash = (hash ^ hash >> 12) * 0x297A2D39U;
    hash ^= hash >> 15;
    units[index].health = float(hash % 100 + 10);
    units[index].enemy_distance = float((hash >> 8) % 100);
  }
}

}  // namespace bench
