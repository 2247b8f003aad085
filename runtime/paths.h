// Distances and shortest paths on networks.
#pragma once

#include <array>
#include <cmath>

#include "vm/program.h"

namespace bhv::runtime {

using Position = std::array<float, 3>;

// Rounded as the language's `distance` is.
inline float distance(const Position& a, const Position& b) {
  const float x = a[0] - b[0];
  const float y = a[1] - b[1];
  const float z = a[2] - b[2];
  return std::sqrt(x * x + y * y + z * z);
}

// Finds the nearest of the nodes that it is shown, and the earliest among equals.
class NearestNode {
 public:
  NearestNode(const vm::Program& program, const Position& position)
      : program_(program), position_(position) {}

  void consider(uint64_t node);
  uint32_t node() const { return node_; }

 private:
  const vm::Program& program_;
  Position position_;
  uint32_t node_ = 0;
  float distance_ = 0;
};

// One search from a destination answers for every start. The answers are kept up to a fixed amount of
// memory, so a large network never costs the square of its size.
class Paths {
 public:
  struct Route {
    uint32_t next_hop = 0;
    float length = INFINITY;
  };

  Paths(const vm::Program& program, const vm::Allocator& allocator)
      : program_(program), allocator_(allocator) {}

  // Gives false if memory ran out.
  bool route(uint64_t from, uint64_t to, Route& route);

 private:
  bool search(const vm::Program::NodeEntry& goal, vm::Vector<Route>& routes);

  const vm::Program& program_;
  const vm::Allocator& allocator_;
  vm::Vector<vm::Vector<Route>> routes_to_;
  uint64_t kept_routes_ = 0;
};

}  // namespace bhv::runtime
