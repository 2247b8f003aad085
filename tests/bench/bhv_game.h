// A bhv world for the benchmarks, through the public C API alone.
#pragma once

#include <atomic>
#include <vector>

#include "bhv/aot.h"
#include "tests/bench/engine.h"

extern "C" const bhv_aot bhv_aot_guards;
extern "C" const bhv_aot bhv_aot_village;
extern "C" const bhv_aot bhv_aot_squads;

namespace bench {

class JobSystem;

using Bytecode = std::vector<uint8_t>;

Bytecode bytecode_of(const bhv_aot& object);
Bytecode compile(const std::string& source, uint32_t flags = 0);

class BhvGame final : public Engine {
 public:
  // `object` is needed only by the engine "aot".
  BhvGame(const Bytecode& bytecode, const Contender& contender, const bhv_aot* object = nullptr);
  ~BhvGame() override;

  // Binds all of the host's inputs and actions that the program has.
  void bind(std::span<Unit> units);
  bhv_agent spawn(const char* kind, uint32_t row) const;
  void check(bhv_result result) const;

  void tick() override { check(bhv_tick(world(), kTickMicros)); }
  size_t bytes() const override { return bytes_; }
  bhv_world* world() const { return world_.get(); }
  const bhv_program* program() const { return program_.get(); }

 private:
  Contender contender_;
  std::atomic<size_t> bytes_ = 0;
  std::unique_ptr<JobSystem> jobs_;
  std::unique_ptr<bhv_program, void (*)(bhv_program*)> program_;
  std::unique_ptr<bhv_native, void (*)(bhv_native*)> native_;
  std::unique_ptr<bhv_world, bhv_result (*)(bhv_world*)> world_;
};

}  // namespace bench
