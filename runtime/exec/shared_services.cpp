// The services for what agents share: groups and boards, and the copies that `for` loops run over.
#include "runtime/exec/service_call.h"

namespace bhv::runtime::services {

// ---- Groups

static bool give_handle(ServiceCall r, uint64_t handle) { return r.allocated(handle != 0) && r.give(handle); }

SERVICE(NewGroup) {
  return r.state.groups.table().is_full() ? r.raise(Fault::TooMany) : give_handle(r, r.state.groups.create());
}
SERVICE(IsGroupAlive) { return r.give(r.state.groups.members(r[0]) != nullptr); }

SERVICE(DestroyGroup) {
  r.state.groups.destroy(r[0]);
  return true;
}

SERVICE(Join) {
  return !r.state.agents.find(r.self()).is_alive() || r.allocated(r.state.groups.join(r[0], r.self()));
}

SERVICE(Leave) {
  if (r.self() != 0) r.state.groups.leave(r[0], r.self());
  return true;
}

SERVICE(GroupSize) {
  const Members* members = r.state.groups.members(r[0]);
  return r.give(members != nullptr ? members->size() : 0);
}

SERVICE(IsMember) { return r.give(r.state.groups.contains(r[0], r[1])); }

SERVICE(FirstMember) {
  const Members* members = r.state.groups.members(r[0]);
  return r.give(members != nullptr ? members->first() : 0);
}

// ---- Boards

// The first two arguments are a board and one of its fields.
template <class Use>
static bool with_board(ServiceCall r, Use use) {
  Boards::Board* board = r.state.boards.find(r[0]);
  return board != nullptr && r[1] < board->field_count() ? use(*board, uint32_t(r[1]))
                                                         : r.raise(Fault::NoBoard);
}

// The third argument is a word of the field.
template <class Use>
static bool with_word(ServiceCall r, Use use) {
  return with_board(r, [&](Boards::Board& board, uint32_t field) {
    const std::span<uint64_t> value = r.state.boards.value(board, field);
    return r[2] < value.size() ? use(value[size_t(r[2])]) : r.raise(Fault::NoBoard);
  });
}

template <class Use>
static bool with_map(ServiceCall r, Use use) {
  return with_board(r, [&](Boards::Board& board, uint32_t field) {
    OrderedMap* map = r.state.boards.map(board, field);
    return map != nullptr ? use(*map) : r.raise(Fault::NoBoard);
  });
}

SERVICE(NewBoard) {
  if (r[0] >= r.state.module().boards.size()) return r.raise(Fault::NoBoard);
  if (r.state.boards.table().is_full()) return r.raise(Fault::TooMany);
  return give_handle(r, r.state.boards.create(uint32_t(r[0])));
}

SERVICE(DestroyBoard) {
  r.state.boards.destroy(r[0]);
  return true;
}

SERVICE(IsBoardAlive) { return r.give(r.state.boards.find(r[0]) != nullptr); }

SERVICE(GetField) {
  return with_word(r, [&](uint64_t word) { return r.give(word); });
}

SERVICE(SetField) {
  return with_word(r, [&](uint64_t& word) {
    word = r[3];
    return true;
  });
}

SERVICE(GetEntry) {
  return with_map(r, [&](OrderedMap& map) {
    const uint64_t* value = map.find(r[2]);
    return r.give(value != nullptr && r[3] < map.width() ? value[r[3]] : 0);
  });
}

SERVICE(SetEntry) {
  return with_map(r, [&](OrderedMap& map) {
    uint64_t* value = map.insert(r.state.allocator, r[2]);
    if (value != nullptr && r[3] < map.width()) value[r[3]] = r[4];
    return r.allocated(value != nullptr);
  });
}

SERVICE(ReadField) {
  return with_board(r, [&](Boards::Board& board, uint32_t field) {
    return r.read_from(r.state.boards.value(board, field));
  });
}

SERVICE(WriteField) {
  return with_board(r, [&](Boards::Board& board, uint32_t field) {
    return r.write_to(r.state.boards.value(board, field));
  });
}

SERVICE(ReadEntry) {
  return with_map(r, [&](OrderedMap& map) {
    const uint64_t* value = map.find(r[2]);
    // All types share one row of zeros, which is long enough for the largest.
    return r.read_from({value != nullptr ? value : r.state.module().types[0].zeros, map.width()});
  });
}

SERVICE(WriteEntry) {
  return with_map(r, [&](OrderedMap& map) {
    uint64_t* value = map.insert(r.state.allocator, r[2]);
    return r.allocated(value != nullptr) && r.write_to({value, map.width()});
  });
}

SERVICE(RemoveEntry) {
  return with_map(r, [&](OrderedMap& map) {
    map.remove(r[2]);
    return true;
  });
}

SERVICE(HasEntry) {
  return with_map(r, [&](OrderedMap& map) { return r.give(map.contains(r[2])); });
}

SERVICE(MapSize) {
  return with_map(r, [&](OrderedMap& map) { return r.give(map.size()); });
}

// ---- Copies for loops

// `fill(push)` pushes so many words.
template <class Fill>
static bool copy_words(ServiceCall r, uint32_t count, Fill fill) {
  vm::Vector<uint64_t>& copies = r.activation.copies;
  const uint32_t begin = copies.size();
  if (!r.count_items(count) || !r.allocated(copies.reserve(r.executor.allocator(), uint64_t{begin} + count)))
    return false;
  fill([&](uint64_t word) { copies.push_reserved(word); });
  return r.give(begin, copies.size());
}

SERVICE(CopyMembers) {
  const Members* members = r.state.groups.members(r[0]);
  return copy_words(r, members != nullptr ? members->size() : 0, [&](auto push) {
    if (members != nullptr) members->for_each(push);
  });
}

SERVICE(CopyKeys) {
  return with_map(r, [&](OrderedMap& map) {
    return copy_words(r, map.size(), [&](auto push) { map.for_each_key(push); });
  });
}

SERVICE(CopyTargets) {
  vm::Vector<uint64_t>& copies = r.activation.copies;
  const uint32_t begin = copies.size();
  if (Targets* targets = r.own(r.state.targets)) {
    for (const Targets::Target& target : targets->living(r.state.agents)) {
      if (!r.allocated(copies.push(r.executor.allocator(), target.entity))) return false;
    }
  }
  return r.give(begin, copies.size());
}

SERVICE(CopiedItem) {
  const vm::Vector<uint64_t>& copies = r.activation.copies;
  return r[0] < copies.size() ? r.give(copies[size_t(r[0])]) : r.raise(Fault::OutOfRange);
}

SERVICE(DropCopies) {
  r.activation.copies.truncate(uint32_t(r[0]));
  return true;
}

}  // namespace bhv::runtime::services
