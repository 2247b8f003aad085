#include "runtime/transfer/insertion.h"

#include "runtime/state/scopes.h"
#include "runtime/transfer/copy.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime::transfer {
namespace {

// Makes it as if the entry had never been used. It must be the last one that was added, and then removed.
template <class T>
void undo_handle(HandleTable<T>& table, uint64_t handle, uint32_t size_before) {
  const uint32_t place = uint32_t(handle);
  auto& entry = table.made[place - 1];
  // The last generation does not go back to the list of free entries.
  if (entry.generation == 0) entry.next_free = std::exchange(table.first_free, place);
  --entry.generation;
  if (place > size_before) table.first_free = table.made.pop().next_free;
}

}  // namespace

bhv_result Insertion::run(ManifestReader& manifest) {
  bhv_result result = add_agents();
  if (result == BHV_OK) result = add_boards_and_groups();
  if (result == BHV_OK) result = mapping_.result();
  if (result == BHV_OK) result = fill(manifest);
  if (result == BHV_OK) result = mapping_.result();
  if (result != BHV_OK) undo();
  return result;
}

bhv_result Insertion::add_agents() {
  bhv_error& error = world_.executor.error();
  bool has_memory = true;
  part_.agents.for_each(
      [&](AgentRef agent) { has_memory &= originals_.push(world_.allocator(), agent.id()); });
  if (!has_memory || !agents_.reserve(world_.allocator(), originals_.size())) return out_of_memory(&error);
  if (originals_.size() > UINT32_MAX - state_.agents.spawned())
    return set_error(&error, BHV_ERROR_TOO_LARGE, "a world can spawn at most %u agents", UINT32_MAX);
  heap_sort(originals_);
  for (const uint32_t kind : part_.agents.kinds()) {
    if (!part_.agents.is_empty(kind)) state_.agents.add_kind(kind);
  }
  for (const bhv_agent original : originals_) {
    const AgentRef agent = state_.agents.add(part_.agents.kind_of(original), mapping_.row_for_game(original));
    if (!agent) return out_of_memory(&error);
    agents_.push_reserved(agent);
    mapping_.set(BHV_HANDLE_AGENT, original, agent.id());
  }
  return BHV_OK;
}

bhv_result Insertion::add_boards_and_groups() {
  bhv_error& error = world_.executor.error();
  bhv_result result = BHV_OK;
  const auto add = [&](bhv_handle_kind kind, uint64_t local, uint32_t type) {
    if (result != BHV_OK) return;
    const bool is_board = kind == BHV_HANDLE_BOARD;
    if (is_board ? state_.boards.table().is_full() : state_.groups.table().is_full()) {
      result = set_error(&error, BHV_ERROR_TOO_LARGE, "a world can have at most %u %s", kMaxHandles,
                         is_board ? "boards" : "groups");
      return;
    }
    vm::Vector<uint64_t>& added = is_board ? boards_ : groups_;
    uint64_t handle = 0;
    if (added.reserve(world_.allocator(), uint64_t{added.size()} + 1))
      handle = is_board ? state_.boards.create(type) : state_.groups.create();
    if (handle == 0) {
      result = out_of_memory(&error);
      return;
    }
    added.push_reserved(handle);
    mapping_.set(kind, local, handle);
  };
  for_each_made(part_.boards.table(), [&](uint64_t local, const Boards::Board& board) {
    add(BHV_HANDLE_BOARD, local, board.type());
  });
  for_each_made(part_.groups.table(), [&](uint64_t local, const Members&) {
    if (!mapping_.is_stand_in(local)) add(BHV_HANDLE_GROUP, local, 0);
  });
  return result;
}

bhv_result Insertion::fill(ManifestReader& manifest) {
  bhv_error& error = world_.executor.error();
  Copier copier(part_, state_, mapping_);
  for (uint32_t index = 0; index < agents_.size(); ++index) {
    if (!copier.copy_agent(part_.agents.find(originals_[index]), agents_[index]))
      return out_of_memory(&error);
    move_to_own_clock(originals_[index], agents_[index]);
    if (state_.program.walks_groups) renumber_loops(agents_[index]);
  }
  bool has_memory = true;
  uint32_t next_board = 0;
  for_each_made(part_.boards.table(), [&](uint64_t local, const Boards::Board&) {
    has_memory = has_memory && copier.copy_board(local, boards_[next_board++]);
  });
  if (!has_memory || !copier.copy_memberships({originals_.begin(), originals_.end()}, world_.allocator()))
    return out_of_memory(&error);
  for (uint32_t index = 0; index < manifest.target_count; ++index) {
    const SavedTarget each = manifest.next_target();
    // Its kind may be gone.
    if (!part_.agents.find(each.agent)) continue;
    Targets* targets = state_.targets.obtain(state_.allocator, mapping_.agent_for_game(each.agent));
    if (targets == nullptr) return out_of_memory(&error);
    targets->add(state_.agents, mapping_.agent_for_game(each.target), each.importance);
  }
  return BHV_OK;
}

