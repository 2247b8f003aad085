// The baseline: the guards' behavior as a state machine in plain C++, four bytes an agent.
#include <vector>

#include "tests/bench/engine.h"

namespace bench {
namespace {

enum class Mode : uint8_t { Patrol, Fight, Retreat };

// What a guard is waiting for: an Action, or one of these.
constexpr uint8_t kExtraAim = kFlee + 1;
constexpr uint8_t kNothing = kFlee + 2;

struct Guard {
  Mode mode;
  uint8_t waits_for;
  uint8_t waypoint;
  bool is_sniper;
};

void take_turn(Guard& guard, Unit& unit) {
  // Each gives whether the action has ended.
  const auto start = [&](Action action, uint8_t state, int waypoint = 0) {
    if (host.act[action](unit, 1, waypoint) != 0) return true;
    guard.waits_for = state;
    return false;
  };
  const auto resume = [&](Action action, int waypoint = 0) {
    return host.act[action](unit, 0, waypoint) != 0;
  };
  const auto cancel = [&] {
    if (guard.waits_for != kNothing)
      host.cancel(unit, guard.waits_for == kExtraAim ? int{kAim} : guard.waits_for);
  };
  const auto enters = [&](Mode mode) {
    if (guard.mode == mode) return false;
    cancel();
    guard.mode = mode;
    return true;
  };

  if (unit.health < 25) {
    const bool starts = enters(Mode::Retreat) || guard.waits_for != kFlee;
    if (starts ? start(kFlee, kFlee) : resume(kFlee)) guard.waits_for = kNothing;
    return;
  }
  if (unit.enemy_distance < 30) {
    if (enters(Mode::Fight)) goto check_ammo;
    if (guard.waits_for != kReload && unit.ammo == 0) {
      cancel();
      goto reload;
    }
    switch (guard.waits_for) {
      case kExtraAim:
        if (resume(kAim)) goto aim;
        return;
      case kAim:
        if (resume(kAim)) goto shoot;
        return;
      case kShoot:
        if (resume(kShoot)) guard.waits_for = kNothing;
        return;
      case kReload:
        if (resume(kReload)) goto check_ammo;
        return;
      default: goto fire;
    }
  }
  if (!enters(Mode::Patrol)) {
    if (guard.waits_for == kMoveTo) {
      if (resume(kMoveTo, guard.waypoint)) goto look;
      return;
    }
    if (guard.waits_for == kLookAround && !resume(kLookAround)) return;
  }
  while (start(kMoveTo, kMoveTo, guard.waypoint)) {
  look:
    guard.waypoint = (guard.waypoint + 1) % 4;
    if (!start(kLookAround, kLookAround)) return;
  }
  return;

check_ammo:
  while (unit.ammo == 0) {
  reload:
    if (!start(kReload, kReload)) return;
  }
fire:
  if (guard.is_sniper && !start(kAim, kExtraAim)) return;
aim:
  if (!start(kAim, kAim)) return;
shoot:
  if (start(kShoot, kShoot)) guard.waits_for = kNothing;
}

class Guards final : public Engine {
 public:
  explicit Guards(std::span<Unit> units) : units_(units) {
    guards_.reserve(units.size());
    for (size_t unit = 0; unit < units.size(); ++unit)
      guards_.push_back({Mode::Patrol, kNothing, 0, is_sniper(unit)});
  }

  void tick() override {
    Unit* unit = units_.data();
    for (Guard& guard : guards_) take_turn(guard, *unit++);
  }

  size_t bytes() const override { return guards_.capacity() * sizeof(Guard); }

 private:
  std::span<Unit> units_;
  std::vector<Guard> guards_;
};

}  // namespace

std::unique_ptr<Engine> make_switch_guards(std::span<Unit> units) { return std::make_unique<Guards>(units); }

}  // namespace bench
