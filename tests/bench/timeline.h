// The game's side of `watch` and `sentries`. It ticks at 60 Hz, its inputs drift in every tick, and it ends
// each action by itself after up to 270 ticks. This is compiled by itself, so no engine can inline it.
#pragma once

#include <vector>

#include "tests/bench/host.h"

namespace bench {

inline constexpr int64_t kFrameMicros = 16'667;

// The inputs of `watch`, a column for each.
struct Columns {
  std::vector<float> health;
  std::vector<float> enemy_distance;
  std::vector<int32_t> ammo;
};

// Those of `sentries`, among other data of the game's.
struct Body {
  static constexpr uint32_t kStunned = 0x4;

  std::array<float, 3> spot{};
  std::array<float, 3> foe{};
  uint32_t flags = 0;
  float foe_speed = 0;
};

constexpr float radius_of(uint32_t row) { return float(15 + row % 16); }

class Timeline {
 public:
  Timeline(uint32_t agents, bool has_bodies);

  // These two may be called on several threads, each for its own rows.
  void start(uint32_t worker, uint32_t row, Action action, int32_t argument);
  void cancel(uint32_t worker, uint32_t row, Action action);

  // Begins the next tick. Gives the rows whose actions have succeeded.
  const std::vector<uint32_t>& advance();
  Counts counts() const;

  Columns columns;
  std::vector<Body> bodies;

 private:
  static constexpr uint32_t kWheelSize = 512;

  struct Run {
    uint32_t row;
    uint32_t serial;
    Action action;
  };
  struct alignas(64) Lane {
    Counts counts;
    std::array<std::vector<Run>, kWheelSize> endings;
  };

  void drift();

  std::vector<Lane> workers_{kMostThreads};
  std::vector<uint32_t> serials_;
  std::vector<float> health_speeds_;
  std::vector<float> distance_speeds_;
  std::vector<uint32_t> finished_;
  uint32_t tick_ = UINT32_MAX;
};

// What plays these workloads.
class LongEngine {
 public:
  virtual ~LongEngine() = default;
  // Ends the actions of these rows, and then ticks.
  virtual void tick(std::span<const uint32_t> finished) = 0;
  virtual size_t bytes() const = 0;
  // Null unless it is bhv.
  virtual bhv_world* world() const { return nullptr; }
};

}  // namespace bench
