// A game that makes seeded random calls, between ticks and from inside its callbacks. Game checks that every
// run gets one end, and taking the world apart between ticks must change nothing.
#include <random>

#include "tests/runtime/village.h"

namespace bhv::test {
namespace {

class RandomGame {
 public:
  RandomGame(const Program& program, uint32_t flags, uint32_t seed)
      : game(program, flags, seed), random_(seed) {
    build_village(game);
    known_ = game.agents();
    game.answers["hide"] = game.answers["chat"] = [this](const bhv_call& call) -> bhv_answer {
      if (call.first != 0) pending_.push_back({call.agent, bhv_call_run(&call)});
      return below(20) == 0 ? BHV_FAULT : BHV_PENDING;
    };
    game.on_event = [this](bhv_agent agent, const std::string& verb) {
      // A run that is being called would get a second end from its answer.
      if (verb != "reset" && below(4) == 0) meddle(agent, verb != "start");
    };
  }
  RandomGame(const RandomGame&) = delete;
  RandomGame& operator=(const RandomGame&) = delete;
  ~RandomGame() { game.on_event = nullptr; }

  std::string tick() {
    meddle(0, true);
    const std::string events = game.tick();
    return events + std::exchange(results_, "") + " " + std::to_string(game.hash());
  }

  Game game;

 private:
  uint32_t below(size_t count) { return uint32_t(random_() % count); }

  void meddle(bhv_agent own, bool may_finish) {
    // Mostly the newest, which are the likeliest to be there still.
    const bhv_agent agent = own != 0 && below(2) == 0
                                ? own
                                : known_[known_.size() - 1 - below(std::min<size_t>(known_.size(), 12))];
    const bhv_result result = may_finish && !pending_.empty() && below(4) == 0 ? finish() : change(agent);
    EXPECT_TRUE(result == BHV_OK || result == BHV_ERROR_STALE) << game.outcome(result);
    results_ += " " + std::to_string(result);
  }

  bhv_result finish() {
    const Run run = pending_.back();
    pending_.pop_back();
    const bhv_result result =
        bhv_finish(game.world, run.agent, run.number, below(2) == 0 ? BHV_SUCCESS : BHV_FAILURE);
    if (result == BHV_OK) {
      EXPECT_EQ(game.runs.erase(run), 1U) << "a run that had ended is finished";
    }
    return result;
  }

  bhv_result change(bhv_agent agent) {
    bhv_world* world = game.world;
    const uint32_t choice = below(3);
    const bhv_value fields[] = {of_index(choice), of_int(3)};
    const float position[3] = {float(below(12)), 5, 0};
    switch (below(16)) {
      case 0: return bhv_stop(world, agent);
      case 1:
      case 2: return bhv_restart(world, agent);
      case 3: return bhv_despawn(world, agent);
      case 4: return bhv_spawn(world, choice == 0 ? "Chief" : "Villager", below(5), &known_.emplace_back());
      case 5: return bhv_set_paused(world, agent, int(choice == 0));
      case 6: return bhv_set_pace(world, agent, 1 + choice);
      case 7: return bhv_place(world, agent, 1 + choice);
      case 8: return bhv_send(world, known_[choice], agent, "Order(Item, int)", fields);
      case 9: return bhv_set_script(world, agent, BHV_PARENT_SCRIPT, choice == 0 ? "Rounds" : nullptr);
      case 10: return bhv_set_descriptor(world, agent, choice == 0 ? "Role.Fisher" : "Role");
      case 11: return bhv_set_variable(world, agent, "loads: int", &fields[1]);
      case 12: return bhv_add_target(world, agent, known_[below(known_.size())], position[0]);
      case 13: return bhv_set_listening(world, agent, int(choice != 0));
      case 14: return bhv_move_node(world, 1 + choice, position);
      default: return bhv_set_link_open(world, 1 + choice, 2 + choice, int(below(2)));
    }
  }

  std::mt19937 random_;
  Agents known_;
  std::vector<Run> pending_;
  std::string results_;
};

void take_apart(Game& game, bhv_checkpoint*& checkpoint, int way) {
  if (way == 0) {
    EXPECT_OK(game.load(game.save()));
  } else if (way == 1) {
    EXPECT_OK(game.reload(game.program));
  } else {
    EXPECT_OK(bhv_checkpoint_take(game.world, &checkpoint));
    EXPECT_OK(bhv_checkpoint_restore(game.world, checkpoint));
  }
}

TEST(RandomGames, PlayTheSameWhenTakenApartBetweenTicks) {
  const Program program(village_source());
  bhv_checkpoint* checkpoint = nullptr;
  for (uint32_t seed = 1; seed <= 12; ++seed) {
    RandomGame plain(program, BHV_KEEP_RUNNING, seed);
    RandomGame disturbed(program, BHV_KEEP_RUNNING, seed);
    for (int tick = 0; tick < 200 && !HasFailure(); ++tick) {
      take_apart(disturbed.game, checkpoint, tick % 3);
      EXPECT_EQ(disturbed.tick(), plain.tick()) << "seed " << seed << ", tick " << tick;
    }
    bhv_checkpoint_destroy(std::exchange(checkpoint, nullptr));
  }
}

TEST(RandomGames, EndEachRunOnceThoughLoadsCancelThem) {
  const Program program(village_source());
  bhv_checkpoint* checkpoint = nullptr;
  for (uint32_t seed = 1; seed <= 12; ++seed) {
    RandomGame player(program, 0, seed);
    std::string events;
    for (int tick = 0; tick < 200 && !HasFailure(); ++tick) {
      if (tick % 5 == 0) take_apart(player.game, checkpoint, tick % 3);
      events += player.tick();
    }
    EXPECT_NE(events.find("fault game"), std::string::npos) << "seed " << seed;
    bhv_checkpoint_destroy(std::exchange(checkpoint, nullptr));
  }
}

}  // namespace
}  // namespace bhv::test
