#include "runtime/state/level_store.h"

#include "vm/support/arithmetic.h"

namespace bhv::runtime {

bool LevelStore::reserve(uint32_t declared_nodes, uint64_t nodes, uint64_t links) {
  return named_ids_.resize(allocator_, uint64_t{declared_nodes} + 1) && nodes_.reserve(allocator_, nodes) &&
         links_.reserve(allocator_, links);
}

void LevelStore::set_node(uint32_t id, const Position& position, uint64_t tags, uint32_t named) {
  if (const uint32_t holder = id_of_named(named); holder != 0) {
    Node other = node(holder);
    other.named = 0;
    write(holder, other);
  }
  const Node old = has_node(id) ? node(id) : Node{.added = ++clock_};
  tag_count_ += uint64_t{vm::count_bits(tags)} - vm::count_bits(old.tags);
  named_ids_[old.named] = 0;
  if (named != 0) named_ids_[named] = id;
  write(id, {position, named, tags, old.added});
}

void LevelStore::remove_node(uint32_t id) {
  if (!has_node(id)) return;
  set_node(id, {}, 0, 0);
  nodes_.remove(id);
  has_dead_links_ = true;
}

void LevelStore::set_link(uint32_t from, uint32_t to, bool is_closed) {
  BHV_ASSERT(has_node(from) && has_node(to));
  *links_.insert(allocator_, key_of(from, to)) = clock_ * 2 + (is_closed ? 1 : 0);
}

// Removing a key moves no other.
void LevelStore::clear(uint32_t level) {
  for_each_node([&](uint32_t id) {
    if (level_in(id) == level) remove_node(id);
  });
  forget_dead_links();
}

void LevelStore::forget_dead_links() {
  if (!std::exchange(has_dead_links_, false)) return;
  links_.for_each([&](uint64_t key, vm::Value value) {
    for (const uint32_t end : {uint32_t(key >> 32), uint32_t(key)}) {
      if (!has_node(end) || node(end).added > value[0] / 2) links_.remove(key);
    }
  });
}

}  // namespace bhv::runtime
