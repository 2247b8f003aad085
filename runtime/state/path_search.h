// Dijkstra's algorithm on one network, in either direction.
//
// The search toward a goal defines what `next_hop` and `path_length` answer. Lengths add up in binary64, from
// the goal backwards. A hop leads only to a node that was settled earlier, so links of length zero cannot
// form a circle. Among the hops that remain, the earliest node wins.
//
// The search from a start answers for many goals at once, but adds the same lengths in the opposite order.
// `agrees` says for which of its routes that provably makes no difference.
#pragma once

#include "runtime/state/networks.h"

namespace bhv::runtime {

struct Route {
  uint32_t next_hop = 0;  // 0 if there is no path
  float length = INFINITY;
};

enum class Direction : uint8_t { ToGoal, FromStart };

// The routes between one node, the root, and the nodes that are nearest to it along links.
struct PathTree {
  uint32_t root = 0;  // 0 while the tree is unused
  uint32_t settled = 0;
  Direction direction = Direction::ToGoal;
  bool is_complete = false;
  vm::Vector<Route> routes;  // by the other node's index in the network

  bool knows(uint32_t index) const { return routes[index].next_hop != 0 || is_complete; }
};

class PathSearch {
 public:
  // Must come first. Returns false if memory ran out.
  bool prepare(const NodeGraph& graph, const vm::Allocator& allocator);
  // A node has moved.
  void forget_lengths() { std::fill(exact_below_.begin(), exact_below_.end(), 0.0F); }

  // Searches until the tree knows the node with this index, and at least twice as many nodes as before. So
  // all the searches for one tree together cost about as much as its last one.
  void extend(const Networks& networks, PathTree& tree, uint32_t index);

  // Whether the searches in both directions find this route, which one of them has found for `start`.
  bool agrees(const Networks& networks, uint32_t start, const Route& route, bool needs_hop);

 private:
  struct Incoming {
    uint32_t from;  // an index in the network
    uint32_t link;
  };

  // A way to reach a node. Of two equally long ways, the one with the lower `order` is taken first.
  struct Candidate {
    double length;
    uint64_t order;

    bool operator>(const Candidate& other) const {
      return length > other.length || (length == other.length && order > other.order);
    }
  };

  void measure_links(const Networks& networks, uint32_t network);

  vm::Vector<uint32_t> first_incoming_;  // by node
  vm::Vector<Incoming> incoming_;
  vm::Vector<Candidate> heap_;
  // By network: a sum of its links that is below this has no rounding error. 0 until it is measured.
  vm::Vector<float> exact_below_;
  vm::Vector<bool> has_zero_link_;  // by node; measured together with its network
};

}  // namespace bhv::runtime
