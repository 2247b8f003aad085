// The guards on bhv, through the public C API alone.
#include <cstdlib>
#include <stdexcept>

#include "bhv/jit.h"
#include "tests/bench/engine.h"

extern const unsigned char guards_bytecode[];
extern const size_t guards_bytecode_size;

namespace bench {
namespace {

constexpr const char* kSignatures[] = {"move_to(int)", "look_around()", "aim()",
                                       "shoot()",      "reload()",      "flee()"};

class BhvEngine final : public Engine {
 public:
  BhvEngine(std::span<Unit> units, bool use_jit) {
    load(use_jit);
    bhv_world* world = world_.get();
    const auto count = uint32_t(units.size());
    check(bhv_bind_input(world, "health: float", &units[0].health, sizeof(Unit), count));
    check(bhv_bind_input(world, "enemy_distance: float", &units[0].enemy_distance, sizeof(Unit), count));
    check(bhv_bind_input(world, "ammo: int", &units[0].ammo, sizeof(Unit), count));
    for (size_t action = 0; action < kActionCount; ++action) {
      check(bhv_bind_action(world, kSignatures[action], host.bhv_act[action], host.bhv_cancel[action],
                            units.data(), 0));
    }
    for (uint32_t row = 0; row < count; ++row) {
      bhv_agent guard = 0;
      check(bhv_spawn(world, "Guard", row, &guard));
      if (is_sniper(row)) check(bhv_set_descriptor(world, guard, "Role.Sniper"));
    }
  }

  void tick() override { check(bhv_tick(world_.get(), 100'000)); }
  size_t bytes() const override { return bytes_; }

 private:
  void load(bool use_jit) {
    bhv_error error{};
    const auto require = [&](bhv_result result) {
      if (result != BHV_OK) throw std::runtime_error(error.message);
    };
    bhv_program* program = nullptr;
    require(bhv_program_load(guards_bytecode, guards_bytecode_size, nullptr, &program, &error));
    program_.reset(program);
    bhv_native* native = nullptr;
    if (use_jit) require(bhv_jit_compile(program, &native, &error));
    native_.reset(native);

    const bhv_allocator counting{[](void* bytes, size_t size) {
                                   *static_cast<size_t*>(bytes) += size;
                                   return std::malloc(size);
                                 },
                                 [](void* bytes, void* memory, size_t size) {
                                   *static_cast<size_t*>(bytes) -= size;
                                   std::free(memory);
                                 },
                                 &bytes_};
    const bhv_world_options options{.size = sizeof options, .allocator = &counting};
    bhv_world* world = nullptr;
    require(bhv_world_create(program, &options, &world, &error));
    world_.reset(world);
    check(bhv_world_use_native(world, native));
  }

  void check(bhv_result result) const {
    if (result != BHV_OK) throw std::runtime_error(bhv_world_error(world_.get()));
  }

  size_t bytes_ = 0;
  std::unique_ptr<bhv_program, decltype(&bhv_program_destroy)> program_{nullptr, bhv_program_destroy};
  std::unique_ptr<bhv_native, decltype(&bhv_jit_destroy)> native_{nullptr, bhv_jit_destroy};
  std::unique_ptr<bhv_world, decltype(&bhv_world_destroy)> world_{nullptr, bhv_world_destroy};
};

}  // namespace

std::unique_ptr<Engine> make_bhv_engine(std::span<Unit> units, bool use_jit) {
  return std::make_unique<BhvEngine>(units, use_jit);
}

}  // namespace bench
