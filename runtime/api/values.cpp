// The C API: the calls that pass values to a running program and back, by a declaration or by its id.
#include "vm/abi/values.h"

#include "runtime/api/arguments.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::null_argument;
using Key = Names::Key;

namespace {

// ---- Variables

const Names::Entry* find_variable(Executor& caller, Key key) {
  return caller.names().match(Space::Field, owner_of(vm::FieldRole::Variable), key, "variable",
                              caller.error());
}

bhv_result get_variable(const bhv_world* world, bhv_agent agent, Key key, bhv_value* value,
                        const char* function) {
  const AgentRef found = api::find_agent(world, agent, key ? value : nullptr, function);
  const Names::Entry* variable = found ? find_variable(caller_of(world), key) : nullptr;
  if (variable == nullptr) return failure(world);
  const vm::Field& field = caller_of(world).module().fields[variable->index];
  const bool is_born = found.life() != vm::Life::Unborn;
  vm::ValueBuffer buffer;
  return api::write_cell(
      caller_of(world), field.type,
      is_born ? caller_of(world).state().field(found, variable->index, buffer) : field.initial, *value);
}

bhv_result set_variable(bhv_world* world, bhv_agent agent, Key key, const bhv_value* value,
                        const char* function) {
  if (world == nullptr || !key || value == nullptr) return null_argument(world, function);
  const Names::Entry* variable = find_variable(caller_of(world), key);
  if (variable == nullptr) return failure(world);
  const vm::Module& module = caller_of(world).module();
  const uint32_t type = module.fields[variable->index].type;
  vm::ValueBuffer buffer;
  const std::span<uint64_t> words = buffer.words_for(module.types[type]);
  if (api::read_cell(caller_of(world), type, *value, words.data()) != BHV_OK) return failure(world);
  return api::request(world, {EffectKind::SetField, agent, variable->index, 0, words});
}

// ---- Messages

bhv_result send(bhv_world* world, EffectKind kind, bhv_agent sender, uint64_t receiver, Key key,
                const bhv_value* fields, const char* function) {
  if (kind == EffectKind::GameSendToGroup && !api::is_group(world, receiver)) return failure(world);
  if (world == nullptr || !key) return null_argument(world, function);
  const Names::Entry* message = api::find_message(caller_of(world), key);
  if (message == nullptr) return failure(world);
  const vm::Table<vm::Parameter> declared = caller_of(world).module().messages[message->index].fields;
  if (fields == nullptr && !declared.empty()) return null_argument(world, function);
  uint64_t words[vm::kMaxValueWords];
  uint64_t* end = api::read_cells(caller_of(world), declared, fields, words);
  if (end == nullptr) return failure(world);
  return caller_of(world).request({kind, receiver, message->index, sender, {words, end}});
}

// ---- Boards

// A board's field, with the key of an entry if it is a map.
struct FieldRef {
  const vm::BoardField* declared = nullptr;
  std::span<uint64_t> value;
  OrderedMap* map = nullptr;
  uint64_t key = 0;
};

// After an error, the result's `declared` is null.
FieldRef find_field(const bhv_world* world, uint64_t board, Key field, bool wants_map, const bhv_value* key,
                    const void* required, const char* function) {
  if (!field || required == nullptr) null_argument(world, function);
  if (!field || required == nullptr || !api::is_board(world, board)) return {};
  Executor& caller = caller_of(world);
  Boards& boards = caller.state().boards;
  const Boards::Board& found = *boards.find(board);
  const Names::Entry* entry =
      caller.names().match(Space::BoardField, found.type(), field, "board field", caller.error());
  if (entry == nullptr) return {};
  const vm::BoardField& declared = caller.module().boards[found.type()].fields[entry->index];
  if (wants_map != caller.module().is_map(declared)) {
    set_error(&caller.error(), BHV_ERROR_TYPE, "`%s` is %s", c_string(entry->declaration),
              wants_map ? "no map, and has no keys" : "a map, and needs a key");
    return {};
  }
  uint64_t word = 0;
  if (key != nullptr && api::read_cell(caller, declared.key, *key, &word) != BHV_OK) return {};
  return {&declared, boards.value(found, entry->index), boards.map(found, entry->index), word};
}

bhv_result get_field(const bhv_world* world, uint64_t board, Key field, const bhv_value* key,
                     bhv_value* value, const char* function) {
  const FieldRef found = find_field(world, board, field, key != nullptr, key, value, function);
  if (found.declared == nullptr) return failure(world);
  vm::Value words = found.value;
  if (found.map != nullptr) {
    const uint64_t* entry = found.map->find(found.key);
    const vm::Type& type = caller_of(world).module().types[found.declared->type];
    words = entry != nullptr ? vm::Value(entry, type.word_count) : type.zero();
  }
  return api::write_cell(caller_of(world), found.declared->type, words, *value);
}

bhv_result set_field(bhv_world* world, uint64_t board, Key field, const bhv_value* key,
                     const bhv_value* value, const char* function) {
  const FieldRef found = find_field(world, board, field, key != nullptr, key, value, function);
  uint64_t words[vm::kMaxValueWords];
  if (found.declared == nullptr || !api::may_change(world) ||
      api::read_cell(caller_of(world), found.declared->type, *value, words) != BHV_OK)
    return failure(world);
  Executor& caller = caller_of(world);
  uint64_t* place =
      found.map != nullptr ? found.map->insert(caller.state().allocator, found.key) : found.value.data();
  if (place == nullptr) return out_of_memory(&caller.error());
  std::copy_n(words, caller.module().word_count_of(found.declared->type), place);
  return BHV_OK;
}

bhv_result remove_entry(bhv_world* world, uint64_t board, Key field, const bhv_value* key,
                        const char* function) {
  const FieldRef found = find_field(world, board, field, true, key, key, function);
  if (found.declared == nullptr || !api::may_change(world)) return failure(world);
  found.map->remove(found.key);
  return BHV_OK;
}

}  // namespace

