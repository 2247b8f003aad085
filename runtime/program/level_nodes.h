// The values of the nodes of an `extern network`, which is called a level here.
//
// A node that the source names has a value like any declared node. The value of any other is made of the
// game's key and the level's number. So it means the same whenever the level is loaded, and no table of the
// nodes that have been removed is needed.
#pragma once

#include "vm/verify/program.h"

namespace bhv::runtime {

inline constexpr uint32_t kKeyBits = 28;
inline constexpr uint32_t kMaxNodeKey = (1U << kKeyBits) - 1;

// Levels are numbered from 1, in the order of the networks.
constexpr uint32_t keyed_node(uint32_t level, uint32_t key) { return level << kKeyBits | key; }
constexpr uint32_t level_in(uint64_t node) { return uint32_t(node) >> kKeyBits; }
constexpr uint32_t key_in(uint64_t node) { return uint32_t(node) & kMaxNodeKey; }

// 0 unless the network is extern.
inline uint32_t level_of_network(const vm::Module& module, uint32_t network) {
  if (network >= module.networks.size() || !module.networks[network].is_extern) return 0;
  return uint32_t(std::count_if(module.networks.begin(), module.networks.begin() + network + 1,
                                [](const vm::Network& each) { return each.is_extern; }));
}

// Null if the program has no such level.
inline const vm::Network* network_of_level(const vm::Module& module, uint32_t level) {
  for (const vm::Network& network : module.networks) {
    if (network.is_extern && --level == 0) return &network;
  }
  return nullptr;
}

// Whether the value could be that of a node. With a level, the game can put any number into a `node`.
inline bool is_node(const vm::Program& program, uint64_t value) {
  return program.node(value) != nullptr || network_of_level(program.module(), level_in(value)) != nullptr;
}

}  // namespace bhv::runtime
