// A graph of networks, with the nodes that the game has moved and the links that it has closed.
#pragma once

#include <array>
#include <cmath>

#include "runtime/state/node_graph.h"
#include "vm/abi/values.h"

namespace bhv::runtime {

using Position = std::array<float, 3>;

inline std::array<uint64_t, 3> words_of(const Position& position) {
  return {vm::to_word(position[0]), vm::to_word(position[1]), vm::to_word(position[2])};
}
inline Position position_in(std::span<const uint64_t> words) {
  return {vm::as_float(words[0]), vm::as_float(words[1]), vm::as_float(words[2])};
}

// Rounded as the language's `distance` is.
inline float distance(const Position& a, const Position& b) {
  const float x = a[0] - b[0];
  const float y = a[1] - b[1];
  const float z = a[2] - b[2];
  return std::sqrt(x * x + y * y + z * z);
}

// Counts the changes that outdate what a thread has cached about the networks.
struct NetworksVersion {
  uint32_t graph = 0;
  uint32_t positions = 0;
  uint32_t links = 0;

  bool operator==(const NetworksVersion&) const = default;
};

// Nodes are given by their values, and must exist.
class Networks {
 public:
  Networks(const NodeGraph& graph, const vm::Allocator& allocator) : graph_(graph), allocator_(allocator) {}

  const NodeGraph& graph() const { return graph_; }
  const Position& position(uint32_t node) const {
    return is_changed() ? positions_[node - 1] : graph_.node(node)->node->position;
  }
  bool is_closed(uint32_t link) const { return is_changed() && is_closed_[link] != 0; }
  bool is_changed() const { return !positions_.empty(); }

  // The number of the link, or UINT32_MAX if there is none.
  uint32_t link_between(uint32_t from, uint32_t to) const;

  // Must be called before the next two functions, and returns false if memory ran out. Those two return
  // whether they changed anything.
  bool allow_changes();
  bool move(uint32_t node, const Position& position);
  bool set_closed(uint32_t link, bool is_closed);

  // For a graph that changes. After `reserve` for its size, `reset` needs no memory, and allows changes.
  bool reserve(uint64_t nodes, uint64_t links) {
    return positions_.reserve(allocator_, nodes) && is_closed_.reserve(allocator_, links);
  }
  void reset(const NodeGraph& graph);

  bool is_same_as(const Networks& other) const;
  bool assign(const Networks& other) {
    return positions_.assign(allocator_, other.positions_) && is_closed_.assign(allocator_, other.is_closed_);
  }

 private:
  NodeGraph graph_;
  const vm::Allocator& allocator_;
  vm::Vector<Position> positions_;
  vm::Vector<uint8_t> is_closed_;
};

}  // namespace bhv::runtime
