#include "runtime/state/boards.h"

namespace bhv::runtime {

bool Boards::Board::assign(const vm::Allocator& allocator, const Board& other) {
  type_ = other.type_;
  first_field_ = other.first_field_;
  field_count_ = other.field_count_;
  near_words_ = other.near_words_;
  return far_words_.assign(allocator, other.far_words_) && maps_.assign(allocator, other.maps_);
}

bool Boards::lay_out(const vm::Board& type) {
  BoardLayout board{fields_.size()};
  uint32_t near_words = 0;
  for (const vm::BoardField& field : type.fields) {
    FieldLayout layout;
    if (module_.is_map(field)) {
      layout.map = board.maps++;
    } else {
      layout.width = module_.word_count_of(field.type);
      layout.is_near = near_words + layout.width <= Board::kNearWords;
      uint32_t& used = layout.is_near ? near_words : board.far_words;
      layout.first_word = std::exchange(used, used + layout.width);
    }
    if (!fields_.push(allocator_, layout)) return false;
  }
  return layouts_.push(allocator_, board);
}

bool Boards::prepare() {
  if (!table_.declared.resize(allocator_, module_.boards.size())) return false;
  for (uint32_t type = 0; type < module_.boards.size(); ++type) {
    if (!lay_out(module_.boards[type]) || !initialize(table_.declared[type], type)) return false;
  }
  return true;
}

bool Boards::initialize(Board& board, uint32_t type) const {
  const vm::Table<vm::BoardField> fields = module_.boards[type].fields;
  const BoardLayout& layout = layouts_[type];
  board = {};
  if (!board.far_words_.resize(allocator_, layout.far_words) || !board.maps_.resize(allocator_, layout.maps))
    return false;
  board.type_ = type;
  board.first_field_ = layout.first_field;
  board.field_count_ = uint32_t(fields.size());
  for (uint32_t index = 0; index < fields.size(); ++index) {
    if (OrderedMap* entries = map(board, index)) {
      *entries = OrderedMap(module_.word_count_of(fields[index].type));
    } else {
      std::copy(fields[index].initial.begin(), fields[index].initial.end(), value(board, index).begin());
    }
  }
  return true;
}

}  // namespace bhv::runtime
