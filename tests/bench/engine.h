// What the guards benchmark compares.
#pragma once

#include <memory>

#include "tests/bench/guards_host.h"

namespace bench {

// One guard for each unit.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void tick() = 0;

  // All that it has allocated for the guards, slack included.
  virtual size_t bytes() const = 0;
};

std::unique_ptr<Engine> make_switch_engine(std::span<Unit> units);

// Throws std::runtime_error with the runtime's message.
std::unique_ptr<Engine> make_bhv_engine(std::span<Unit> units, bool use_jit);

}  // namespace bench
