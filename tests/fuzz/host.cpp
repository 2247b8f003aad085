#include "tests/fuzz/host.h"

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "compiler/back/codegen/writer.h"
#include "vm/bytecode/format.h"
#include "vm/support/arithmetic.h"

namespace bhv::fuzz {
namespace {

constexpr size_t kLongestJournal = 1 << 20;
constexpr uint32_t kMostAgents = 64;

Host& host_of(void* user) { return *static_cast<Host*>(user); }

}  // namespace

void check(bool holds, std::string_view expectation) {
  if (holds) return;
  std::cerr << "This should hold, and does not: " << expectation << "\n";
  std::abort();
}

Bytes sealed(Input file) {
  Bytes bytes(file.begin(), file.end());
  if (bytes.size() >= vm::kFileHeaderSize) codegen::seal(bytes);
  return bytes;
}

int append(void* bytes, const void* more, size_t size) {
  auto& all = *static_cast<Bytes*>(bytes);
  all.insert(all.end(), static_cast<const uint8_t*>(more), static_cast<const uint8_t*>(more) + size);
  return 1;
}

Host::Host(const bhv_program* program, uint32_t flags) : flags_(flags) {
  bhv_allocator allocator{.user = this};
  allocator.allocate = [](void* user, size_t size) -> void* {
    Host& host = host_of(user);
    const bool fails = host.failing_allocation == 1;
    if (host.failing_allocation != 0) --host.failing_allocation;
    if (fails) return nullptr;
    host.bytes_in_use_ += size;
    return ::operator new(size);
  };
  allocator.release = [](void* user, void* memory, size_t size) {
    host_of(user).bytes_in_use_ -= size;
    ::operator delete(memory);
  };
  // The smallest budget with which agents sleep.
  bhv_world_options options{.size = sizeof options, .budget = 10'000, .allocator = &allocator, .user = this};
  options.on_log = [](void* user, bhv_agent agent, const char* text) {
    host_of(user).note(host_of(user).world, agent, text);
  };
  options.on_drop = options.on_log;
  options.on_fault = [](void* user, const bhv_fault* fault) {
    host_of(user).note(host_of(user).world, fault->agent, fault->name);
  };
  check(bhv_world_create(program, &options, &world, nullptr) == BHV_OK, "a loaded program has a world");
  bind_all();
}

Host::~Host() {
  check(bhv_world_destroy(world) == BHV_OK, "a world can be destroyed");
  check(!counts_runs || runs.empty(), "every run ends");
  check(bytes_in_use_ == 0, "all memory comes back");
}

void Host::bind_all() {
  const bhv_callback act = [](void* user, const bhv_call* call) { return host_of(user).act(*call); };
  const bhv_callback cancel = [](void* user, const bhv_call* call) {
    host_of(user).end_run(*call);
    return host_of(user).note(call->world, call->agent, "cancel");
  };
  const bhv_callback answer = [](void* user, const bhv_call* call) {
    bhv_value& value = host_of(user).inputs_[call->row];
    // Only a result that passes by pointer is not zero at first.
    *call->result = call->result->as_pointer != nullptr ? bhv_value{.as_pointer = &value} : value;
    return host_of(user).note(call->world, call->agent, "call");
  };
  const bhv_program* program = bhv_world_program(world);
  for (uint32_t at = 0; const char* each = bhv_program_declaration(program, BHV_DECLARED_INPUT, at); ++at)
    bhv_bind_input(world, each, &inputs_[size_t{at} * kRows % kInputCells], sizeof(bhv_value), kRows);
  for (uint32_t at = 0; const char* each = bhv_program_declaration(program, BHV_DECLARED_ACTION, at); ++at)
    bhv_bind_action(world, each, act, cancel, this, flags_);
  for (uint32_t at = 0; const char* each = bhv_program_declaration(program, BHV_DECLARED_FUNCTION, at); ++at)
    bhv_bind_function(world, each, answer, this, flags_ & BHV_INDEPENDENT);
}

bhv_answer Host::note(bhv_world* reached, bhv_agent agent, std::string_view event, bhv_answer answer) {
  if (journal.size() < kLongestJournal) journal.append(std::to_string(agent)).append(event).append("\n");
  return meddle ? meddle(reached, answer) : answer;
}

bhv_answer Host::act(const bhv_call& call) {
  static constexpr bhv_answer kAnswers[] = {BHV_RUNNING, BHV_RUNNING, BHV_RUNNING, BHV_RUNNING,
                                            BHV_SUCCESS, BHV_SUCCESS, BHV_FAILURE, BHV_PENDING};
  const std::pair run(call.agent, bhv_call_run(&call));
  check(!counts_runs || runs.insert(run).second == (call.first != 0),
        "a run is called from its start to its end");
  const uint64_t roll = vm::mix(call.agent + run.second + (++*static_cast<uint64_t*>(call.scratch) << 16));
  const bhv_answer answer =
      note(call.world, call.agent, call.first != 0 ? "start" : "poll", kAnswers[roll % std::size(kAnswers)]);
  // bhv_finish may have ended it meanwhile.
  if (answer == BHV_SUCCESS || answer == BHV_FAILURE) runs.erase(run);
  return answer;
}

void Host::end_run(const bhv_call& call) {
  check(!counts_runs || runs.erase({call.agent, bhv_call_run(&call)}) == 1, "a run ends once");
}

bhv_value Host::next_value() {
  const uint64_t roll = vm::mix(dice_ += vm::kRandomStep);
  bhv_value value{.reserved = {roll >> 8 & 3, 0}};
  if (roll % 4 == 0) value.reserved[0] = roll;
  if (roll % 4 == 1) value.as_float = float(roll >> 8 & 127);
  return value;
}

std::vector<bhv_agent> Host::agents() const {
  std::vector<bhv_agent> all(kMostAgents);
  uint32_t count = 0;
  check(bhv_get_agents(world, all.data(), kMostAgents, &count) == BHV_OK, "the agents can be listed");
  all.resize(std::min(count, kMostAgents));
  return all;
}

void Host::populate() {
  const bhv_program* program = bhv_world_program(world);
  const std::array<bhv_value, vm::kMaxParameters> fields{};
  uint32_t kinds = 0;
  while (kinds < kRows && bhv_program_declaration(program, BHV_DECLARED_AGENT, kinds) != nullptr) ++kinds;
  bhv_agent last = 0;
  for (uint32_t row = 0; row < std::min(kRows, kinds * 2); ++row) {
    bhv_agent agent = 0;
    bhv_spawn(world, bhv_program_declaration(program, BHV_DECLARED_AGENT, row % kinds), row, &agent);
    bhv_place(world, agent, row % 3 + 1);
    bhv_add_target(world, agent, last, float(row));
    bhv_send(world, last, agent, bhv_program_declaration(program, BHV_DECLARED_MESSAGE, row / 2),
             fields.data());
    last = agent;
  }
}

void Host::play(int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    for (bhv_value& input : std::span(inputs_).first(kInputCells)) input = next_value();
    check(bhv_tick(world, 400'000) == BHV_OK, "a tick succeeds");
    for (const bhv_agent agent : agents()) {
      std::array<bhv_activity, 16> activities{};
      uint32_t count = 0;
      bhv_get_activities(world, agent, activities.data(), uint32_t(activities.size()), &count);
      for (const bhv_activity& each :
           std::span(activities).first(std::min<size_t>(count, activities.size()))) {
        if (each.is_running != 0 && tick % 3 == 2 &&
            bhv_finish(world, agent, each.run, BHV_SUCCESS) == BHV_OK)
          runs.erase({agent, each.run});
      }
    }
  }
}

uint64_t Host::hash() const {
  uint64_t value = 0;
  check(bhv_hash(world, &value) == BHV_OK, "a world has a hash");
  return value;
}

Bytes Host::save() const {
  Bytes bytes;
  check(bhv_save(world, append, &bytes) == BHV_OK, "a world can be saved");
  return bytes;
}

bhv_result Host::load(Input save) {
  const bhv_reset_handler on_reset = [](void* user, const bhv_reset* reset) {
    host_of(user).note(host_of(user).world, reset->agent, reset->text);
  };
  return bhv_load(world, save.data(), save.size(), on_reset, this);
}

bhv_result Host::reload(const bhv_program* program) {
  bhv_reload_options options{.size = sizeof options, .user = this};
  options.on_bind = [](void* user, bhv_world*) {
    host_of(user).bind_all();
    host_of(user).note(host_of(user).world, 0, "bind");
    return bhv_result{BHV_OK};
  };
  options.on_reset = [](void* user, const bhv_reset* reset) {
    host_of(user).note(host_of(user).world, reset->agent, reset->text);
  };
  return bhv_reload(world, program, &options);
}

}  // namespace bhv::fuzz
