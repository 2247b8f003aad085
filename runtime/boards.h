// Boards and their fields.
#pragma once

#include "runtime/handle_table.h"
#include "runtime/ordered_map.h"

namespace bhv::runtime {

class Boards {
 public:
  // A field has room for either kind of content, so no bytecode can confuse the two.
  struct Field {
    vm::Words value{};
    OrderedMap map;

    bool assign(const vm::Allocator& allocator, const Field& other) {
      value = other.value;
      return map.assign(allocator, other.map);
    }
  };

  struct Board {
    uint32_t type = 0;
    vm::Vector<Field> fields;

    bool assign(const vm::Allocator& allocator, const Board& other) {
      type = other.type;
      return fields.assign(allocator, other.fields);
    }
  };

  Boards(const vm::Module& module, const vm::Allocator& allocator) : module_(module), allocator_(allocator) {}

  // Makes the declared boards. Here and below, false or 0 means that memory ran out.
  bool prepare() {
    if (!table_.declared.resize(allocator_, module_.boards.size())) return false;
    for (uint32_t type = 0; type < module_.boards.size(); ++type) {
      if (!initialize(table_.declared[type], type)) return false;
    }
    return true;
  }

  bool initialize(Board& board, uint32_t type) const {
    board = {type, {}};
    if (!board.fields.reserve(allocator_, module_.boards[type].fields.size())) return false;
    for (const vm::BoardField& field : module_.boards[type].fields)
      board.fields.push_reserved({field.initial, {}});
    return true;
  }

  uint64_t create(uint32_t type) {
    Board board;
    return initialize(board, type) ? table_.add(allocator_, std::move(board)) : 0;
  }

  void destroy(uint64_t board) { table_.remove(board); }

  // Both give null for `none` and for a destroyed board.
  Board* find(uint64_t board) { return table_.find(board); }

  Field* field(uint64_t handle, uint64_t index) {
    Board* board = table_.find(handle);
    return board != nullptr && index < board->fields.size() ? &board->fields[size_t(index)] : nullptr;
  }

  HandleTable<Board>& table() { return table_; }
  bool assign(const Boards& other) { return table_.assign(allocator_, other.table_); }

 private:
  const vm::Module& module_;
  const vm::Allocator& allocator_;
  HandleTable<Board> table_;
};

}  // namespace bhv::runtime
