// The game's side of the guards benchmark. The actions are compiled by themselves and reached through
// pointers, so no engine can inline them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "bhv/callback.h"

namespace bench {

struct Unit {
  float health = 100;
  float enemy_distance = 100;
  int32_t ammo = 6;
  int32_t calls_left = 0;
};

enum Action : uint8_t { kMoveTo, kLookAround, kAim, kShoot, kReload, kFlee, kActionCount };

struct Counts {
  std::array<uint64_t, kActionCount> starts{};
  std::array<uint64_t, kActionCount> calls{};
  std::array<uint64_t, kActionCount> cancels{};
  uint64_t waypoint_sum = 0;

  bool operator==(const Counts&) const = default;
};

// Gives the counts since the last call.
Counts take_counts();

constexpr bool is_sniper(size_t unit) { return unit % 4 == 0; }

// Gives one unit in 32 a new health and enemy distance.
void perturb(std::span<Unit> units, uint32_t tick);

// The same six actions twice: as a C++ game would call them, and as bhv does, with the units as `user`.
struct Host {
  std::array<int (*)(Unit& unit, int first, int waypoint), kActionCount> act;  // 1 when it has succeeded
  void (*cancel)(Unit& unit, int action);
  std::array<bhv_callback, kActionCount> bhv_act;
  std::array<bhv_callback, kActionCount> bhv_cancel;
};

extern Host host;

}  // namespace bench
