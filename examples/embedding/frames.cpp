// A game that takes its agents' actions as events, through the header of `bhv bind`.
#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>

#include "lookout.hpp"

using namespace std::chrono_literals;

struct Lookout {
  float danger = 0;
  float x = 0;
  float goal = 0;
  std::optional<bhv::Ticket> walk;
};

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream file;
  file << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const std::string bytes = file.str();

  using namespace lookout_bhv;
  std::vector<Lookout> lookouts(1);
  std::string heard;
  const bhv::Program program = bhv::Program::load(bytes).or_abort();
  bhv::World world = bhv::World::create(program).or_abort();
  lookout_bhv::bind(world, inputs::danger(lookouts, &Lookout::danger), actions::step_to.as_events(),
                    functions::shout([&](const char* text) { heard = text; }))
      .or_abort();
  world.spawn(kinds::Lookout, 0).or_abort();

  for (int frame = 0; frame < 6; ++frame) {
    lookouts[0].danger = frame < 4 ? 0 : 1;
    world.tick(16ms).or_abort();

    const auto steps = world.take_events(actions::step_to).or_abort();
    for (const bhv::Ticket run : steps.cancels) {
      if (run.row != bhv::kNoRow) lookouts[run.row].walk.reset();
    }
    for (const auto [run, goal] : steps.starts) {
      lookouts[run.row].walk = run;
      lookouts[run.row].goal = goal;
    }

    std::vector<bhv::Ticket> arrived;
    for (Lookout& each : lookouts) {
      if (!each.walk) continue;
      each.x += std::clamp(each.goal - each.x, -1.0F, 1.0F);
      if (each.x != each.goal) continue;
      arrived.push_back(*each.walk);
      each.walk.reset();
    }
    world.finish(arrived, bhv::Answer::success).or_abort();
  }
  return lookouts[0].x == 2 && !lookouts[0].walk && heard == "Halt!" ? 0 : 1;
}
