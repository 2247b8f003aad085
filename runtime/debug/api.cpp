// The C API of the recorder.
#include <cstddef>

#include "runtime/api/arguments.h"
#include "runtime/debug/recorder.h"

using namespace bhv;
using runtime::out_of_memory;
using runtime::set_error;
using runtime::World;
using runtime::api::null_argument;

struct bhv_recorder {
  bhv_recorder(World& world, const bhv_recorder_options& options) : recorder(world, options) {}

  recorder::Recorder recorder;
};

namespace {

// The first version's size, up to the end of its last member.
constexpr size_t kOptionsSize = offsetof(bhv_recorder_options, only_chosen) + sizeof(uint32_t);
constexpr size_t kSmallestRing = size_t{1} << 10;
constexpr size_t kLargestRing = size_t{1} << 30;

bhv_result pass_on(runtime::Executor& caller, bhv_error* error) {
  const bhv_error& cause = caller.error();
  return set_error(error, cause.code, "%s", cause.message);
}

}  // namespace

bhv_result bhv_recorder_create(bhv_world* world, const bhv_recorder_options* options, bhv_recorder** recorder,
                               bhv_error* error) {
  if (recorder != nullptr) *recorder = nullptr;
  if (world == nullptr || options == nullptr || recorder == nullptr) return null_argument(error, __func__);
  bhv_recorder_options settings;
  if (!runtime::api::read_options(options, kOptionsSize, settings))
    return set_error(error, BHV_ERROR_ARGUMENT, "set the options' `size` to sizeof(bhv_recorder_options)");
  if ((settings.write != nullptr) == (settings.ring_size != 0))
    return set_error(error, BHV_ERROR_ARGUMENT, "a recorder needs either `write` or `ring_size`");
  if (settings.write == nullptr && (settings.ring_size < kSmallestRing || settings.ring_size > kLargestRing))
    return set_error(error, BHV_ERROR_ARGUMENT, "a ring has from 1 KiB to 1 GiB");
  if (!runtime::api::is_idle(world, "a recording cannot start")) return pass_on(*world->executor, error);
  World& owner = World::of(world);

  auto* created = vm::create<bhv_recorder>(owner.memory.unlimited(), owner, settings);
  if (created == nullptr) return out_of_memory(error);
  bhv_result result = recorder::Hub::add(owner, created->recorder) ? BHV_OK : out_of_memory(error);
  if (result == BHV_OK && created->recorder.prepare(settings) != BHV_OK) {
    result = created->recorder.status(error);
    recorder::Hub::remove(owner, created->recorder);
  }
  if (result == BHV_OK) {
    *recorder = created;
  } else {
    vm::destroy(owner.memory.unlimited(), created);
  }
  return result;
}

bhv_result bhv_recorder_choose(bhv_recorder* recorder, bhv_agent agent, int is_recorded, bhv_error* error) {
  if (recorder == nullptr) return null_argument(error, __func__);
  World* world = recorder->recorder.world();
  if (world == nullptr) return set_error(error, BHV_ERROR_STALE, "the recorder's world has been destroyed");
  if (agent == 0 || !world->state->agents.find(agent))
    return set_error(error, BHV_ERROR_STALE, "agent #%u has been despawned, or never was",
                     runtime::spawn_number(agent));
  recorder::Hub& hub = recorder::Hub::of(*world);
  bool has_room = false;
  hub.with_lock([&] { has_room = recorder->recorder.choose(agent, is_recorded != 0); });
  return has_room && hub.update(agent) ? BHV_OK : out_of_memory(error);
}

bhv_result bhv_recorder_dump(const bhv_recorder* recorder, bhv_write write, void* user, bhv_error* error) {
  return recorder != nullptr && write != nullptr ? recorder->recorder.dump(write, user, error)
                                                 : null_argument(error, __func__);
}

bhv_result bhv_recorder_status(const bhv_recorder* recorder, bhv_error* error) {
  return recorder != nullptr ? recorder->recorder.status(error) : null_argument(error, __func__);
}

bhv_result bhv_recorder_destroy(bhv_recorder* recorder, bhv_error* error) {
  if (recorder == nullptr) return BHV_OK;
  if (World* world = recorder->recorder.world()) {
    if (world->executor.require_idle("a recorder cannot be destroyed") != BHV_OK)
      return pass_on(world->executor, error);
    recorder::Hub::remove(*world, recorder->recorder);
    recorder->recorder.world_ends();
  }
  const bhv_result result = recorder->recorder.status(error);
  vm::destroy(recorder->recorder.allocator(), recorder);
  return result;
}
