// The baseline for village.bhv: task lists as tables, and a loop for each kind.
#include <utility>
#include <vector>

#include "tests/bench/engine.h"
#include "vm/support/arithmetic.h"

namespace bench {
namespace {

enum Node : uint8_t { kNowhere, kCamp, kPath, kGrove, kRidge, kMill };
enum List : uint8_t { kHurt, kAngry, kCalm, kAtCamp, kAtPath, kAtTrees, kAtMill, kGuardGrove, kGuardRidge };

struct Task {
  uint16_t below;  // the running total of the hundredths
  Action action;
  Node goal = kNowhere;
  int32_t limit = 0;  // in microseconds; a task with one gives way
};

constexpr int32_t kSecond = 1'000'000;
constexpr uint16_t kAll = 10'000;
constexpr Task kLists[][3] = {
    {{kAll, kFlee, kNowhere, kSecond}},
    {{7'000, kAttack}, {kAll, kWander, kNowhere, 2 * kSecond}},
    {{5'000, kWander, kNowhere, 2 * kSecond}, {8'000, kLookAround}, {kAll, kAttack}},
    {{kAll, kWalkTo, kPath}},
    {{6'000, kWalkTo, kGrove}, {kAll, kWalkTo, kRidge}},
    {{7'000, kChop}, {kAll, kWalkTo, kMill}},
    {{5'000, kLookAround}, {kAll, kWalkTo, kCamp}},
    {{5'000, kWalkTo, kGrove}, {kAll, kLookAround, kNowhere, 300'000}},
    {{5'000, kWalkTo, kRidge}, {kAll, kWander, kNowhere, 2 * kSecond}},
};

struct Villager {
  uint64_t random;
  const Task* task = nullptr;
  int64_t deadline = 0;
  int64_t next_look = kSecond / 2;
  float aggression = 50;
  List list = kCalm;
  bool is_working = true;
};

struct Targets {
  struct Target {
    uint32_t villager;
    float importance;
  };

  std::array<Target, 8> items;
  uint32_t count;
};

// What the others can see of a villager.
struct Outside {
  Node node = kCamp;
  bool is_alive = true;
};

List by_personality(const Villager& villager, const Unit& unit) {
  if (unit.health < 33) return kHurt;
  return villager.aggression >= 67 ? kAngry : kCalm;
}

class Village final : public Engine {
 public:
  explicit Village(std::span<Unit> units) : units_(units), rows_(units.size()), outsides_(units.size()) {
    villagers_.reserve(units.size());
    for (uint64_t number = 1; number <= units.size(); ++number)
      villagers_.push_back({bhv::vm::mix(number * bhv::vm::kRandomStep)});
    targets_.resize(rows_.first_wolf - rows_.first_warden, {{}, 2});
    for (uint32_t warden = 0; warden < targets_.size(); ++warden) {
      for (uint32_t which = 0; which < 2; ++which)
        targets_[warden].items[which] = {rows_.target(warden, which), VillageRows::importance(warden, which)};
    }
  }

  void tick() override {
    now_ += kTickMicros;
    uint32_t row = 0;
    for (; row < rows_.first_warden; ++row) woodcutter(row, villagers_[row], units_[row]);
    for (; row < rows_.first_wolf; ++row) warden(row, villagers_[row], units_[row]);
    for (; row < units_.size(); ++row) wolf(row, villagers_[row], units_[row]);
    for (const auto& [moved, node] : arrivals_) outsides_[moved].node = node;
    arrivals_.clear();
  }

  size_t bytes() const override {
    return villagers_.capacity() * sizeof(Villager) + outsides_.capacity() * sizeof(Outside) +
           targets_.capacity() * sizeof(Targets) + arrivals_.capacity() * sizeof(arrivals_[0]);
  }

 private:
  void woodcutter(uint32_t row, Villager& villager, Unit& unit) {
    bool has_switched = false;
    if (now_ >= villager.next_look) {
      villager.next_look += kSecond / 2;
      const bool is_safe = !(unit.enemy_distance < 20);
      has_switched = std::exchange(villager.is_working, is_safe) != is_safe;
    }
    manage_tasks(row, villager, unit, has_switched, [&] {
      static constexpr List kGetWood[] = {kAtCamp, kAtPath, kAtTrees, kAtTrees, kAtMill};
      return villager.is_working ? kGetWood[outsides_[row].node - kCamp] : by_personality(villager, unit);
    });
  }

  void warden(uint32_t row, Villager& villager, Unit& unit) {
    villager.aggression = bhv::vm::clamp_drive(100 - unit.enemy_distance);
    manage_tasks(row, villager, unit, false, [&] {
      const Targets& targets = targets_[row - rows_.first_warden];
      const Targets::Target* best = nullptr;
      for (const Targets::Target& each : std::span(targets.items).first(targets.count)) {
        if (outsides_[each.villager].is_alive && (best == nullptr || each.importance > best->importance))
          best = &each;
      }
      const Node node = best != nullptr ? outsides_[best->villager].node : kNowhere;
      if (node == kGrove) return kGuardGrove;
      return node == kRidge ? kGuardRidge : by_personality(villager, unit);
    });
  }

  void wolf(uint32_t row, Villager& villager, Unit& unit) {
    villager.aggression = bhv::vm::clamp_drive(villager.aggression + (50 - unit.enemy_distance) * 0.1F);
    manage_tasks(row, villager, unit, false, [&] { return by_personality(villager, unit); });
  }

  template <class ActiveList>
  void manage_tasks(uint32_t row, Villager& villager, Unit& unit, bool has_switched, ActiveList active_list) {
    const Task* task = villager.task;
    if (task != nullptr && (has_switched || (task->limit != 0 && (now_ >= villager.deadline ||
                                                                  active_list() != villager.list)))) {
      host.cancel(unit, std::exchange(task, nullptr)->action);
    }
    const bool starts = task == nullptr;
    if (starts) {
      villager.list = active_list();
      task = kLists[villager.list];
      if (task->below != kAll) {
        const uint64_t roll = (bhv::vm::mix(villager.random += bhv::vm::kRandomStep) >> 32) * kAll >> 32;
        while (roll >= task->below) ++task;
      }
      villager.task = task;
      villager.deadline = now_ + task->limit;
    }
    if (host.act[task->action](unit, int(starts), task->goal) == 0) return;
    villager.task = nullptr;
    if (task->goal != kNowhere) arrivals_.emplace_back(row, task->goal);
  }

  std::span<Unit> units_;
  VillageRows rows_;
  std::vector<Villager> villagers_;
  std::vector<Outside> outsides_;
  std::vector<Targets> targets_;
  std::vector<std::pair<uint32_t, Node>> arrivals_;  // seen from the tick's end
  int64_t now_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_switch_village(std::span<Unit> units) {
  return std::make_unique<Village>(units);
}

}  // namespace bench
