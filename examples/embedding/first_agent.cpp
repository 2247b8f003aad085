// The smallest C++ game, with no generated header.
#include <algorithm>
#include <bhv/bhv.hpp>
#include <fstream>
#include <sstream>

using namespace std::chrono_literals;

struct Lookout {
  float x = 0;
  float danger = 0;
};

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  std::ostringstream file;
  file << std::ifstream(argv[1], std::ios::binary).rdbuf();
  const std::string bytes = file.str();

  std::vector<Lookout> lookouts(1);
  std::string heard;
  const auto step_to = [&](bhv::Call call, float goal) {
    float& x = lookouts[call.row()].x;
    x += std::clamp(goal - x, -1.0F, 1.0F);
    return x == goal ? bhv::Answer::success : bhv::Answer::running;
  };

  const bhv::Program program = bhv::Program::load(bytes).or_abort();
  bhv::World world = bhv::World::create(program).or_abort();
  world.bind_input("danger", lookouts, &Lookout::danger).or_abort();
  world.bind_action("step_to", step_to).or_abort();
  world.bind_function("shout", [&](const char* text) { heard = text; }).or_abort();
  world.spawn("Lookout", 0).or_abort();

  for (int frame = 0; frame < 4; ++frame) {
    lookouts[0].danger = frame < 2 ? 0 : 1;
    world.tick(16ms).or_abort();
  }
  return lookouts[0].x == 2 && heard == "Halt!" ? 0 : 1;
}
