#include "runtime/exec/event_callbacks.h"

#include "runtime/exec/executor.h"

namespace bhv::runtime {
namespace {

// A run that was polled before the action was bound this way has its start here too.
bhv_answer note_start(void* user, const bhv_call* call) {
  const auto& queue = *static_cast<const EventQueue*>(user);
  Executor& executor = *call->world->executor;
  uint64_t room[EventQueue::kMostWords];
  const Effect start{EffectKind::StartEvent, call->agent, queue.index(), vm::action_slot_of(*call).run(),
                     queue.words_of(call->args, room)};
  if (executor.emit(start) != BHV_OK) return executor.answer_out_of_memory();
  vm::write(call->scratch, queue.round());
  return BHV_PENDING;
}

bhv_answer note_cancel(void* user, const bhv_call* call) {
  auto& queue = *static_cast<EventQueue*>(user);
  const uint64_t round[] = {vm::read<uint64_t>(call->scratch)};
  const Effect cancel{EffectKind::CancelEvent, call->agent, queue.index(), vm::action_slot_of(*call).run(),
                      round};
  if (call->world->executor->emit(cancel) != BHV_OK) queue.note_loss();
  return BHV_SUCCESS;
}

}  // namespace

vm::Binding binding_for(EventQueue& queue, uint32_t flags) {
  return {note_start, note_cancel, &queue, flags | BHV_INDEPENDENT};
}

}  // namespace bhv::runtime
