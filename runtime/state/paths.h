// One thread's cache of shortest paths. An answer never depends on what is cached.
//
// A path tree answers for many agents with one goal, or for one agent that compares many goals. But it is as
// large as its network, so only a fixed number of trees is kept. When agents have more goals than that, the
// cache also keeps the hops of each path that was asked for. An agent that walks along its path then finds
// its answers there, long after the tree is gone.
#pragma once

#include "runtime/state/path_search.h"
#include "runtime/support/ordered_map.h"

namespace bhv::runtime {

class Paths {
 public:
  // The nodes are not trusted.
  struct Query {
    uint64_t from;
    uint64_t to;
    bool needs_hop;  // if not, the answer's `next_hop` only tells whether there is a path
  };

  // `memory_limit` is the world's. The cache keeps hops only in a small part of it.
  Paths(const vm::Allocator& allocator, size_t memory_limit)
      : allocator_(allocator), memory_limit_(memory_limit) {}

  // `agents` is about how many the world has. Returns false if memory ran out.
  bool route(const Networks& networks, NetworksVersion version, uint32_t agents, const Query& query,
             Route& route);

  // For the query that `route` has just answered: whether a search from its start gives that answer too.
  bool is_found_from_start(const Networks& networks, const Query& query, const Route& route) {
    return route.next_hop == 0 || search_.agrees(networks, uint32_t(query.from), route, query.needs_hop);
  }

 private:
  bool prepare(const NodeGraph& graph);
  void forget(NetworksVersion version);

  // An index in `trees_` + 1, or 0.
  uint32_t& tree_number(uint64_t root, Direction direction) {
    return tree_numbers_[size_t(root - 1) * 2 + size_t(direction)];
  }
  bool add_tree(const NodeGraph& graph, uint32_t root, Direction direction);
  const PathTree& tree_that_knows(const Networks& networks, uint64_t root, Direction direction,
                                  uint32_t index);
  bool answer_from_start(const Networks& networks, const Query& query, Route& route);

  uint32_t most_hops(uint32_t agents) const;
  bool recall_hop(uint32_t from, uint32_t to, uint32_t agents, Route& route);
  bool keep_hop(uint32_t from, uint32_t to, uint32_t agents, Route route);
  void keep_path(const PathTree& tree, uint32_t first, uint32_t from, uint32_t agents);

  const vm::Allocator& allocator_;
  const size_t memory_limit_;
  NetworksVersion version_;
  PathSearch search_;

  vm::Vector<PathTree> trees_;
  vm::Vector<uint32_t> tree_numbers_;
  uint32_t most_trees_ = 0;   // 0 until the cache is prepared for the program
  uint32_t next_tree_ = 0;    // the oldest tree is replaced first
  bool lacks_trees_ = false;  // a tree has been replaced
  uint64_t last_searched_start_ = 0;

  // From a start and a goal to their route. When the newer map is full, it replaces the older one.
  OrderedMap newer_hops_;
  OrderedMap older_hops_;
};

}  // namespace bhv::runtime
