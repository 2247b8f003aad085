// Binds camp.bhv, and runs every task. Usage: embedding_camp camp.bhc camp.bhv
#include <fstream>
#include <sstream>

#include "game.h"

using namespace std::chrono_literals;

void expect(bool holds, const char* file, int line) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: this does not hold\n", file, line);
  std::abort();
}

Game::Game(const bhv::Program& program, bhv::WorldOptions options, bhv::Flags flags)
    : world(bhv::World::create(program, std::move(options)).or_abort()) {
  struct Walk {
    int steps_left = 3;
  };
  const auto walk_to = [this](bhv::Run<Walk> run, bhv::Node goal) {
    Guard& guard = guards[run.row()];
    if (run.is_first()) guard.goal = goal;
    ++guard.steps;
    return --run.scratch().steps_left > 0 ? bhv::Answer::running : bhv::Answer::success;
  };
  const auto halt = [this](bhv::Call call) { ++guards[call.row()].halts; };

  const auto play = [this](bhv::Call call, camp_bhv::Clip clip) {
    guards[call.row()].clip = clip;
    guards[call.row()].animation = call.ticket();
    return bhv::Answer::pending;
  };

  const auto can_see = [](bhv::Call call, bhv::Agent other) { return call.world().is_alive(other); };
  const bhv::Flags query_flags = flags == bhv::Flags::independent ? flags : bhv::Flags::none;

  using namespace camp_bhv;
  const bhv::Result<> bound =
      camp_bhv::bind(world, inputs::health(guards, &Guard::health), actions::walk_to(walk_to, halt, flags),
                     actions::play(play, flags), functions::can_see(can_see, query_flags));
  bound.or_abort();
}

bhv::Agent Game::add_guard() {
  const auto row = uint32_t(guards.size());
  guards.emplace_back();
  return guards[row].agent = world.spawn(camp_bhv::kinds::Guard, row).or_abort();
}

void Game::remove_guard(uint32_t row) {
  world.despawn(guards[row].agent).or_abort();
  guards[row] = guards.back();
  guards.pop_back();
  if (row < guards.size()) world.set_row(guards[row].agent, row).or_abort();
}

void Game::tick(int count) {
  for (int done = 0; done < count; ++done) world.tick(100ms).or_abort();
}

static std::string read_file(const char* path) {
  std::ostringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  return file.str();
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const bhv::Program program = bhv::Program::load(read_file(argv[1])).or_abort();
  for (const auto task :
       {finish_an_animation, move_rows, talk, change_the_network, slow_down, survive_a_fault, trace,
        save_and_load, roll_back, share_a_program, compile_in_the_background, use_a_job_system}) {
    task(program);
  }
  hot_reload(argv[2], read_file(argv[2]));
  use_an_allocator(read_file(argv[1]));
  return 0;
}
