// The one place where effects are applied, whether they come straight from a turn, from a worker's buffer or
// from the game. It decides whether a command must wait, and hands each effect to the part that performs it.
#pragma once

#include <optional>

#include "runtime/world/lifecycle.h"
#include "runtime/world/mail.h"

namespace bhv::runtime {

// The kind and the descriptor values must be the program's.
struct SpawnRequest {
  uint32_t kind = 0;
  uint32_t row = 0;
  std::span<const uint64_t> arguments;  // the words of all of them, or empty for the defaults
  std::span<const vm::Preset> values;
  std::optional<uint32_t> node;
  std::optional<Position> position;  // if there is no node
  uint32_t network = kNothing;       // of the position
};

class Effects final : public EffectSink {
 public:
  // It only keeps the references, so the other parts may be constructed later.
  Effects(Environment& environment, Executor& main, Scheduler& scheduler, CommandQueue& commands,
          Lifecycle& lifecycle, Mail& mail)
      : environment_(environment),
        main_(main),
        scheduler_(scheduler),
        commands_(commands),
        lifecycle_(lifecycle),
        mail_(mail) {}

  bhv_result apply(const Effect& effect) override;
  void flush() override;
  bool is_waiting_for_start(bhv_agent agent) const override { return commands_.is_waiting_for_start(agent); }

  // Adds an unborn agent, so that the game has its id at once, and the Spawn command that starts it.
  bhv_result spawn(const SpawnRequest& request, bhv_agent* spawned);

 private:
  bhv_result furnish(AgentRef agent, const SpawnRequest& request);
  bhv_result submit(const Effect& command);
  bool allocate_for(const Effect& command);
  bool run_round();
  // These return false if memory ran out.
  bool perform(const Effect& effect);
  bool change_agent(const Effect& command);
  void move_agent(bhv_agent agent, const Place& place);

  Environment& environment_;
  Executor& main_;
  Scheduler& scheduler_;
  CommandQueue& commands_;
  Lifecycle& lifecycle_;
  Mail& mail_;
};

}  // namespace bhv::runtime
