#include "tests/bench/guards_host.h"

#include <utility>

namespace bench {
namespace {

constexpr std::array<int32_t, kActionCount> kCallsTaken{8, 4, 2, 1, 5, 6};

Counts counts;

template <size_t kAction>
[[gnu::always_inline]] inline int act(Unit& unit, int first, int waypoint) {
  if (first != 0) {
    unit.calls_left = kCallsTaken[kAction];
    ++counts.starts[kAction];
    if (kAction == kMoveTo) counts.waypoint_sum += uint64_t(waypoint);
  }
  ++counts.calls[kAction];
  if (--unit.calls_left != 0) return BHV_RUNNING;
  if (kAction == kShoot) --unit.ammo;
  if (kAction == kReload) unit.ammo = 6;
  return BHV_SUCCESS;
}

void cancel(Unit&, int action) { ++counts.cancels[action]; }

template <size_t kAction>
bhv_answer act_for_bhv(void* units, const bhv_call* call) {
  return act<kAction>(static_cast<Unit*>(units)[call->row], int(call->first),
                      kAction == kMoveTo ? call->args[0].as_int : 0);
}

template <size_t kAction>
bhv_answer cancel_for_bhv(void* units, const bhv_call* call) {
  cancel(static_cast<Unit*>(units)[call->row], kAction);
  return BHV_SUCCESS;
}

template <size_t... kActions>
constexpr Host make_host(std::index_sequence<kActions...>) {
  return {{act<kActions>...}, cancel, {act_for_bhv<kActions>...}, {cancel_for_bhv<kActions>...}};
}

}  // namespace

Host host = make_host(std::make_index_sequence<kActionCount>());

Counts take_counts() { return std::exchange(counts, {}); }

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