bhv_result bhv_get_variable(const bhv_world* world, bhv_agent agent, const char* declaration,
                            bhv_value* value) {
  return get_variable(world, agent, {declaration}, value, __func__);
}
bhv_result bhv_get_variable_by_id(const bhv_world* world, bhv_agent agent, bhv_id variable,
                                  bhv_value* value) {
  return get_variable(world, agent, {.id = variable}, value, __func__);
}

bhv_result bhv_set_variable(bhv_world* world, bhv_agent agent, const char* declaration,
                            const bhv_value* value) {
  return set_variable(world, agent, {declaration}, value, __func__);
}
bhv_result bhv_set_variable_by_id(bhv_world* world, bhv_agent agent, bhv_id variable,
                                  const bhv_value* value) {
  return set_variable(world, agent, {.id = variable}, value, __func__);
}

bhv_result bhv_send(bhv_world* world, bhv_agent sender, bhv_agent receiver, const char* signature,
                    const bhv_value* fields) {
  return send(world, EffectKind::GameSend, sender, receiver, {signature}, fields, __func__);
}
bhv_result bhv_send_by_id(bhv_world* world, bhv_agent sender, bhv_agent receiver, bhv_id message,
                          const bhv_value* fields) {
  return send(world, EffectKind::GameSend, sender, receiver, {.id = message}, fields, __func__);
}

bhv_result bhv_send_to_group(bhv_world* world, bhv_agent sender, uint64_t group, const char* signature,
                             const bhv_value* fields) {
  return send(world, EffectKind::GameSendToGroup, sender, group, {signature}, fields, __func__);
}
bhv_result bhv_send_to_group_by_id(bhv_world* world, bhv_agent sender, uint64_t group, bhv_id message,
                                   const bhv_value* fields) {
  return send(world, EffectKind::GameSendToGroup, sender, group, {.id = message}, fields, __func__);
}

bhv_result bhv_board_get(const bhv_world* world, uint64_t board, const char* field, const bhv_value* key,
                         bhv_value* value) {
  return get_field(world, board, {field}, key, value, __func__);
}
bhv_result bhv_board_get_by_id(const bhv_world* world, uint64_t board, bhv_id field, const bhv_value* key,
                               bhv_value* value) {
  return get_field(world, board, {.id = field}, key, value, __func__);
}

bhv_result bhv_board_set(bhv_world* world, uint64_t board, const char* field, const bhv_value* key,
                         const bhv_value* value) {
  return set_field(world, board, {field}, key, value, __func__);
}
bhv_result bhv_board_set_by_id(bhv_world* world, uint64_t board, bhv_id field, const bhv_value* key,
                               const bhv_value* value) {
  return set_field(world, board, {.id = field}, key, value, __func__);
}

bhv_result bhv_board_remove(bhv_world* world, uint64_t board, const char* field, const bhv_value* key) {
  return remove_entry(world, board, {field}, key, __func__);
}
bhv_result bhv_board_remove_by_id(bhv_world* world, uint64_t board, bhv_id field, const bhv_value* key) {
  return remove_entry(world, board, {.id = field}, key, __func__);
}

bhv_result bhv_board_keys(const bhv_world* world, uint64_t board, const char* field, bhv_value* items,
                          uint32_t capacity, uint32_t* count) {
  api::Listing listing(items, capacity, count);
  const FieldRef found = find_field(world, board, {field}, true, nullptr, listing.usable(), __func__);
  if (found.declared == nullptr) return failure(world);
  found.map->for_each_key([&](uint64_t key) {
    listing.add(vm::to_cell(caller_of(world).module().types[found.declared->key], {&key, 1}));
  });
  return BHV_OK;
}
