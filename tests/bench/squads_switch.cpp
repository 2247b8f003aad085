// The baseline for squads.bhv: a state machine, with letters in two fixed arrays that change roles each tick.
#include <vector>

#include "tests/bench/engine.h"

namespace bench {
namespace {

struct Letter {
  bool is_order;
  int32_t goal;
  float distance;
};

struct Mailbox {
  uint32_t count = 0;
  std::array<Letter, kSquadSize> letters;
};

struct Squad {
  int32_t goal = 0;
  int32_t fighters = 0;
  uint32_t first = 0;
  uint32_t end = 0;
};

enum class Role : uint8_t { Plain, Leader, Medic };

struct Soldier {
  int64_t deadline = 0;
  uint32_t squad = 0;
  int32_t goal = 0;
  Role role = Role::Plain;
  Action action = kLookAround;  // the one that runs, or is the next to start
  bool is_running = false;
  bool is_fighting = false;
  bool is_covering = false;
};

class Squads final : public Engine {
 public:
  explicit Squads(std::span<Unit> units) : units_(units), soldiers_(units.size()) {
    for (auto& mailboxes : mailboxes_) mailboxes.resize(units.size());
    squads_.resize((units.size() + kSquadSize - 1) / kSquadSize);
    for (uint32_t row = 0; row < units.size(); ++row) {
      soldiers_[row].squad = row / kSquadSize;
      squads_[row / kSquadSize] = {0, 0, row - row % kSquadSize, row + 1};
      if (row % kSquadSize == 0) soldiers_[row].role = Role::Leader;
      if (row % kSquadSize == kSquadSize - 1) soldiers_[row].role = Role::Medic;
    }
  }

  void tick() override {
    now_ += kTickMicros;
    mailboxes_[0].swap(mailboxes_[1]);
    for (uint32_t row = 0; row < units_.size(); ++row) {
      Mailbox& mailbox = mailboxes_[0][row];
      take_turn(row, soldiers_[row], units_[row], std::span(mailbox.letters).first(mailbox.count));
      mailbox.count = 0;
    }
  }

  size_t bytes() const override {
    return soldiers_.capacity() * (sizeof(Soldier) + 2 * sizeof(Mailbox)) +
           squads_.capacity() * sizeof(Squad);
  }

 private:
  // Gives whether the action has ended.
  static bool act(Soldier& soldier, Unit& unit) {
    soldier.is_running = host.act[soldier.action](unit, int(!soldier.is_running), soldier.goal) == 0;
    return !soldier.is_running;
  }

  static void switch_to(Action action, Soldier& soldier, Unit& unit) {
    if (soldier.is_running) host.cancel(unit, soldier.action);
    soldier.is_running = false;
    soldier.action = action;
  }

  void send(uint32_t sender, const Squad& squad, const Letter& letter) {
    for (uint32_t row = squad.first; row < squad.end; ++row) {
      Mailbox& mailbox = mailboxes_[1][row];
      if (row != sender) mailbox.letters[mailbox.count++] = letter;
    }
  }

  // Neither state runs twice in a tick.
  void take_turn(uint32_t row, Soldier& soldier, Unit& unit, std::span<const Letter> letters) {
    if (soldier.is_fighting) {
      if (!fight(soldier, unit)) march(row, soldier, unit, letters);
    } else if (!march(row, soldier, unit, letters)) {
      fight(soldier, unit);
    }
  }

  // These two give false if the soldier has left the state.
  bool march(uint32_t row, Soldier& soldier, Unit& unit, std::span<const Letter> letters) {
    Squad& squad = squads_[soldier.squad];
    bool joins_fight = unit.enemy_distance < 10;
    if (joins_fight) send(row, squad, {false, 0, unit.enemy_distance});
    const Letter* order = nullptr;
    for (const Letter& letter : letters) {
      if (letter.is_order) order = &letter;
      joins_fight = joins_fight || (!letter.is_order && letter.distance < 5);
    }
    if (joins_fight) {
      switch_to(soldier.role == Role::Medic ? kHeal : kAim, soldier, unit);
      soldier.is_fighting = true;
      soldier.deadline = now_ + 3'000'000;
      ++squad.fighters;
    } else if (soldier.role == Role::Leader) {
      lead(row, soldier, unit, squad);
    } else {
      follow(soldier, unit, order);
    }
    return !joins_fight;
  }

  void lead(uint32_t row, Soldier& soldier, Unit& unit, Squad& squad) {
    if (soldier.action == kLookAround) {
      if (!act(soldier, unit)) return;
      soldier.goal = squad.goal = (squad.goal + 1) % 4;
      send(row, squad, {true, squad.goal, 0});
      soldier.action = kMoveTo;
    }
    if (act(soldier, unit)) soldier.action = kLookAround;
  }

  static void follow(Soldier& soldier, Unit& unit, const Letter* order) {
    const bool has_moved = soldier.action == kMoveTo;
    if (has_moved) {
      if (!act(soldier, unit)) return;
      soldier.action = kLookAround;
    }
    if (order != nullptr) {
      switch_to(kMoveTo, soldier, unit);
      soldier.goal = order->goal;
      if (has_moved) return;
    }
    act(soldier, unit);
  }

  bool fight(Soldier& soldier, Unit& unit) {
    if (soldier.is_covering || unit.health < 20) {
      switch_to(soldier.action, soldier, unit);
      soldier.is_covering = host.act[kTakeCover](unit, int(!soldier.is_covering), 0) == 0;
      return true;
    }
    Squad& squad = squads_[soldier.squad];
    if ((unit.enemy_distance > 60 && squad.fighters > 2) || now_ >= soldier.deadline) {
      switch_to(kLookAround, soldier, unit);
      soldier.is_fighting = false;
      --squad.fighters;
      return false;
    }
    if (!act(soldier, unit) || soldier.action == kHeal) return true;
    if (soldier.action == kAim) {
      soldier.action = kShoot;
      if (!act(soldier, unit)) return true;
    }
    soldier.action = kAim;
    return true;
  }

  std::span<Unit> units_;
  std::vector<Soldier> soldiers_;
  std::vector<Squad> squads_;
  std::array<std::vector<Mailbox>, 2> mailboxes_;  // this tick's and the next's
  int64_t now_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_switch_squads(std::span<Unit> units) { return std::make_unique<Squads>(units); }

}  // namespace bench
