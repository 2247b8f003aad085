// The C API: messages, groups and boards.
#include "runtime/api/arguments.h"
#include "vm/abi/values.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::null_argument;

namespace {

bool is_there(const bhv_world* world, bool exists, const char* noun) {
  if (!exists)
    set_error(&caller_of(world).error(), BHV_ERROR_STALE, "the %s is `none`, or has been destroyed", noun);
  return exists;
}

bool is_group(const bhv_world* world, uint64_t group) {
  return world != nullptr &&
         is_there(world, caller_of(world).state().groups.members(group) != nullptr, "group");
}

bool is_board(const bhv_world* world, uint64_t board) {
  return world != nullptr && is_there(world, caller_of(world).state().boards.find(board) != nullptr, "board");
}

bool may_change(bhv_world* world) {
  return world != nullptr &&
         caller_of(world).require_order("groups, boards and listening cannot be changed") == BHV_OK;
}

const Names::Entry* find_message(Executor& caller, const char* signature) {
  return caller.names().match(Space::Message, 0, signature, "message", caller.error());
}

bhv_result send(bhv_world* world, EffectKind kind, bhv_agent sender, uint64_t receiver, const char* signature,
                const bhv_value* fields, const char* function) {
  if (world == nullptr || signature == nullptr) return null_argument(world, function);
  const Names::Entry* message = find_message(caller_of(world), signature);
  if (message == nullptr) return failure(world);
  const vm::Module& module = caller_of(world).module();
  uint64_t words[vm::kMaxValueWords];
  uint64_t* end = words;
  for (const vm::Parameter& field : module.messages[message->index].fields) {
    if (fields == nullptr) return null_argument(world, function);
    if (api::read_cell(caller_of(world), field.type, *fields++, end) != BHV_OK) return failure(world);
    end += module.word_count_of(field.type);
  }
  return caller_of(world).request({kind, receiver, message->index, sender, {words, end}});
}

// A board's field, with the key of an entry if it is a map.
struct FieldRef {
  const vm::BoardField* declared = nullptr;
  std::span<uint64_t> value;
  OrderedMap* map = nullptr;
  uint64_t key = 0;
};

// After an error, the result's `declared` is null.
FieldRef find_field(const bhv_world* world, uint64_t board, const char* declaration, bool wants_map,
                    const bhv_value* key, const void* required, const char* function) {
  if (declaration == nullptr || required == nullptr) null_argument(world, function);
  if (declaration == nullptr || required == nullptr || !is_board(world, board)) return {};
  Executor& caller = caller_of(world);
  Boards::Board& found = *caller.state().boards.find(board);
  const Names::Entry* entry =
      caller.names().match(Space::BoardField, found.type(), declaration, "board field", caller.error());
  if (entry == nullptr) return {};
  const vm::BoardField& declared = caller.module().boards[found.type()].fields[entry->index];
  if (wants_map != caller.module().is_map(declared)) {
    set_error(&caller.error(), BHV_ERROR_TYPE, "`%s` is %s", declaration,
              wants_map ? "no map, and has no keys" : "a map, and needs a key");
    return {};
  }
  uint64_t word = 0;
  if (key != nullptr && api::read_cell(caller, declared.key, *key, &word) != BHV_OK) return {};
  const Boards& boards = caller.state().boards;
  return {&declared, boards.value(found, entry->index), boards.map(found, entry->index), word};
}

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

bhv_result bhv_send(bhv_world* world, bhv_agent sender, bhv_agent receiver, const char* signature,
                    const bhv_value* fields) {
  return send(world, EffectKind::GameSend, sender, receiver, signature, fields, __func__);
}

bhv_result bhv_send_to_group(bhv_world* world, bhv_agent sender, uint64_t group, const char* signature,
                             const bhv_value* fields) {
  return is_group(world, group)
             ? send(world, EffectKind::GameSendToGroup, sender, group, signature, fields, __func__)
             : failure(world);
}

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
  const Names::Entry* message = signature != nullptr ? find_message(caller, signature) : nullptr;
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
  caller_of(world).state().groups.members(group)->for_each_key(
      [&](bhv_agent member) { listing.add(member); });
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

bhv_result bhv_board_get(const bhv_world* world, uint64_t board, const char* field, const bhv_value* key,
                         bhv_value* value) {
  const FieldRef found = find_field(world, board, field, key != nullptr, key, value, __func__);
  if (found.declared == nullptr) return failure(world);
  vm::Value words = found.value;
  if (found.map != nullptr) {
    const uint64_t* entry = found.map->find(found.key);
    const vm::Type& type = caller_of(world).module().types[found.declared->type];
    words = entry != nullptr ? vm::Value(entry, type.word_count) : type.zero();
  }
  return api::write_cell(caller_of(world), found.declared->type, words, *value);
}

bhv_result bhv_board_set(bhv_world* world, uint64_t board, const char* field, const bhv_value* key,
                         const bhv_value* value) {
  const FieldRef found = find_field(world, board, field, key != nullptr, key, value, __func__);
  uint64_t words[vm::kMaxValueWords];
  if (found.declared == nullptr || !may_change(world) ||
      api::read_cell(caller_of(world), found.declared->type, *value, words) != BHV_OK)
    return failure(world);
  Executor& caller = caller_of(world);
  uint64_t* place =
      found.map != nullptr ? found.map->insert(caller.state().allocator, found.key) : found.value.data();
  if (place == nullptr) return out_of_memory(&caller.error());
  std::copy_n(words, caller.module().word_count_of(found.declared->type), place);
  return BHV_OK;
}

bhv_result bhv_board_remove(bhv_world* world, uint64_t board, const char* field, const bhv_value* key) {
  const FieldRef found = find_field(world, board, field, true, key, key, __func__);
  if (found.declared == nullptr || !may_change(world)) return failure(world);
  found.map->remove(found.key);
  return BHV_OK;
}

bhv_result bhv_board_keys(const bhv_world* world, uint64_t board, const char* field, bhv_value* items,
                          uint32_t capacity, uint32_t* count) {
  api::Listing listing(items, capacity, count);
  const FieldRef found = find_field(world, board, field, true, nullptr, listing.usable(), __func__);
  if (found.declared == nullptr) return failure(world);
  found.map->for_each_key([&](uint64_t key) {
    listing.add(vm::to_cell(caller_of(world).module().types[found.declared->key], {&key, 1}));
  });
  return BHV_OK;
}
