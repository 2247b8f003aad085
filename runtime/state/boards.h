// Boards and their fields.
#pragma once

#include "runtime/support/handle_table.h"
#include "runtime/support/ordered_map.h"

namespace bhv::runtime {

class Boards {
 public:
  // A field has room for both a value and a map, so no bytecode can confuse the two.
  class Board {
   public:
    uint32_t type() const { return type_; }
    uint32_t field_count() const { return fields_.size(); }
    uint64_t& word(size_t field, size_t index) {
      return index == 0 && field < first_words_.size() ? first_words_[field] : fields_[field].value[index];
    }
    vm::Words value(size_t field) { return {word(field, 0), word(field, 1), word(field, 2)}; }
    void set(size_t field, const vm::Words& value) { word(field, 0) = (fields_[field].value = value)[0]; }
    OrderedMap& map(size_t field) { return fields_[field].map; }

    bool assign(const vm::Allocator& allocator, const Board& other) {
      type_ = other.type_;
      first_words_ = other.first_words_;
      return fields_.assign(allocator, other.fields_);
    }

   private:
    friend class Boards;

    struct Field {
      vm::Words value{};
      OrderedMap map;

      bool assign(const vm::Allocator& allocator, const Field& other) {
        value = other.value;
        return map.assign(allocator, other.map);
      }
    };

    vm::Vector<Field> fields_;
    std::array<uint64_t, 4> first_words_{};  // of the first fields, which saves most reads a cache miss
    uint32_t type_ = 0;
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
    const vm::Table<vm::BoardField> fields = module_.boards[type].fields;
    board = {};
    board.type_ = type;
    if (!board.fields_.resize(allocator_, fields.size())) return false;
    for (size_t index = 0; index < fields.size(); ++index) board.set(index, fields[index].initial);
    return true;
  }

  uint64_t create(uint32_t type) {
    Board board;
    return initialize(board, type) ? table_.add(allocator_, std::move(board)) : 0;
  }

  void destroy(uint64_t board) { table_.remove(board); }

  // Null for `none` and for a destroyed board.
  Board* find(uint64_t board) { return table_.find(board); }

  HandleTable<Board>& table() { return table_; }
  bool assign(const Boards& other) { return table_.assign(allocator_, other.table_); }

 private:
  const vm::Module& module_;
  const vm::Allocator& allocator_;
  HandleTable<Board> table_;
};

}  // namespace bhv::runtime
