// Why no handler or rule has taken a message.
#pragma once

#include <cstdint>

namespace bhv::runtime {

// If several reasons apply, the one that stands last here is reported.
enum class Unheard : uint8_t {
  NotAlive,
  NotNamed,
  NoActiveRule,
  WaitsForTick,
  Interrupted,
  ConditionIsFalse
};

constexpr const char* text_of(Unheard reason) {
  switch (reason) {
    case Unheard::NotAlive: return "the agent is not alive";
    case Unheard::NotNamed: return "no handler or rule of its kind names it";
    case Unheard::NoActiveRule: return "no active rule names it";
    case Unheard::WaitsForTick: return "the activity waits for the next tick";
    case Unheard::Interrupted: return "no rule takes it while an interrupt runs";
    case Unheard::ConditionIsFalse: break;
  }
  return "the condition is false";
}

}  // namespace bhv::runtime
