// A game that supplies its level, and then its paths too.
#include <fstream>
#include <sstream>

#include "scout.hpp"

using namespace scout_bhv;
using namespace std::chrono_literals;

namespace {

struct Path {
  std::vector<uint32_t> corners;
  float length = 0;
};

// Open ground, on which every way is straight.
struct Mesh {
  float width = 8;

  Path find_path(uint32_t, uint32_t to) const { return {{to}, width}; }
};

// Gives the keys of the nodes that the scout walks to until he has signalled, and then those of the hideouts.
std::vector<uint32_t> scout_the_level(const bhv::Program& program, bool uses_mesh) {
  bhv::World world = bhv::World::create(program).or_abort();
  std::vector<uint32_t> keys;
  bool has_signalled = false;
  const auto note = [&](bhv::Node node) {
    keys.push_back(world.level(networks::Level).key(node).or_abort());
  };
  const auto walk = [&](bhv::Call call, bhv::Node node) {
    note(node);
    call.world().place(call.agent(), node).or_abort();
  };
  const auto signal = [&](bhv::List<bhv::Node> hideouts) {
    for (const bhv::Node node : hideouts) note(node);
    has_signalled = true;
    return bhv::Answer::running;
  };
  bind(world, actions::walk_to(walk), actions::signal(signal)).or_abort();
  const bhv::Agent scout = world.spawn(kinds::Scout).or_abort();

  // clang-format off
  bhv::Level level = world.level(networks::Level);
  const uint64_t cover = program.find_tag(tags::Level::cover).or_abort();
  level.set({{1, {0, 0, 0}}, {2, {8, 0, 0}}, {3, {8, 8, 0}, 0, nodes::Level::way_out}}, {{1, 2}, {2, 3}}).or_abort();
  level.add({{4, {0, 8, 0}, cover}}, {{3, 4}}).or_abort();
  world.place(scout, level.node(1)).or_abort();
  // clang-format on

  const Mesh mesh;
  if (uses_mesh) {
    const auto ask_the_mesh = [&](uint32_t from, uint32_t to) -> std::optional<bhv::Hop> {
      const Path path = mesh.find_path(from, to);
      if (path.corners.empty()) return std::nullopt;
      return bhv::Hop{path.corners[0], path.length};
    };
    level.set_router(ask_the_mesh).or_abort();
  }
  for (int tick = 0; tick < 20 && !has_signalled; ++tick) world.tick(100ms).or_abort();
  return keys;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream file;
  file << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const bhv::Program program = bhv::Program::load(file.str()).or_abort();
  const bool follows_links = scout_the_level(program, false) == std::vector<uint32_t>{2, 3, 4, 4};
  const bool follows_mesh = scout_the_level(program, true) == std::vector<uint32_t>{4, 4};
  return follows_links && follows_mesh ? 0 : 1;
}
