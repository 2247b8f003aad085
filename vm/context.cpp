#include "vm/context.h"

namespace bhv::vm {

const char* fault_name(Fault fault) {
  switch (fault) {
    case Fault::None: break;
    case Fault::DivideByZero: return "divide-by-zero";
    case Fault::OutOfRange: return "out-of-range";
    case Fault::NoBoard: return "no-board";
    case Fault::NoPlace: return "no-place";
    case Fault::Budget: return "budget";
    case Fault::TooMany: return "too-many";
    case Fault::OutOfMemory: return "out-of-memory";
    case Fault::Game: return "game";
  }
  return "none";
}

bhv_answer settle(Context& context, Lane& lane, uint32_t action) {
  if (lane.action() != action) {
    // The compiler never leaves one there, but every start must get its end whoever made the bytecode.
    cancel(context, lane);
    return kStartAction;
  }
  const Phase phase = lane.phase();
  if (phase == Phase::Pending) return BHV_RUNNING;
  lane.state = 0;
  return phase == Phase::Succeeded ? BHV_SUCCESS : BHV_FAILURE;
}

bool take_rare_answer(Context& context, Lane& lane, bhv_answer answer) {
  if (answer != BHV_PENDING) return context.raise(Fault::Game);
  // The game may have finished the action before it even answered.
  if (lane.phase() == Phase::Polled) lane.set_phase(Phase::Pending);
  return true;
}

void cancel(Context& context, Lane& lane) {
  const bool was_running = lane.is_running();
  const uint32_t action = lane.action();
  lane.state = 0;
  if (!was_running) return;
  const Binding& binding = context.actions[action];
  if (binding.cancel == nullptr) return;
  context.call.first = 0;
  context.call.scratch = &lane.scratch;
  binding.cancel(binding.user, &context.call);
}

}  // namespace bhv::vm