void Insertion::move_to_own_clock(bhv_agent original, AgentRef agent) {
  const vm::Module& module = state_.module();
  const int64_t world_shift = is_same_clock_ ? 0 : state_.now - part_.now;
  int64_t own_shift = world_shift;
  if (Timing* timing = state_.clocks.timings.find(agent.id())) {
    // The new clock may not reach back to the start of the pause, so the pause begins anew.
    if (timing->is_paused) own_shift = state_.now - std::exchange(timing->paused_at, state_.now);
    const uint64_t pace = timing->pace;
    const uint64_t before = (part_.ticks + spawn_number(original) + timing->phase) % pace;
    const uint64_t after = (state_.ticks + spawn_number(agent.id())) % pace;
    timing->phase = uint16_t((before + pace - after) % pace);
  }
  // The largest duration means never, and a negative timer is suspended.
  const auto move_deadline = [](uint8_t* address, int64_t shift) {
    if (const auto time = vm::read<int64_t>(address); time >= 0 && time != vm::kMaxDuration)
      vm::write(address, std::max<int64_t>(vm::add_duration(time, shift), 0));
  };
  for (const uint32_t index : module.kinds[agent.kind].fields) {
    const vm::Field& field = module.fields[index];
    uint8_t* address = agent.block + field.offset;
    if (field.role == vm::FieldRole::Cooldown && !field.name.ends_with(vm::kLengthSuffix))
      move_deadline(address, world_shift);
    if (field.role == vm::FieldRole::LastTurn)
      vm::write(address, std::min(vm::add_duration(vm::read<int64_t>(address), own_shift), state_.now));
  }
  for_each_live_scope(module, agent, [&](const Cursor& at, Surroundings) {
    for (const vm::Slot& slot : at.scope->slots) {
      if (slot.kind == vm::SlotKind::Timer) move_deadline(at.frame + slot.offset, own_shift);
    }
  });
}

// A `for` over a group goes on behind the member that it has now. If this world lacks that one, it goes on
// with the moved agents that came after it.
void Insertion::renumber_loops(AgentRef agent) {
  const vm::Module& module = state_.module();
  for_each_live_scope(module, agent, [&](const Cursor& at, Surroundings) {
    const vm::Table<vm::Slot> slots = at.scope->slots;
    if (slots.empty() || slots.back().kind != vm::SlotKind::Hidden || slots.back().name != vm::kMemberSlot ||
        module.kind_of(slots.back().type) != vm::TypeKind::Int)
      return;
    uint8_t* position = at.frame + slots.back().offset;
    const bhv_agent member = module.kind_of(slots[0].type) == vm::TypeKind::Entity
                                 ? vm::read<bhv_agent>(at.frame + slots[0].offset)
                                 : 0;
    const bhv_agent last = uint64_t{vm::read<uint32_t>(position)} << 32 | UINT32_MAX;
    const auto earlier =
        uint32_t(std::upper_bound(originals_.begin(), originals_.end(), last) - originals_.begin());
    vm::write(position, state_.agents.find(member) ? spawn_number(member) : agents_before_.spawned + earlier);
  });
}

// Backwards, so that the free handles get their old order.
void Insertion::undo() {
  while (!agents_.empty()) {
    const AgentRef agent = agents_.pop();
    agent.header().set_life(vm::Life::Stopped);
    state_.groups.leave_all(agent.id());
    state_.awaiting_on_patched.remove(agent.id());
    state_.mailboxes.reset(agent.id());
    world_.lifecycle.despawn(agent);
  }
  state_.agents.undo(agents_before_);
  while (!boards_.empty()) {
    state_.boards.destroy(boards_.back());
    undo_handle(state_.boards.table(), boards_.pop(), boards_before_);
  }
  while (!groups_.empty()) {
    state_.groups.destroy(groups_.back());
    undo_handle(state_.groups.table(), groups_.pop(), groups_before_);
  }
}

}  // namespace bhv::runtime::transfer
