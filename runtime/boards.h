// Boards and their fields.
#pragma once

#include "runtime/handle_table.h"
#include "runtime/ordered_map.h"

namespace bhv::runtime {

class Boards {
 public:
  // A field has room for either kind of content, so no bytecode can confuse the two.
  struct Field {
    vm::Words value;
    OrderedMap map;
  };

  struct Board {
    uint32_t type = 0;
    vm::Vector<Field> fields;
  };

  Boards(const vm::Module& module, const vm::Allocator& allocator) : module_(module), allocator_(allocator) {}

  // Makes the declared boards. Here and in `create`, false or 0 means that memory ran out.
  bool prepare() {
    for (uint32_t type = 0; type < module_.boards.size(); ++type) {
      if (create(type) == 0) return false;
    }
    return true;
  }

  uint64_t create(uint32_t type) {
    Board board{type, {}};
    if (!board.fields.reserve(allocator_, module_.boards[type].fields.size())) return 0;
    for (const vm::BoardField& field : module_.boards[type].fields)
      board.fields.push_reserved({field.initial, {}});
    return table_.add(allocator_, std::move(board));
  }

  void destroy(uint64_t board) {
    if (board > module_.boards.size()) table_.remove(board);
  }

  // Both give null for `none` and for a destroyed board.
  const Board* find(uint64_t board) { return table_.find(board); }

  Field* field(uint64_t handle, uint64_t index) {
    Board* board = table_.find(handle);
    return board != nullptr && index < board->fields.size() ? &board->fields[size_t(index)] : nullptr;
  }

 private:
  const vm::Module& module_;
  const vm::Allocator& allocator_;
  HandleTable<Board> table_;
};

}  // namespace bhv::runtime
