// The check of a whole world passes a sound one, and names what is wrong with a damaged one.
#include "runtime/world/validate.h"

#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

using runtime::AgentRef;
using runtime::State;
using runtime::World;

const char* const kSource = R"(
  action work()
  queued message Job
  group Team
  agent Ant { join(Team); do sequence { work(), until(pending(Job) > 5) } })";

struct Damage {
  const char* problem;
  void (*apply)(State& state, AgentRef agent);
};

const Damage kDamages[] = {
    {"an agent is unborn or faulted between calls",
     [](State&, AgentRef agent) { agent.header().set_life(vm::Life::Faulted); }},
    {"a stopped agent has an action",
     [](State&, AgentRef agent) { agent.header().set_life(vm::Life::Stopped); }},
    {"an agent rests for no reason", [](State&, AgentRef agent) { agent.set_resting(true); }},
    {"an agent's handle does not lead to it", [](State&, AgentRef agent) { ++agent.header().id; }},
    {"an agent's row is above its kind's highest", [](State&, AgentRef agent) { agent.header().row = 9; }},
    {"an agent's header hides its mail",
     [](State&, AgentRef agent) { agent.header().set_no_mail(vm::AgentHeader::kNoMail); }},
    {"the count of paced agents is wrong",
     [](State& state, AgentRef agent) {
       state.clocks.timings.obtain(state.allocator, agent.id())->pace = 2;
     }},
    {"a group lacks an agent that has joined it",
     [](State& state, AgentRef) { state.groups.table().declared[0] = {}; }},
    {"a list of free handles is damaged",
     [](State& state, AgentRef) { state.boards.table().first_free = 3; }},
};

TEST(Validate, NamesTheInvariantThatIsBroken) {
  const Program program(kSource);
  for (const Damage& damage : kDamages) {
    Game game(program);
    const bhv_agent ant = game.spawn("Ant");
    game.spawn("Ant");
    game.tick();
    EXPECT_OK(bhv_send(game.world, 0, ant, "Job", nullptr));
    World& world = World::of(game.world);
    EXPECT_STREQ(runtime::validate(world), nullptr);

    const AgentRef agent = world.state->agents.find(ant);
    const vm::AgentHeader header = agent.header();
    damage.apply(*world.state, agent);
    EXPECT_STREQ(runtime::validate(world), damage.problem);
    // The game expects the agent's action to be cancelled under its real id.
    agent.header() = header;
  }
}

}  // namespace
}  // namespace bhv::test
