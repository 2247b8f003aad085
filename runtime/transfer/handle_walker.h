// Finds the handles in values, agents and boards by their types, and replaces them.
#pragma once

#include "bhv/transfer.h"
#include "runtime/state/state.h"

namespace bhv::runtime::transfer {

inline constexpr uint32_t kHandleKinds = BHV_HANDLE_EXTERN + 1;

// No table of agents, boards or groups is long enough for an index with this bit.
inline constexpr uint64_t kStaleBit = uint64_t{1} << 31;

// A handle that refers to nothing in any world. Different handles stay different, as after a despawn. An
// extern value has no such form, and becomes `none`.
constexpr uint64_t stale_form(bhv_handle_kind kind, uint64_t handle) {
  return kind == BHV_HANDLE_EXTERN ? 0 : handle | kStaleBit;
}

// It writes only the handles that change, so a walker that changes none only reads.
class HandleWalker {
 public:
  // `none` and the declared boards and groups stay as they are.
  uint64_t map(bhv_handle_kind kind, uint64_t handle, vm::Text type = {});
  uint64_t map(const vm::Type& type, uint64_t word);

  // A value as it lies in memory.
  void walk_bytes(const vm::Module& module, uint32_t type, void* bytes);
  // Its fields, its live scopes and its mail, but not its targets or its groups.
  void walk_agent(State& state, AgentRef agent);
  // The messages that mailboxes share, which must be mapped only once. `walk_agent` then leaves them out.
  void walk_payloads(State& state);
  // All but the keys of its maps.
  void walk_board(State& state, const Boards::Board& board);
  // Adds the entries to `to` under their mapped keys. Gives false if memory ran out.
  bool map_keys(const vm::Type& key, const OrderedMap& from, OrderedMap& to, const vm::Allocator& allocator);

 protected:
  ~HandleWalker() = default;

  // `type` is the name of a board's type or of an extern type.
  virtual uint64_t replace(bhv_handle_kind kind, uint64_t handle, vm::Text type) = 0;

 private:
  void walk_words(const vm::Module& module, uint32_t type, const uint64_t* value);
  void walk_mail(const vm::Module& module, const Mailbox& mailbox);
  void walk_message(const vm::Module& module, uint32_t message, vm::Value words);

  bool has_walked_payloads_ = false;
};

// Calls `visit(field, entries)` for each of the board's maps.
template <class Visit>
void for_each_map(State& state, const Boards::Board& board, Visit visit) {
  for (uint32_t index = 0; index < board.field_count(); ++index) {
    if (OrderedMap* entries = state.boards.map(board, index))
      visit(state.module().boards[board.type()].fields[index], *entries);
  }
}

// Calls `visit(handle, item)` for each board or group that was made at run time.
template <class T, class Visit>
void for_each_made(HandleTable<T>& table, Visit visit) {
  for (uint32_t index = 0; index < table.made.size(); ++index) {
    if (table.made[index].is_live) visit(table.handle_at(index), table.made[index].item);
  }
}

template <class Visit>
void for_each_board(State& state, Visit visit) {
  HandleTable<Boards::Board>& table = state.boards.table();
  for (uint32_t index = 0; index < table.declared.size(); ++index)
    visit(uint64_t{index} + 1, table.declared[index]);
  for_each_made(table, visit);
}

}  // namespace bhv::runtime::transfer
