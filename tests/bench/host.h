// The game's side of the benchmarks. The actions are compiled by themselves and reached through pointers, so
// no engine can inline them.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "bhv/callback.h"

namespace bench {

inline constexpr int64_t kTickMicros = 100'000;
inline constexpr uint32_t kMostThreads = 64;

struct Unit {
  float health = 100;
  float enemy_distance = 100;
  int32_t ammo = 6;
  int32_t calls_left = 0;
};

// clang-format off
enum Action : uint8_t {
  kMoveTo, kLookAround, kAim, kShoot, kReload, kFlee,  // the guards'
  kWalkTo, kChop, kAttack, kWander, kTakeCover, kHeal,
  kActionCount
};

inline constexpr std::array<const char*, kActionCount> kSignatures{
    "move_to(int)", "look_around()", "aim()", "shoot()", "reload()", "flee()",
    "walk_to(node)", "chop()", "attack()", "wander()", "take_cover()", "heal()"};
// clang-format on

struct Counts {
  std::array<uint64_t, kActionCount> starts{};
  std::array<uint64_t, kActionCount> calls{};
  std::array<uint64_t, kActionCount> cancels{};
  uint64_t waypoint_sum = 0;  // of the arguments of all starts

  bool operator==(const Counts&) const = default;
};

// Gives the counts of all threads since the last call.
Counts take_counts();

// Gives one unit in 32 a new health and enemy distance.
void perturb(std::span<Unit> units, uint32_t tick);

struct Callbacks {
  std::array<bhv_callback, kActionCount> act;
  std::array<bhv_callback, kActionCount> cancel;
};

// The same actions as a C++ game would call them, and as bhv does, with the units as `user`.
struct Host {
  std::array<int (*)(Unit& unit, int first, int waypoint), kActionCount> act;  // 1 when it has succeeded
  void (*cancel)(Unit& unit, int action);
  Callbacks for_bhv;
  Callbacks for_threads;  // they count for each worker by itself
};

extern Host host;

}  // namespace bench
