// The program's networks as the game has changed them in one world.
#pragma once

#include <array>
#include <cmath>

#include "vm/abi/values.h"
#include "vm/verify/program.h"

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
  uint32_t program = 0;
  uint32_t positions = 0;
  uint32_t links = 0;

  bool operator==(const NetworksVersion&) const = default;
};

// Nodes are given by their values, and must exist.
class Networks {
 public:
  Networks(const vm::Program& program, const vm::Allocator& allocator)
      : program_(program), allocator_(allocator) {}

  const vm::Program& program() const { return program_; }
  const Position& position(uint32_t node) const {
    return is_changed() ? positions_[node - 1] : program_.node(node)->node->position;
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

  bool is_same_as(const Networks& other) const;
  bool assign(const Networks& other) {
    return positions_.assign(allocator_, other.positions_) && is_closed_.assign(allocator_, other.is_closed_);
  }

 private:
  const vm::Program& program_;
  const vm::Allocator& allocator_;
  vm::Vector<Position> positions_;
  vm::Vector<uint8_t> is_closed_;
};

// Finds the nearest of the nodes that it is shown, and the earliest among equals.
class NearestNode {
 public:
  NearestNode(const Networks& networks, const Position& position)
      : networks_(networks), position_(position) {}

  void consider(uint64_t node);
  uint32_t node() const { return node_; }

 private:
  const Networks& networks_;
  Position position_;
  uint32_t node_ = 0;
  float distance_ = 0;
};

}  // namespace bhv::runtime
