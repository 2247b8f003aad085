#include "tests/bench/timeline.h"

namespace bench {
namespace {

uint32_t scramble(uint32_t bits) {
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return bits ^ bits >> 15;
}

// A multiple of 1/256, so that sums of it are exact.
float speed_from(uint32_t bits, int32_t most) { return float(int32_t(bits >> 8) % (2 * most) - most) / 256; }

void bounce(float& value, float& speed, float low, float high) {
  value += speed;
  if (value < low || value > high) speed = -speed;
}

}  // namespace

Timeline::Timeline(uint32_t agents, bool has_bodies) : serials_(agents) {
  for (uint32_t row = 0; row < agents; ++row) {
    const uint32_t first = scramble(2 * row + 1);
    const uint32_t second = scramble(2 * row + 2);
    if (has_bodies) {
      bodies.push_back({{float(first % 16), float(first / 16 % 16), 0},
                        {float(second % 100), 8, 1},
                        0,
                        speed_from(second, 64)});
      continue;
    }
    columns.health.push_back(float(10 + first % 100));
    columns.enemy_distance.push_back(float(second % 100));
    columns.ammo.push_back(6);
    health_speeds_.push_back(speed_from(first, 32));
    distance_speeds_.push_back(speed_from(second, 64));
  }
}

void Timeline::start(uint32_t worker, uint32_t row, Action action, int32_t argument) {
  constexpr uint32_t kTicks[] = {240, 120, 30, 10, 150, 180};
  Lane& own = workers_[worker];
  ++own.counts.starts[action];
  own.counts.waypoint_sum += uint32_t(argument);
  own.endings[(tick_ + kTicks[action] + row * 7 % 32) % kWheelSize].push_back({row, ++serials_[row], action});
}

void Timeline::cancel(uint32_t worker, uint32_t row, Action action) {
  ++workers_[worker].counts.cancels[action];
  ++serials_[row];
}

void Timeline::drift() {
  for (size_t row = 0; row < health_speeds_.size(); ++row) {
    bounce(columns.health[row], health_speeds_[row], 10, 110);
    bounce(columns.enemy_distance[row], distance_speeds_[row], 0, 100);
  }
  for (uint32_t row = 0; row < bodies.size(); ++row) {
    Body& body = bodies[row];
    bounce(body.foe[0], body.foe_speed, 0, 100);
    // Each is stunned for one second in 20. The other flags change more often, and do not matter.
    const uint32_t phase = tick_ + scramble(row) % 1200;
    body.flags = (phase % 1200 < 60 ? Body::kStunned : 0) | (phase / 16 & 0x3);
  }
}

const std::vector<uint32_t>& Timeline::advance() {
  ++tick_;
  drift();
  finished_.clear();
  for (Lane& worker : workers_) {
    std::vector<Run>& due = worker.endings[tick_ % kWheelSize];
    for (const Run& run : due) {
      if (run.serial != serials_[run.row]) continue;
      if (run.action == kShoot && bodies.empty()) --columns.ammo[run.row];
      if (run.action == kReload) columns.ammo[run.row] = 6;
      finished_.push_back(run.row);
    }
    due.clear();
  }
  return finished_;
}

Counts Timeline::counts() const {
  Counts total;
  for (const Lane& worker : workers_) {
    for (size_t action = 0; action < kActionCount; ++action) {
      total.starts[action] += worker.counts.starts[action];
      total.cancels[action] += worker.counts.cancels[action];
    }
    total.waypoint_sum += worker.counts.waypoint_sum;
  }
  return total;
}

}  // namespace bench
