// Keeping a world's state through saves, rollbacks and edits, and fitting it into an engine.
#include <algorithm>
#include <bhv/cpp/compiler.hpp>
#include <bhv/cpp/jit.hpp>
#include <future>
#include <thread>

#include "game.h"

using namespace camp_bhv;

void save_and_load(const bhv::Program& program) {
  Game game(program);
  const bhv::Agent guard = game.add_guard();
  game.world.set(guard, variables::rounds, 7).or_abort();
  game.tick();

  const std::vector<uint8_t> save = game.world.save().or_abort();

  Game later(program);
  later.guards = game.guards;
  later.world.load(save, [](const bhv::Reset& reset) { std::puts(reset.text); }).or_abort();

  later.tick(10);
  EXPECT(*later.world.get(guard, variables::rounds) == 7 && later.guards[0].steps == 1 + 3);
}

void roll_back(const bhv::Program& program) {
  Game game(program, {}, bhv::Flags::keep_running);
  bhv::World& world = game.world;
  game.add_guard();
  game.tick();

  bhv::Checkpoint checkpoint;
  world.take(checkpoint).or_abort();
  const std::vector<Guard> guards_then = game.guards;
  game.tick(5);
  const uint64_t hash = world.hash().or_abort();

  world.restore(checkpoint).or_abort();
  std::copy(guards_then.begin(), guards_then.end(), game.guards.begin());
  game.tick(5);
  EXPECT(world.hash().or_abort() == hash);

  EXPECT(game.guards[0].steps == 3 && game.guards[0].halts == 0);
}

void hot_reload(const std::string& path, std::string text) {
  Game game(bhv::Compilation(path).program().or_abort());
  bhv::World& world = game.world;
  const bhv::Agent guard = game.add_guard();
  game.tick();
  std::vector<std::string> watched;
  std::string log;

  const auto reload = [&](const std::string& unsaved_text) -> bhv::Result<> {
    bhv::CompileOptions source;
    source.buffers[path] = unsaved_text;
    const bhv::Compilation compilation(path, source);
    watched = compilation.files();
    log += compilation.text();
    const bhv::Result<bhv::Program> program = compilation.program();
    if (!program) return program;

    bhv::ReloadOptions options;
    options.on_reset = [&](const bhv::Reset& reset) { log += reset.text; };
    return world.reload(*program, options);
  };

  EXPECT(reload(text + "agent {").code() == BHV_ERROR_SOURCE && log.find("[syntax]") != std::string::npos);
  EXPECT(reload(text.replace(text.find("< 20"), 4, "< 50")) && watched == std::vector{path});
  game.tick(5);
  EXPECT(game.guards[0].steps == 3 && game.guards[0].halts == 0);
  game.guards[0].health = 30;
  game.tick();
  EXPECT(*world.is_in(guard, states::Duty::Hide));

  log.clear();
  while (text.find("Hide") != std::string::npos) text.replace(text.find("Hide"), 4, "Rest");
  EXPECT(reload(text) && log.find("Hide") != std::string::npos);
}

void use_an_allocator(const std::string& bytes) {
  size_t in_use = 0;
  bhv_allocator allocator{};
  allocator.user = &in_use;
  allocator.allocate = [](void* user, size_t size) {
    void* memory = ::operator new(size, std::align_val_t{16}, std::nothrow);
    if (memory != nullptr) *static_cast<size_t*>(user) += size;
    return memory;
  };
  allocator.release = [](void* user, void* memory, size_t size) {
    *static_cast<size_t*>(user) -= size;
    ::operator delete(memory, std::align_val_t{16});
  };
  bhv::Program program = bhv::Program::load(bytes, &allocator).or_abort();

  const size_t of_the_program = in_use;
  {
    Game game(program);
    game.add_guard();
    EXPECT(in_use > of_the_program);
  }
  program = {};
  EXPECT(in_use == 0);
}

void share_a_program(const bhv::Program& program) {
  Game north(program);
  Game south(program);
  north.add_guard();
  south.add_guard();

#ifdef CAMP_HAS_JIT
  const bhv::Native native = bhv::jit_compile(program).or_abort();
  north.world.use_native(native).or_abort();
#endif

  std::thread worker([&] { north.tick(100); });
  south.tick(100);
  worker.join();

  EXPECT(*north.world.hash() == *south.world.hash() && north.guards[0].steps == 3);
}

void compile_in_the_background([[maybe_unused]] const bhv::Program& program) {
#ifdef CAMP_HAS_JIT
  using namespace std::chrono_literals;
  Game game(program);
  Game interpreted(program);
  game.add_guard();
  interpreted.add_guard();

  auto compiling = std::async(std::launch::async, [program] { return bhv::jit_compile(program); });
  while (compiling.wait_for(1ms) != std::future_status::ready) game.tick();
  game.world.use_native(compiling.get().or_abort()).or_abort();

  game.tick(5);
  interpreted.tick(int(game.world.tick_count()));
  EXPECT(*game.world.hash() == *interpreted.world.hash());
#endif
}

void use_a_job_system(const bhv::Program& program) {
  Game game(program, {}, bhv::Flags::independent);
  Game ordered(program);
  bhv::World& world = game.world;
  bhv::Schedule schedule;
  schedule.workers = 4;
  schedule.parallel_for = [](bhv::Job job, uint32_t count) {
    std::vector<std::thread> threads(count);
    for (uint32_t worker = 0; worker < count; ++worker) threads[worker] = std::thread(job, worker);
    for (std::thread& thread : threads) thread.join();
  };
  world.set_schedule(schedule).or_abort();
  world.check_independent(camp_bhv::kinds::Guard).or_abort();

  for (Game* each : {&game, &ordered}) {
    for (int count = 0; count < 5000; ++count) each->add_guard();
    each->tick(5);
  }
  EXPECT(*world.hash() == *ordered.world.hash() && game.guards.back().steps == 3);
}
