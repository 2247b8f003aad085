// The C API: ending an action that is pending.
#include "runtime/api/arguments.h"
#include "runtime/state/scopes.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;

namespace {

// Leaves the value in the action's frame, where the agent's next turn takes it. Null is the zero value.
bhv_result hand_back(Executor& caller, AgentRef agent, const vm::ActionSlot& run, bool has_succeeded,
                     const bhv_value* value) {
  const vm::Module& module = caller.module();
  const vm::Signature& action = module.actions[run.action()];
  const uint32_t index = has_succeeded ? action.result : action.reason;
  const vm::Type& type = module.types[index];
  if (type.kind == vm::TypeKind::Void) {
    return value == nullptr
               ? BHV_OK
               : set_error(&caller.error(), BHV_ERROR_TYPE, "the action `%s` has no %s",
                           c_string(action.name), has_succeeded ? "result" : "reason for failing");
  }
  vm::ValueBuffer buffer;
  const std::span<uint64_t> words = buffer.words_for(type);
  std::fill(words.begin(), words.end(), 0);
  if (value != nullptr && api::read_cell(caller, index, *value, words.data()) != BHV_OK)
    return caller.error().code;
  for_each_live_scope(module, agent, [&](const Cursor& at, Surroundings) {
    if (at.run() != &run) return;
    for (const vm::Slot& slot : at.scope->slots) {
      if (slot.name == (has_succeeded ? vm::kResultSlot : vm::kReasonSlot) && slot.type == index)
        vm::write_value(type, words, at.frame + slot.offset);
    }
  });
  return BHV_OK;
}

// Without a signature, the run may be that of any action.
bhv_result finish(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer, const char* signature,
                  const bhv_value* value) {
  Executor& caller = caller_of(world);
  if (answer != BHV_SUCCESS && answer != BHV_FAILURE)
    return set_error(&caller.error(), BHV_ERROR_ARGUMENT, "an action ends with BHV_SUCCESS or BHV_FAILURE");
  const AgentRef found = api::find_agent(world, agent, world, __func__);
  if (!found) return failure(world);
  const bool has_succeeded = answer == BHV_SUCCESS;
  for (vm::ActionSlot& slot : vm::action_slots_of(found.block, caller.module().kinds[found.kind])) {
    if (!slot.is_running() || slot.run() != run) continue;
    const char* declared = caller.names().declaration(BHV_DECLARED_ACTION, slot.action());
    if (signature != nullptr && !is_spelled_like(declared, signature))
      return set_error(&caller.error(), BHV_ERROR_TYPE, "this is a run of `%s`, not of `%s`", declared,
                       signature);
    if (hand_back(caller, found, slot, has_succeeded, value) != BHV_OK) return failure(world);
    slot.set_phase(has_succeeded ? vm::Phase::Succeeded : vm::Phase::Failed);
    World::of(world).scheduler.wake(found);
    if (const Tracer* tracer = World::of(world).instance->tracer) {
      caller.with_callbacks([&] {
        tracer->report_end(agent, slot.action(), has_succeeded ? BHV_TRACE_SUCCESS : BHV_TRACE_FAILURE);
      });
    }
    return BHV_OK;
  }
  return set_error(&caller.error(), BHV_ERROR_STALE, "this run of the action has already ended");
}

}  // namespace

bhv_result bhv_finish(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer) {
  return world != nullptr ? finish(world, agent, run, answer, nullptr, nullptr) : BHV_ERROR_ARGUMENT;
}

bhv_result bhv_finish_with(bhv_world* world, bhv_agent agent, uint32_t run, bhv_answer answer,
                           const char* signature, const bhv_value* value) {
  if (world == nullptr || signature == nullptr) return api::null_argument(world, __func__);
  return finish(world, agent, run, answer, signature, value);
}
