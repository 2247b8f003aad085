// What a game does with its agents from frame to frame.
#include <stdexcept>

#include "game.h"

using namespace camp_bhv;

struct Position {
  float x, y, z;
};
template <>
struct bhv::Type<Position> : bhv::Vec3Type<Position> {};

void finish_an_animation(const bhv::Program& program) {
  Game game(program);
  game.add_guard();
  bhv::World& world = game.world;
  Guard& guard = game.guards[0];
  game.tick(10);
  EXPECT(guard.steps == 3 && guard.clip == Clip::Salute);

  const bhv::Result<> ended = world.finish(guard.animation, bhv::Answer::success);
  EXPECT(ended || ended.code() == BHV_ERROR_STALE);  // stale: it was cancelled meanwhile

  game.tick();
  EXPECT(*world.get(guard.agent, variables::rounds) == 1);
  guard.health = 10;
  game.tick();
  EXPECT(guard.halts == 1);
}

void move_rows(const bhv::Program& program) {
  Game game(program);
  game.add_guard();
  const bhv::Agent wounded = game.add_guard();
  game.guards[1].health = 10;
  game.remove_guard(0);
  game.tick();
  EXPECT(*game.world.is_in(wounded, states::Duty::Hide));
}

void talk(const bhv::Program& program) {
  Game game(program);
  bhv::World& world = game.world;
  const bhv::Agent guard = game.add_guard();

  world.set(guard, variables::rounds, 7).or_abort();
  const Orders orders = program.find_board<Orders>().or_abort();
  world.set(orders, boards::Orders::alert, true).or_abort();

  const bhv::Agent player = world.spawn(kinds::Player).or_abort();
  world.set_listening(player, true).or_abort();
  world.send_from(player, guard, messages::Hail).or_abort();
  game.tick();
  int reported = 0;
  while (const auto mail = world.receive(player, messages::Reply)) {
    const auto [rounds] = mail->fields;
    if (mail->sender == guard) reported = rounds;
  }
  EXPECT(reported == 7 && *world.is_in(guard, states::Duty::Hide));
}

void change_the_network(const bhv::Program& program) {
  Game game(program);
  bhv::World& world = game.world;
  const bhv::Agent guard = game.add_guard();

  const bhv::Node gate = program.find_node(nodes::Camp::gate).or_abort();
  const bhv::Node tower = program.find_node(nodes::Camp::tower).or_abort();
  const bhv::Node well = program.find_node(nodes::Camp::well).or_abort();
  const auto is_reachable = [&](bhv::Node node) { return node != tower; };
  world.place_at(guard, Position{9, 1, 0}, networks::Camp, is_reachable).or_abort();
  EXPECT(world.info(guard)->node == well);

  world.set_link_open(gate, tower, false).or_abort();
  world.move_node(well, {5, 0, 0}).or_abort();
  EXPECT(world.route(gate, tower)->next_hop == well);

  game.tick();
  EXPECT(game.guards[0].goal == well && world.route(gate, tower)->length == 10 &&
         world.position(well)->y == 0);
  world.place(guard, nodes::Camp::tower).or_abort();
  EXPECT(world.info(guard)->position.x == 10);
}

void slow_down(const bhv::Program& program) {
  Game game(program);
  bhv::World& world = game.world;
  const bhv::Agent distant = game.add_guard();
  const bhv::Agent unloaded = game.add_guard();

  world.set_pace(distant, 4).or_abort();
  world.set_paused(unloaded, true).or_abort();

  game.tick(8);
  EXPECT(game.guards[0].steps == 2 && game.guards[1].steps == 0);
}

void survive_a_fault(const bhv::Program& program) {
  std::string log;
  bhv::WorldOptions options;
  options.on_fault = [&](bhv::WorldRef world, const bhv::Fault& fault) {
    log += fault.name;
    if (world.take_exception()) log += ", by an exception";
    world.restart(fault.agent).or_abort();
  };

  Game game(program, options);
  const bhv::Agent guard = game.add_guard();
  game.world.bind(actions::walk_to([](bhv::Node) { throw std::runtime_error("no path"); })).or_abort();
  game.tick();
  EXPECT(log == "game, by an exception" && game.world.is_alive(guard));
}

void trace(const bhv::Program& program) {
  Game game(program);
  bhv::World& world = game.world;
  const bhv::Agent selected = game.add_guard();
  game.add_guard();

  std::vector<std::string> history;
  const auto record = [&](const bhv::TraceEvent& event) {
    if (event.agent == selected) history.emplace_back(event.text);
  };
  world.set_trace(record).or_abort();

  game.tick();
  EXPECT(!history.empty() && history.back().find("walk_to(tower)") != std::string::npos);
  history.clear();
  world.set_trace(nullptr).or_abort();
  game.tick(5);
  EXPECT(history.empty());
}
