// The one place where effects are applied, whether they come straight from a turn, from a worker's buffer or
// from the game. It decides whether a command must wait, and hands each effect to the part that performs it.
#pragma once

#include "runtime/world/lifecycle.h"
#include "runtime/world/mail.h"

namespace bhv::runtime {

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
  bhv_result spawn(uint32_t kind, uint32_t row, bhv_agent* spawned);

 private:
  bhv_result submit(const Effect& command);
  bool allocate_for(const Effect& command);
  bool run_round();
  // These return false if memory ran out.
  bool perform(const Effect& effect);
  bool change_agent(const Effect& command);

  Environment& environment_;
  Executor& main_;
  Scheduler& scheduler_;
  CommandQueue& commands_;
  Lifecycle& lifecycle_;
  Mail& mail_;
};

}  // namespace bhv::runtime
