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
  // A turn makes one pass for each letter.
  struct Turn {
    uint32_t row;
    Soldier& soldier;
    Unit& unit;
    const Letter* letter = nullptr;  // of this pass
    bool has_used_letter = false;    // in this pass
    bool is_idle = false;            // the action has been asked in this tick, or its loop has ended
  };

  // Gives whether the action has ended.
  static bool act(Turn& turn) {
    if (turn.is_idle) return false;
    Soldier& soldier = turn.soldier;
    soldier.is_running = host.act[soldier.action](turn.unit, int(!soldier.is_running), soldier.goal) == 0;
    turn.is_idle = soldier.is_running;
    return !soldier.is_running;
  }

  static void switch_to(Action action, Turn& turn) {
    Soldier& soldier = turn.soldier;
    if (soldier.is_running) host.cancel(turn.unit, soldier.action);
    soldier.is_running = turn.is_idle = false;
    soldier.action = action;
  }

  static void end_round(Action first, Turn& turn) {
    turn.soldier.action = first;
    turn.is_idle = true;
  }

  void send(uint32_t sender, const Squad& squad, const Letter& letter) {
    for (uint32_t row = squad.first; row < squad.end; ++row) {
      Mailbox& mailbox = mailboxes_[1][row];
      if (row != sender) mailbox.letters[mailbox.count++] = letter;
    }
  }

  void take_turn(uint32_t row, Soldier& soldier, Unit& unit, std::span<const Letter> letters) {
    Turn turn{row, soldier, unit};
    size_t next = 0;
    do {
      turn.letter = letters.empty() ? nullptr : &letters[next];
      turn.has_used_letter = false;
      const bool must_wait = make_pass(turn);
      if (must_wait && !turn.has_used_letter) return;
    } while (++next < letters.size());
  }

  enum class Step : uint8_t { Stayed, Left, HasTakenCover };

  // Neither state runs twice in a pass. Gives whether the soldier waits for the next tick.
  bool make_pass(Turn& turn) {
    if (turn.soldier.is_fighting) {
      const Step step = fight(turn);
      return (step == Step::Left ? march(turn) : step) != Step::Stayed;
    }
    return march(turn) == Step::Left && fight(turn) != Step::Stayed;
  }

  Step march(Turn& turn) {
    Soldier& soldier = turn.soldier;
    Squad& squad = squads_[soldier.squad];
    if (turn.unit.enemy_distance < 10) {
      send(turn.row, squad, {false, 0, turn.unit.enemy_distance});
    } else if (turn.letter != nullptr && !turn.letter->is_order && turn.letter->distance < 5) {
      turn.has_used_letter = true;
    } else {
      soldier.role == Role::Leader ? lead(turn, squad) : follow(turn);
      return Step::Stayed;
    }
    switch_to(soldier.role == Role::Medic ? kHeal : kAim, turn);
    soldier.is_fighting = true;
    soldier.deadline = now_ + 3'000'000;
    ++squad.fighters;
    return Step::Left;
  }

  void lead(Turn& turn, Squad& squad) {
    Soldier& soldier = turn.soldier;
    if (soldier.action == kLookAround) {
      if (!act(turn)) return;
      soldier.goal = squad.goal = (squad.goal + 1) % 4;
      send(turn.row, squad, {true, squad.goal, 0});
      soldier.action = kMoveTo;
    }
    if (act(turn)) end_round(kLookAround, turn);
  }

  static void follow(Turn& turn) {
    Soldier& soldier = turn.soldier;
    const bool has_moved = soldier.action == kMoveTo;
    if (has_moved) {
      if (!act(turn)) return;
      soldier.action = kLookAround;
    }
    if (turn.letter == nullptr || !turn.letter->is_order) {
      if (act(turn)) end_round(kLookAround, turn);
      return;
    }
    switch_to(kMoveTo, turn);
    soldier.goal = turn.letter->goal;
    if (!has_moved && act(turn)) soldier.action = kLookAround;
  }

  Step fight(Turn& turn) {
    Soldier& soldier = turn.soldier;
    if (soldier.is_covering || turn.unit.health < 20) {
      if (soldier.is_covering && turn.is_idle) return Step::Stayed;
      switch_to(soldier.action, turn);
      turn.is_idle = soldier.is_covering = host.act[kTakeCover](turn.unit, int(!soldier.is_covering), 0) == 0;
      return soldier.is_covering ? Step::Stayed : Step::HasTakenCover;
    }
    Squad& squad = squads_[soldier.squad];
    if ((turn.unit.enemy_distance > 60 && squad.fighters > 2) || now_ >= soldier.deadline) {
      switch_to(kLookAround, turn);
      soldier.is_fighting = false;
      --squad.fighters;
      return Step::Left;
    }
    if (!act(turn)) return Step::Stayed;
    if (soldier.action == kAim) {
      soldier.action = kShoot;
      if (!act(turn)) return Step::Stayed;
    }
    end_round(soldier.action == kHeal ? kHeal : kAim, turn);
    return Step::Stayed;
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
