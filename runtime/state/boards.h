// Boards and their fields. A board keeps the words of its plain fields side by side, and its maps apart.
#pragma once

#include "runtime/support/handle_table.h"
#include "runtime/support/ordered_map.h"
#include "vm/bytecode/module.h"

namespace bhv::runtime {

class Boards {
 public:
  class Board {
   public:
    uint32_t type() const { return type_; }
    uint32_t field_count() const { return field_count_; }

    bool assign(const vm::Allocator& allocator, const Board& other);

   private:
    friend class Boards;

    // Most boards are small, and keeping their words in here saves each read a cache miss.
    static constexpr uint32_t kNearWords = 4;

    uint32_t type_ = 0;
    uint32_t first_field_ = 0;  // in Boards::fields_
    uint32_t field_count_ = 0;
    std::array<uint64_t, kNearWords> near_words_{};
    vm::Vector<uint64_t> far_words_;
    vm::Vector<OrderedMap> maps_;
  };

  Boards(const vm::Module& module, const vm::Allocator& allocator) : module_(module), allocator_(allocator) {}

  // Makes the declared boards. Here and below, false or 0 means that memory ran out.
  bool prepare();
  bool initialize(Board& board, uint32_t type) const;
  uint64_t create(uint32_t type) {
    Board board;
    return initialize(board, type) ? table_.add(allocator_, std::move(board)) : 0;
  }
  void destroy(uint64_t board) { table_.remove(board); }

  // Null for `none` and for a destroyed board.
  Board* find(uint64_t board) { return table_.find(board); }

  // The words of a field. They are empty if the field is a map.
  std::span<uint64_t> value(Board& board, uint32_t field) const {
    const FieldLayout& layout = layout_of(board, field);
    return {(layout.is_near ? board.near_words_.data() : board.far_words_.data()) + layout.first_word,
            layout.width};
  }
  // Null unless the field is a map.
  OrderedMap* map(Board& board, uint32_t field) const {
    const FieldLayout& layout = layout_of(board, field);
    return layout.width == 0 ? &board.maps_[layout.map] : nullptr;
  }

  HandleTable<Board>& table() { return table_; }
  bool assign(const Boards& other) { return table_.assign(allocator_, other.table_); }

 private:
  struct FieldLayout {
    uint32_t first_word = 0;
    uint32_t width = 0;  // 0 for a map
    uint32_t map = 0;
    bool is_near = true;
  };

  struct BoardLayout {
    uint32_t first_field = 0;
    uint32_t far_words = 0;
    uint32_t maps = 0;
  };

  const FieldLayout& layout_of(const Board& board, uint32_t field) const {
    BHV_ASSERT(field < board.field_count_);
    return fields_[board.first_field_ + field];
  }
  bool lay_out(const vm::Board& type);

  const vm::Module& module_;
  const vm::Allocator& allocator_;
  vm::Vector<BoardLayout> layouts_;  // by type
  vm::Vector<FieldLayout> fields_;
  HandleTable<Board> table_;
};

}  // namespace bhv::runtime
