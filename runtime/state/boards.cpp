#include "runtime/state/boards.h"

namespace bhv::runtime {

bool Boards::lay_out(const vm::Board& type) {
  TypeLayout board{fields_.size()};
  for (const vm::BoardField& field : type.fields) {
    const uint32_t width = module_.is_map(field) ? 0 : module_.word_count_of(field.type);
    if (!fields_.push(allocator_, {width == 0 ? board.maps++ : board.words, width})) return false;
    board.words += width;
  }
  return types_.push(allocator_, board);
}

bool Boards::prepare() {
  if (!table_.declared.resize(allocator_, module_.boards.size())) return false;
  for (uint32_t type = 0; type < module_.boards.size(); ++type) {
    if (!lay_out(module_.boards[type]) || !initialize(table_.declared[type], type)) return false;
  }
  return true;
}

bool Boards::find_room(Board& board) {
  TypeLayout& layout = types_[board.type_];
  if (layout.first_free != 0) {
    board.first_word_ = layout.first_free;
    layout.first_free = uint32_t(header_of(board) >> 32);
    return true;
  }
  const uint32_t header = words_.size();
  const uint32_t first_map = maps_.size();
  if (!maps_.reserve(allocator_, uint64_t{first_map} + layout.maps) ||
      !words_.resize(allocator_, uint64_t{header} + 1 + layout.words) ||
      !maps_.resize(allocator_, first_map + layout.maps))
    return false;
  board.first_word_ = header + 1;
  header_of(board) = first_map;
  return true;
}

void Boards::free_room(Board& board) {
  if (board.first_word_ == 0) return;
  TypeLayout& layout = types_[board.type_];
  const auto first_map = uint32_t(header_of(board));
  for (uint32_t index = 0; index < layout.maps; ++index) maps_[first_map + index] = {};
  header_of(board) = uint64_t{std::exchange(layout.first_free, board.first_word_)} << 32 | first_map;
  board = {};
}

bool Boards::initialize(Board& board, uint32_t type) {
  const vm::Table<vm::BoardField> fields = module_.boards[type].fields;
  free_room(board);
  board.type_ = type;
  if (!find_room(board)) return false;
  board.first_field_ = types_[type].first_field;
  board.field_count_ = uint32_t(fields.size());
  for (uint32_t index = 0; index < fields.size(); ++index) {
    if (OrderedMap* entries = map(board, index)) {
      *entries = OrderedMap(module_.word_count_of(fields[index].type));
    } else {
      const std::span<uint64_t> words = value(board, index);
      std::fill(std::copy(fields[index].initial.begin(), fields[index].initial.end(), words.begin()),
                words.end(), 0);
    }
  }
  return true;
}

uint64_t Boards::create(uint32_t type) {
  Board board;
  const uint64_t handle = initialize(board, type) ? table_.add(allocator_, board) : 0;
  if (handle == 0) free_room(board);
  return handle;
}

void Boards::destroy(uint64_t board) {
  Board* found = find(board);
  if (found == nullptr || is_declared_handle(board)) return;
  free_room(*found);
  table_.remove(board);
}

}  // namespace bhv::runtime
