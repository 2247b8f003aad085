// One thread's answers about nodes: paths and the nearest node, on declared networks and on levels alike.
// Nodes are given by their values, and are not trusted.
#pragma once

#include "runtime/state/node_tree.h"
#include "runtime/state/paths.h"
#include "runtime/state/state.h"

namespace bhv::runtime {

// The earliest among equals.
class NearestNode {
 public:
  NearestNode(const State& state, const Position& position) : state_(state), position_(position) {}

  void consider(uint64_t node);
  // 0 if none of them was a node.
  uint32_t node() const { return best_; }

 private:
  const State& state_;
  Position position_;
  uint32_t best_ = 0;
  float shortest_ = 0;
};

class Navigator {
 public:
  // `version` counts the changes to the declared networks.
  Navigator(const vm::Allocator& allocator, size_t memory_limit, const NetworksVersion& version)
      : version_(version), caches_{{allocator, memory_limit}, {allocator, memory_limit}} {}

  struct Answer {
    Route route;
    uint32_t network_size = 0;  // 0 if there was no search
  };
  // Returns false if memory ran out.
  bool route(State& state, const Paths::Query& query, uint32_t worker, Answer& answer);
  // For the query that `route` has just answered with a search. See Paths::is_found_from_start.
  bool is_found_from_start(State& state, const Paths::Query& query, const Route& route);

  // The earliest among equals; 0 if there is none.
  uint32_t nearest(State& state, uint64_t list, const Position& position);

  // The nearest node of the network for which `accepts(context, node)` is true. Returns false if memory ran
  // out.
  bool nearest_accepted(State& state, uint32_t network, const Position& position,
                        bool (*accepts)(void*, uint32_t), void* context, uint32_t& node);

 private:
  struct Caches {
    Caches(const vm::Allocator& memory, size_t memory_limit)
        : allocator(memory), paths(memory, memory_limit), trees(memory) {}

    const vm::Allocator& allocator;
    Paths paths;
    NodeTrees trees;
  };

  // The declared networks or the levels, with the conversions between values and numbers in their graph.
  struct Side {
    Levels* levels;  // null for the declared networks
    const Networks& networks;
    NetworksVersion version;
    Caches& caches;

    uint64_t number_of(uint64_t node) const { return levels != nullptr ? levels->number_of(node) : node; }
    uint32_t value_of(uint32_t number) const { return levels != nullptr ? levels->value_of(number) : number; }
  };

  Side side(State& state, bool is_level);

  const NetworksVersion& version_;
  Caches caches_[2];
};

}  // namespace bhv::runtime
