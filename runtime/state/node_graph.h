// A view of some networks, with their nodes numbered from 1 through all of them. The program's own networks
// are one graph, and the game's levels another. Searches work on either.
#pragma once

#include "vm/verify/program.h"

namespace bhv::runtime {

class NodeGraph {
 public:
  using Entry = vm::Program::NodeEntry;

  NodeGraph() = default;
  NodeGraph(std::span<const vm::Network> networks, std::span<const Entry> nodes, uint32_t link_count)
      : networks_(networks), nodes_(nodes), link_count_(link_count) {}
  explicit NodeGraph(const vm::Program& program)
      : NodeGraph(program.module().networks, {program.node(1), program.node_count()}, program.link_count()) {}

  std::span<const vm::Network> networks() const { return networks_; }
  uint32_t node_count() const { return uint32_t(nodes_.size()); }
  uint32_t link_count() const { return link_count_; }
  // Null for 0 and for what is no node.
  const Entry* node(uint64_t number) const {
    return number - 1 < nodes_.size() ? &nodes_[size_t(number - 1)] : nullptr;
  }
  uint32_t first_node(uint32_t network) const {
    const auto first = std::partition_point(nodes_.begin(), nodes_.end(),
                                            [&](const Entry& each) { return each.network < network; });
    return uint32_t(first - nodes_.begin()) + 1;
  }

 private:
  std::span<const vm::Network> networks_;
  std::span<const Entry> nodes_;
  uint32_t link_count_ = 0;
};

}  // namespace bhv::runtime
