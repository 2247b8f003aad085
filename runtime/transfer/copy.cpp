#include "runtime/transfer/copy.h"

#include <tuple>

namespace bhv::runtime::transfer {

bool Copier::copy_agent(AgentRef original, AgentRef copy) {
  constexpr size_t kHeader = sizeof(vm::AgentHeader);
  std::memcpy(copy.block + kHeader, original.block + kHeader,
              vm::agent_size(to_.module().kinds[copy.kind]) - kHeader);
  copy.header().life_and_starts = original.header().life_and_starts;
  // These bits are for even and odd ticks of the other world.
  copy.header().set_no_mail(0);
  if (!copy_columns(original.id(), copy)) return false;
  walker_.walk_agent(to_, copy);
  return true;
}

bool Copier::copy_columns(bhv_agent original, AgentRef copy) {
  const vm::Allocator& allocator = to_.allocator;
  const bhv_agent id = copy.id();
  if (const Timing timing = from_.clocks.timing(original); timing.pace > 1 || timing.is_paused) {
    Timing* own = to_.clocks.timings.obtain(allocator, id);
    if (own == nullptr) return false;
    own->is_paused = timing.is_paused;
    to_.clocks.set_pace(copy, timing.pace);
    *own = timing;
  }
  if (const Placement* placement = from_.placement_of(original)) {
    Placement* own = to_.places.obtain(allocator, id);
    if (own == nullptr) return false;
    *own = {.spawn_number = spawn_number(id), .seen = placement->seen};
  }
  if (const Mailbox* mailbox = from_.mailboxes.find(original);
      mailbox != nullptr && !mailbox->is_empty() && !copy_mail(*mailbox, to_.mailboxes.obtain(allocator, id)))
    return false;
  if (const Inbox* inbox = from_.inboxes.find(original); inbox != nullptr && inbox->is_open) {
    Inbox* own = to_.inboxes.obtain(allocator, id);
    if (own == nullptr) return false;
    own->is_open = true;
    if (!copy_mail(inbox->messages, &own->messages)) return false;
  }
  const auto copy_unless_empty = [&](auto& from, auto& to) {
    const auto* item = from.find(original);
    if (item == nullptr || item->size() == 0) return true;
    auto* own = to.obtain(allocator, id);
    return own != nullptr && own->assign(allocator, *item);
  };
  return copy_unless_empty(from_.unused_fields, to_.unused_fields) &&
         copy_unless_empty(from_.spawn_values, to_.spawn_values) &&
         (!from_.awaiting_on_patched.contains(original) || to_.awaiting_on_patched.add(allocator, id));
}

// What is still on its way arrives in the next tick of the new world.
bool Copier::copy_mail(const Mailbox& original, Mailbox* copy) {
  if (copy == nullptr) return false;
  for (uint32_t index = 0; index < original.entries().size(); ++index) {
    Mailbox::Entry entry = original.entries()[index];
    if (entry.is_taken) continue;
    entry.sent_in_tick = uint32_t(to_.ticks);
    entry.is_shared = false;
    if (!copy->post(to_.allocator, entry, original.word(index, 0), original.fields(index))) return false;
    if (index >= original.arrived()) continue;
    copy->admit(UINT32_MAX);
    for (const Mailbox::Mark& each : original.marks_of(index)) {
      if (!copy->add_mark(to_.allocator, {copy->arrived() - 1, each.mark})) return false;
    }
  }
  return true;
}

bool Copier::copy_board(uint64_t original, uint64_t copy) {
  const Boards::Board& from = *from_.boards.find(original);
  const Boards::Board& to = *to_.boards.find(copy);
  const vm::Module& module = to_.module();
  for (uint32_t index = 0; index < from.field_count(); ++index) {
    const vm::Value value = from_.boards.value(from, index);
    std::copy(value.begin(), value.end(), to_.boards.value(to, index).begin());
    if (const OrderedMap* entries = from_.boards.map(from, index);
        entries != nullptr && !walker_.map_keys(module.types[module.boards[from.type()].fields[index].key],
                                                *entries, *to_.boards.map(to, index), to_.allocator))
      return false;
  }
  walker_.walk_board(to_, to);
  return true;
}

bool Copier::copy_memberships(std::span<const bhv_agent> originals, const vm::Allocator& scratch) {
  vm::Vector<Groups::Membership> all;
  for (const bhv_agent agent : originals) {
    if (!from_.groups.list_memberships(agent, scratch, all)) return false;
  }
  heap_sort(all, [](const Groups::Membership& a, const Groups::Membership& b) {
    return std::tie(a.group, a.position) < std::tie(b.group, b.position);
  });
  return std::all_of(all.begin(), all.end(), [&](const Groups::Membership& each) {
    const uint64_t group = walker_.map(BHV_HANDLE_GROUP, each.group);
    return to_.groups.join(group, walker_.map(BHV_HANDLE_AGENT, each.agent));
  });
}

}  // namespace bhv::runtime::transfer
