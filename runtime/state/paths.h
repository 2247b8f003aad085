// Shortest paths on networks.
#pragma once

#include "runtime/state/networks.h"

namespace bhv::runtime {

// One search from a destination answers for every start. The answers are kept up to a fixed amount of
// memory, so a large network never costs the square of its size, and that memory is used again.
class Paths {
 public:
  struct Route {
    uint32_t next_hop = 0;
    float length = INFINITY;
  };

  // What the cached answers depend on. When either count changes, they are forgotten.
  struct Version {
    uint32_t program = 0;
    uint32_t networks = 0;

    bool operator==(const Version&) const = default;
  };

  explicit Paths(const vm::Allocator& allocator) : allocator_(allocator) {}

  // Gives false if memory ran out.
  bool route(const Networks& networks, Version version, uint64_t from, uint64_t to, Route& route);

 private:
  struct Tree {
    uint32_t goal = 0;
    vm::Vector<Route> routes;
  };

  struct Incoming {
    uint32_t from;  // an index in the network
    uint32_t link;
  };

  bool prepare(const vm::Program& program);
  void forget(Version version);
  Tree* spare_tree();
  void search(const Networks& networks, const vm::Program::NodeEntry& goal, vm::Vector<Route>& routes);

  const vm::Allocator& allocator_;
  vm::Vector<Tree> trees_;
  vm::Vector<uint32_t> tree_to_;  // by node: an index + 1, or 0
  uint32_t most_trees_ = 0;       // 0 until it is prepared for the program
  uint32_t next_tree_ = 0;
  Version version_;

  vm::Vector<uint32_t> first_incoming_;  // by node
  vm::Vector<Incoming> incoming_;
  vm::Vector<double> lengths_;
  vm::Vector<std::pair<double, uint32_t>> heap_;
};

}  // namespace bhv::runtime
