// The game's levels: the content of the program's `extern network`s. Like bindings, they belong to the game,
// so no save, checkpoint or hash holds them.
//
// Changes go to a LevelStore. The first question after a change turns it into a NodeGraph, whose nodes are in
// the order of their keys. A change reserves the memory for that, so a question never fails.
#pragma once

#include "bhv/levels.h"
#include "runtime/program/program.h"
#include "runtime/state/level_store.h"

namespace bhv::runtime {

class Levels {
 public:
  struct Router {
    bhv_router function = nullptr;
    void* user = nullptr;
    uint32_t flags = 0;
  };

  Levels(const bhv_program& program, const vm::Allocator& allocator);

  // ---- Changing them. No worker may be running.

  // Gives false if memory ran out. After it, `change` can set so many nodes, links and tags.
  bool reserve(uint64_t nodes, uint64_t links, uint64_t tags);
  LevelStore& change() {
    is_stale_ = has_news_ = true;
    return store_;
  }
  // These two keep the graph, and the node or the link must be in it.
  void move(uint32_t node, const Position& position);
  void set_closed(uint32_t from, uint32_t to, bool is_closed);
  // Takes over the levels of another program, by their names. Gives false if memory ran out.
  bool inherit(Levels& other);

  // Makes the levels safe to read on any thread. Gives whether they have changed since the last call.
  bool prepare_for_tick() {
    refresh();
    return std::exchange(has_news_, false);
  }

  // ---- Nodes, by their values

  uint32_t count() const { return count_; }
  const LevelStore& store() const { return store_; }
  // The level of the node, whether or not it is there; 0 for a node of a declared network.
  uint32_t level_of(uint64_t node) const { return count_ == 0 ? 0 : find_level(node); }
  // 0 unless the level has the node.
  uint32_t id_of(uint64_t node) const;
  uint32_t value_of_id(uint32_t id) const;
  // The node, or 0 if it belongs to a level that lacks it.
  uint32_t if_present(uint32_t node) const { return level_of(node) == 0 || id_of(node) != 0 ? node : 0; }

  // ---- The graph

  const Networks& networks() {
    refresh();
    return networks_;
  }
  NetworksVersion version() const { return version_; }
  // The node's number in the graph, or 0, and the other way around.
  uint32_t number_of(uint64_t node);
  uint32_t value_of(uint32_t number) const { return number != 0 ? value_of_id(ids_[number - 1]) : 0; }
  // As Networks::link_between, for the values of two nodes that are there.
  uint32_t link_between(uint32_t from, uint32_t to) {
    return networks().link_between(number_of(from), number_of(to));
  }

  // The nodes of a level, or those with one tag.
  struct NodeList {
    vm::List values;
    vm::Table<uint64_t> numbers;
  };
  const NodeList& content_of(const vm::List& list);
  bool contains(const vm::List& list, uint64_t node) const;

  Router& router(uint32_t level) { return routers_[level - 1]; }
  bool has_dependent_router() const;

 private:
  uint32_t find_level(uint64_t node) const;
  uint32_t number_of_id(uint32_t id) const;
  void refresh() {
    if (is_stale_) build();
  }
  void build();
  void build_links();
  void build_lists();

  const bhv_program& program_;
  const vm::Allocator& allocator_;
  uint32_t count_ = 0;
  uint32_t network_numbers_[vm::kMaxExternNetworks] = {};
  uint32_t first_lists_[vm::kMaxExternNetworks + 1] = {};
  Router routers_[vm::kMaxExternNetworks];
  LevelStore store_;
  bool is_stale_ = false;
  bool has_news_ = false;
  NetworksVersion version_;

  vm::Vector<uint32_t> ids_;  // ascending
  vm::Vector<vm::Node> nodes_;
  vm::Vector<NodeGraph::Entry> entries_;
  vm::Vector<uint32_t> links_;
  vm::Vector<vm::Network> graph_networks_;
  vm::Vector<NodeList> lists_;  // for each level all its nodes, and then one for each tag
  NodeList no_nodes_;           // until there is memory for those
  vm::Vector<uint64_t> list_items_;
  Networks networks_;
};

}  // namespace bhv::runtime
