// One thread's part in the turns of an independent kind.
#include <memory>

#include "runtime/tick/crew.h"
#include "runtime/tick/grouping.h"
#include "vm/abi/values.h"

namespace bhv::runtime {
namespace {

// Fewer are not worth sorting.
constexpr size_t kSmallestGrouped = 64;

// About what a core's own cache can hold, beside the game's data.
constexpr uint64_t kCacheSize = 768 << 10;

// Inputs that are members of one struct come together, and many separate ones would push each other out.
void fetch_inputs(std::span<uint8_t* const> agents, const Bindings& bindings, uint32_t kind) {
  constexpr uintptr_t kLine = 64;
  int passes_left = 4;
  uintptr_t last = 0;
  for (const uint32_t index : bindings.inputs_of(kind)) {
    const auto base = reinterpret_cast<uintptr_t>(bindings.input(index).base);
    if (base - last + kLine < 2 * kLine || passes_left-- <= 0) continue;
    last = base;
    fetch_rows(agents, bindings.input(index));
  }
}

}  // namespace

Worker::Worker(World& owner, uint32_t number) : owner_(owner), stand_in_(owner.options_), number_(number) {
  stand_in_.worker_ = this;
  stand_in_.busy_ = 1;
  stand_in_.is_ticking_ = true;
}

bool Worker::borrow() {
  const vm::Allocator& allocator = owner_.allocator();
  stand_in_.setup_ = owner_.setup_;
  stand_in_.state_ = owner_.state_;
  stand_in_.earliest_worthwhile_alarm_ = owner_.earliest_worthwhile_alarm_;
  std::construct_at(stand_in_.handle_, bhv_world{stand_in_});
  if (number_ > 0) {
    auto& [paths, times_forgotten] = owner_.setup_->worker_paths[number_ - 1];
    const uint32_t current = owner_.setup_->paths.times_forgotten();
    if (std::exchange(times_forgotten, current) != current) paths.forget();
    stand_in_.own_paths_ = &paths;
  }
  if (stand_in_.activation_count_ == 0 && !stand_in_.add_activation()) return false;
  Activation& activation = *stand_in_.activations_[0];
  activation.call.worker = number_;
  const auto fit = [&](auto& vector, uint32_t size) {
    return vector.size() >= size || vector.resize(allocator, size);
  };
  // Listing the awake needs room for a whole word of them.
  const uint32_t room = std::min(owner_.state().agents.spawned(), Agents::kBlockSize) + 64;
  return fit(activation.registers, owner_.loaded().interpreter.stack_words() + 1) && fit(awake_, room) &&
         fit(list_, room) && fit(keys_, room);
}

// A game that has kept the handle, say to finish a pending action, now reaches the world itself.
void Worker::give_back() {
  std::construct_at(stand_in_.handle_, bhv_world{owner_});
  stand_in_.placed_agent_ = restarted_agent_ = 0;
}

void Worker::take_turns(uint32_t kind, uint32_t first, std::span<uint8_t*> line) {
  Agents& agents = owner_.state().agents;
  const vm::Kind& layout = owner_.module().kinds[kind];
  const bool is_grouped = owner_.schedule_.keeps_order == 0 && is_worth_grouping(owner_.program(), kind);
  const bool uses_line = is_grouped && agents.sleepers(kind).is_empty();
  const bool is_large = is_grouped && uint64_t{agents.count(kind)} * vm::agent_size(layout) > kCacheSize;
  if (!uses_line || is_large) {
    const uint32_t end = first + uint32_t(line.size());
    const std::span awake(awake_.data(), agents.list_awake(kind, first, end, awake_.data(), awake_.size()));
    if (is_large) fetch_inputs(awake, owner_.bindings(), kind);
    if (!uses_line) line = awake;
  }
  uint8_t** list = list_.data();
  if (is_grouped && line.size() >= kSmallestGrouped) {
    group_by_wait_point(owner_.program(), kind, line, keys_.data(), list);
    if (uses_line) std::copy_n(list, line.size(), line.begin());
  } else {
    std::copy(line.begin(), line.end(), list);
  }
  list[line.size()] = nullptr;

  const uint32_t first_deed = deeds_.size();
  while (*list != nullptr) {
    Activation& activation = stand_in_.enter(*list, *owner_.setup_);
    const bool finished = owner_.setup_->engine->take_turns(activation, kind, list);
    if (!finished) {
      vm::header_of(activation.agent).set_life(vm::Life::Faulted);
      const vm::Words place{activation.fault_function, activation.fault_instruction};
      has_lost_fault_ = !note(Sort::Fault, {{}, 0, uint32_t(activation.fault), place}) || has_lost_fault_;
    }
    stand_in_.leave();
    if (finished) break;
    while (*list++ != activation.agent) {
    }
  }
  // Each deed has a word, so those tell apart the deeds of one turn.
  const auto is_earlier = [](const Deed& a, const Deed& b) {
    return a.doer != b.doer ? a.doer < b.doer : a.first_word < b.first_word;
  };
  if (std::is_sorted(deeds_.begin() + first_deed, deeds_.end(), is_earlier)) return;
  std::make_heap(deeds_.begin() + first_deed, deeds_.end(), is_earlier);
  std::sort_heap(deeds_.begin() + first_deed, deeds_.end(), is_earlier);
}

// ---- Noting deeds

bool Worker::note(Sort sort, const Command& command, World::Fields words) {
  const vm::Allocator& allocator = owner_.allocator();
  const uint32_t first = words_.size();
  return words_.append(allocator, words) && words_.push(allocator, 0) &&
         deeds_.push(allocator,
                     {sort, stand_in_.activations_[0]->call.agent, command, first, words_.size() - 1});
}

bool Worker::send(bhv_agent sender, bhv_agent receiver, uint64_t group, uint32_t message,
                  World::Fields fields, bool is_from_game) {
  return note(is_from_game ? Sort::SendForGame : Sort::Send,
              {Change::Send, receiver, message, {group, sender}}, fields);
}

// As in an ordered tick, a line for which there is no memory is lost.
void Worker::log(const char* line) {
  const size_t size = std::strlen(line);
  const uint32_t first = words_.size();
  if (!words_.resize(owner_.allocator(), first + size / sizeof(uint64_t) + 1)) return;
  std::memcpy(&words_[first], line, size);
  note(Sort::Log, {{}, 0, first});
}

void Worker::report_drop(uint32_t message) { note(Sort::Drop, {{}, 0, message}); }

void Worker::sleep(bhv_agent agent, int64_t until) {
  static_cast<void>(naps_.push(owner_.allocator(), {agent, until}));
}

// What would take effect at once in an ordered tick must do so here too, or be refused.
bhv_result Worker::request(const Command& command) {
  const Change change = command.change;
  if (change > Change::SetField)
    return stand_in_.require_order("scripts, targets and groups cannot be changed");
  if ((change == Change::SetField || change == Change::Restart) &&
      stand_in_.require_access(command.agent) != BHV_OK)
    return BHV_ERROR_BUSY;
  State& state = owner_.state();
  if (change == Change::SetField && command.agent != restarted_agent_ && !owner_.is_waiting(command.agent)) {
    const AgentRef agent = state.agents.find(command.agent);
    const auto field = uint32_t(command.subject);
    if (state.address_of(agent, field) != nullptr && state.set_field(agent, field, command.value))
      return BHV_OK;
  }
  if (!note(Sort::Request, command)) return out_of_memory(&stand_in_.error());
  if (change == Change::Restart) restarted_agent_ = command.agent;
  if (change == Change::Place && stand_in_.is_running(command.agent)) {
    stand_in_.placed_agent_ = command.agent;
    stand_in_.new_place_ = {uint32_t(command.subject), position_in(command.value)};
  }
  return BHV_OK;
}

// ---- Carrying them out

void Worker::carry_out(const Deed& deed) {
  World& world = owner_;
  const Command& command = deed.command;
  const auto subject = uint32_t(command.subject);
  const World::Fields fields(words_.begin() + deed.first_word, words_.begin() + deed.end_word);
  const auto [group, sender, unused] = command.value;
  const AgentRef doer = world.state().agents.find(deed.doer);
  bool has_memory = true;
  switch (deed.sort) {
    case Sort::Send:
      has_memory = group != 0 ? world.send_to_group(sender, group, subject, fields)
                              : world.send(sender, command.agent, subject, fields);
      break;
    case Sort::SendForGame:
      has_memory = world.send_for_game(sender, command.agent, group, subject, fields) != BHV_ERROR_MEMORY;
      break;
    case Sort::Log:
      world.options_.on_log(world.options_.user, deed.doer, reinterpret_cast<const char*>(&words_[subject]));
      break;
    case Sort::Drop: world.report_drop(deed.doer, subject); break;
    case Sort::Request:
      has_memory = world.request(command) != BHV_ERROR_MEMORY;
      // Until all see it, the agent may still run: when it is stopped or restarted, or has faulted.
      if (has_memory && command.change == Change::Place && command.agent == deed.doer)
        world.state().places.find(deed.doer)->see_early({subject, position_in(command.value)});
      break;
    case Sort::Fault:
      world.handle_fault(doer, vm::Fault(subject),
                         world.program().location(uint32_t(command.value[0]), uint32_t(command.value[1])));
      break;
  }
  // The call that asked for it has returned, so only the agent can bear a lack of memory.
  if (!has_memory && doer.is_going()) world.handle_fault(doer, vm::Fault::OutOfMemory, {});
}

}  // namespace bhv::runtime
