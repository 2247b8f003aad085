// Plays everything.bhv through its C++ header. Each MISTAKE must fail the build.
#include "everything.hpp"

#define EXPECT(condition) expect(condition, __LINE__)

namespace {

using namespace everything_bhv;

void expect(bool holds, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: this does not hold\n", __FILE__, line);
  std::exit(1);
}

struct Game {
  float health = 55;
  Item item = Item::class_2;
  int calls = 0;
  int cancels = 0;
};

bhv::Result<> bind_game(bhv::WorldRef world, Game& game) {
  const auto walk_to = [&game](bhv::Call call, bhv::Node to, float speed) {
    EXPECT(to == *call.world().program().find_node(nodes::Camp::linux_) && speed == 2.5F);
    ++game.calls;
    return bhv::Answer::running;
  };
  const auto erase = [&game](int, bool, std::chrono::seconds time, bhv::Vec3, std::string_view text,
                             bhv::List<bhv::List<Item>> items, actions_2 which) {
    EXPECT(time.count() == 2 && text == "?\?/ */" && which == actions_2::std);
    EXPECT(items[1][0] == Item::EOF_ && items[1][1] == Item::class_);
    ++game.calls;
  };
  return everything_bhv::bind(world,
#if defined(MISTAKE_SPELLING)
                              actions::wakl_to(walk_to),
#elif defined(MISTAKE_ARGUMENT_TYPE)
                              actions::walk_to([](bhv::Node, int) {}),
#else
                              actions::walk_to(
                                  walk_to, [&game] { ++game.cancels; }, bhv::Flags::keep_running),
#endif
#ifndef MISTAKE_MISSING
                              functions::assert_([](options) {}),
#endif
#ifdef MISTAKE_INPUT_TYPE
                              inputs::health(&game.calls, 1U),
#else
                              inputs::health(&game, 1U, &Game::health),
#endif
                              inputs::errno_(&game.item, 1U), actions::delete_(erase),
                              actions::twin([&game](bool value) { game.calls += int{value}; }),
                              actions::twin_2([&game](int value) { game.calls += value; }),
                              functions::u958Bu304F([](Door) { return Item::Bu00E4r; }));
}

bhv::Program load(const char* path) {
  static char bytes[1 << 16];
  std::FILE* file = std::fopen(path, "rb");
  EXPECT(file != nullptr);
  const size_t size = std::fread(bytes, 1, sizeof bytes, file);
  std::fclose(file);
  return *bhv::Program::load(bytes, size);
}

void talk(bhv::World& world, bhv::Agent guard) {
  world.set_listening(guard, true).or_abort();
  world.send(guard, messages::Spotted, guard, bhv::Vec3{1, 42, 3}).or_abort();
  world.send(*world.program().find_group(groups::Squad), messages::NULL_).or_abort();
  world.tick(bhv::Duration(1)).or_abort();
  EXPECT(world.next_message(guard) == messages::Spotted && world.receive(guard, messages::NULL_).ok());
  const auto [enemy, at] = world.receive(guard, messages::Spotted)->fields;
  EXPECT(enemy == guard && at.z == 3 && *world.get(guard, variables::x__LINE__) == 42);

  const Intel board = *world.program().find_board<Intel>();
#ifdef MISTAKE_VALUE_TYPE
  world.set(board, boards::Intel::new_, 9.5F).or_abort();
#endif
  world.set(board, boards::Intel::new_, 9).or_abort();
  EXPECT(*world.get(board, boards::Intel::new_) == 9 && world.keys(board, boards::Intel::posts)->empty());
}

void switch_scripts(bhv::World& world) {
  const bhv::Agent agent = *world.spawn(kinds::Thinker);
  world.become(agent, descriptors::Role::Leader).or_abort();
  EXPECT(*world.descriptor(agent, descriptors::Role::Role.descriptor) == descriptors::Role::Leader);
  world.become(agent, descriptors::Role::Role).or_abort();
  EXPECT(*world.descriptor(agent, "Role") == descriptors::Role::Role);
  world.use(agent, parent_scripts::Rounds).or_abort();
  world.use(agent, target_scripts::Protect).or_abort();
  EXPECT(*world.used<bhv::Personality>(agent) == personalities::Brute);
  EXPECT(*world.used<bhv::ParentScript>(agent) == "Rounds" &&
         *world.used<bhv::TargetScript>(agent) == "Protect");
  world.place_at(agent, {9, 0, 0}, networks::Camp).or_abort();
  EXPECT(world.info(agent)->node == *world.program().find_node(nodes::Camp::linux_));
}

}  // namespace

int main(int argc, char** argv) {
  EXPECT(argc == 3);
  Game game;
  bhv::World world = *bhv::World::create(load(argv[2]));
  EXPECT(bind_game(world, game).code() == BHV_ERROR_TYPE);

  world = *bhv::World::create(load(argv[1]));
  bind_game(world, game).or_abort();
  const bhv::Agent guard = *world.spawn(kinds::Guard);
  world.tick(bhv::Duration(1)).or_abort();
  EXPECT(*world.get(guard, variables::kills) == 55 && game.calls == 4);
  EXPECT(*world.is_doing(guard, actions::walk_to) && *world.is_in(guard, behaviors::Work));
  EXPECT(*world.is_in(guard, states::Work::Walk) && !*world.is_in(guard, states::Work::Start));
  talk(world, guard);
  switch_scripts(world);

  bhv::Checkpoint checkpoint;
  bhv::first_error({world.take(checkpoint), world.restore(checkpoint)}).or_abort();
  EXPECT(world.reload(load(argv[2])).code() == BHV_ERROR_TYPE && game.cancels == 0);
  world = {};
  EXPECT(game.cancels == 1);
  return 0;
}
