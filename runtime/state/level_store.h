// The nodes and links that the game has given, in a form that is quick to change. A node's id is its
// `keyed_node`, also if the source names it.
#pragma once

#include "runtime/program/level_nodes.h"
#include "runtime/state/networks.h"
#include "runtime/support/ordered_map.h"

namespace bhv::runtime {

class LevelStore {
 public:
  struct Node {
    Position position;
    uint32_t named;  // the value of the declared node that it is, or 0
    uint64_t tags;
    uint64_t added;  // a link that is older than one of its ends belongs to an earlier node with that key
  };

  explicit LevelStore(const vm::Allocator& allocator) : allocator_(allocator) {}

  // Gives false if memory ran out. After it, so many nodes and links can be set.
  bool reserve(uint32_t declared_nodes, uint64_t nodes, uint64_t links);

  // Adds or replaces the node, and takes its name from any other node.
  void set_node(uint32_t id, const Position& position, uint64_t tags, uint32_t named);
  void remove_node(uint32_t id);
  void set_link(uint32_t from, uint32_t to, bool is_closed);
  void remove_link(uint32_t from, uint32_t to) { links_.remove(key_of(from, to)); }
  void clear(uint32_t level);
  void forget_dead_links();

  bool has_node(uint32_t id) const { return nodes_.contains(id); }
  Node node(uint32_t id) const { return vm::read<Node>(nodes_.find(id)); }
  // 0 if no node has that name.
  uint32_t id_of_named(uint64_t named) const {
    return named < named_ids_.size() ? named_ids_[size_t(named)] : 0;
  }
  uint32_t node_count() const { return nodes_.size(); }
  // With those of removed nodes, until they are forgotten.
  uint32_t link_count() const { return links_.size(); }
  uint64_t tag_count() const { return tag_count_; }

  template <class Visit>
  void for_each_node(Visit visit) const {
    nodes_.for_each_key([&](uint64_t id) { visit(uint32_t(id)); });
  }
  // Calls `visit(from, to, is_closed)`.
  template <class Visit>
  void for_each_link(Visit visit) const {
    links_.for_each([&](uint64_t key, vm::Value value) {
      visit(uint32_t(key >> 32), uint32_t(key), (value[0] & 1) != 0);
    });
  }

 private:
  static uint64_t key_of(uint32_t from, uint32_t to) { return uint64_t{from} << 32 | to; }
  void write(uint32_t id, const Node& node) { vm::write(nodes_.insert(allocator_, id), node); }

  const vm::Allocator& allocator_;
  OrderedMap nodes_{sizeof(Node) / sizeof(uint64_t)};
  OrderedMap links_;  // when it was added, times 2, plus 1 if it is closed
  vm::Vector<uint32_t> named_ids_;
  uint64_t tag_count_ = 0;  // of all nodes together
  uint64_t clock_ = 0;
  bool has_dead_links_ = false;
};

}  // namespace bhv::runtime
