// The C API: listening for messages, groups, and making boards.
#include "runtime/api/arguments.h"
#include "vm/abi/values.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::is_board;
using api::is_group;
using api::may_change;
using api::null_argument;

namespace {

bool has_room(bhv_world* world, bool is_full, const char* noun) {
  if (is_full)
    set_error(&caller_of(world).error(), BHV_ERROR_TOO_LARGE, "a world can have at most %u new %s",
              kMaxHandles, noun);
  return !is_full;
}

bhv_result give_handle(bhv_world* world, uint64_t made, uint64_t* handle) {
  *handle = made;
  return made != 0 ? BHV_OK : out_of_memory(&caller_of(world).error());
}

}  // namespace

// ---- Messages

bhv_result bhv_set_listening(bhv_world* world, bhv_agent agent, int is_listening) {
  if (!may_change(world) || !api::find_agent(world, agent, world, __func__)) return failure(world);
  State& state = caller_of(world).state();
  if (is_listening == 0) {
    state.inboxes.reset(agent);
    return BHV_OK;
  }
  Inbox* inbox = state.inboxes.obtain(state.allocator, agent);
  if (inbox == nullptr) return out_of_memory(&caller_of(world).error());
  inbox->is_open = true;
  return BHV_OK;
}

const char* bhv_next_message(const bhv_world* world, bhv_agent agent) {
  const uint32_t entry =
      world != nullptr ? World::of(world).mail.first_in_inbox(agent, kNothing) : Mailbox::kNoEntry;
  if (entry == Mailbox::kNoEntry) return nullptr;
  const uint32_t message = caller_of(world).state().inboxes.find(agent)->messages.message_of(entry);
  return caller_of(world).module().messages[message].name.data();
}

bhv_result bhv_receive(bhv_world* world, bhv_agent agent, const char* signature, bhv_agent* sender,
                       bhv_value* fields) {
  if (!may_change(world) || !api::find_agent(world, agent, world, __func__)) return failure(world);
  Executor& caller = caller_of(world);
  const Names::Entry* message = signature != nullptr ? api::find_message(caller, {signature}) : nullptr;
  if (signature != nullptr && message == nullptr) return failure(world);
  const uint32_t entry =
      World::of(world).mail.first_in_inbox(agent, message != nullptr ? message->index : kNothing);
  Inbox* inbox = caller.state().inboxes.find(agent);
  if (entry == Mailbox::kNoEntry) {
    const bool is_listening = inbox != nullptr && inbox->is_open;
    return set_error(
        &caller.error(), BHV_ERROR_NOT_FOUND, "%s",
        is_listening ? "no such message is waiting" : "no message is waiting; bhv_set_listening comes first");
  }
  if (sender != nullptr) *sender = inbox->messages.word(entry, 0);
  if (message != nullptr && fields != nullptr) {
    vm::for_each_field(caller.module(), caller.module().messages[message->index].fields,
                       inbox->messages.fields(entry), [&](const vm::Parameter& field, vm::Value value) {
                         bhv_value& cell = *fields++;
                         if (vm::bytes_of(caller.module().types[field.type], cell) != nullptr)
                           api::write_cell(caller, field.type, value, cell);
                       });
  }
  inbox->messages.take(entry);
  inbox->messages.expire(false);
  return BHV_OK;
}

// ---- Groups

bhv_result bhv_group_create(bhv_world* world, uint64_t* group) {
  if (world == nullptr || group == nullptr) return null_argument(world, __func__);
  Groups& groups = caller_of(world).state().groups;
  if (!may_change(world) || !has_room(world, groups.table().is_full(), "groups")) return failure(world);
  return give_handle(world, groups.create(), group);
}

bhv_result bhv_group_destroy(bhv_world* world, uint64_t group) {
  if (!may_change(world) || !is_group(world, group)) return failure(world);
  caller_of(world).state().groups.destroy(group);
  return BHV_OK;
}

bhv_result bhv_group_join(bhv_world* world, uint64_t group, bhv_agent agent) {
  return is_group(world, group) ? caller_of(world).request({EffectKind::Join, agent, 0, group})
                                : failure(world);
}

bhv_result bhv_group_leave(bhv_world* world, uint64_t group, bhv_agent agent) {
  return is_group(world, group) ? caller_of(world).request({EffectKind::Leave, agent, 0, group})
                                : failure(world);
}

bhv_result bhv_group_members(const bhv_world* world, uint64_t group, bhv_agent* items, uint32_t capacity,
                             uint32_t* count) {
  api::Listing listing(items, capacity, count);
  if (listing.usable() == nullptr) return null_argument(world, __func__);
  if (!is_group(world, group)) return failure(world);
  caller_of(world).state().groups.members(group)->for_each([&](bhv_agent member) { listing.add(member); });
  return BHV_OK;
}

// ---- Boards

bhv_result bhv_board_create(bhv_world* world, const char* type, uint64_t* board) {
  if (world == nullptr || type == nullptr || board == nullptr) return null_argument(world, __func__);
  const uint32_t index = caller_of(world).names().find(Space::Board, 0, type);
  if (index == kNothing) return not_found(&caller_of(world).error(), "board", type);
  Boards& boards = caller_of(world).state().boards;
  if (!may_change(world) || !has_room(world, boards.table().is_full(), "boards")) return failure(world);
  return give_handle(world, boards.create(index), board);
}

bhv_result bhv_board_destroy(bhv_world* world, uint64_t board) {
  if (!may_change(world) || !is_board(world, board)) return failure(world);
  caller_of(world).state().boards.destroy(board);
  return BHV_OK;
}
