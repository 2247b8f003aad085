#include "runtime/state/node_tree.h"

#include <bit>
#include <functional>

#include "vm/support/strict_float.h"

namespace bhv::runtime {
namespace {

constexpr size_t kLeafSize = 16;

// From a position that is not finite, no node is nearer than another. Infinity says so without a NaN.
Position comparable(const Position& position) {
  const bool is_finite =
      vm::is_finite(position[0]) && vm::is_finite(position[1]) && vm::is_finite(position[2]);
  return is_finite ? position : Position{INFINITY, INFINITY, INFINITY};
}

}  // namespace

// ---- Building

bool NodeTree::reserve(const vm::Allocator& allocator, size_t count) {
  const size_t leaves = std::bit_ceil((count + kLeafSize - 1) / kLeafSize);
  return items_.reserve(allocator, count) && boxes_.resize(allocator, 2 * leaves);
}

void NodeTree::build(const Networks& networks, uint32_t positions_version) {
  for (Item& item : items_) item.position = networks.position(item.node);
  split(1, 0, items_.size());
  version_ = positions_version;
  has_moved_nodes_ = false;
}

// A box with no items lies infinitely far away.
void NodeTree::fit(Box& box) const {
  box.low = {INFINITY, INFINITY, INFINITY};
  box.high = {-INFINITY, -INFINITY, -INFINITY};
  box.lowest_rank = UINT32_MAX;
  for (uint32_t index = box.begin; index < box.end; ++index) {
    const Item& item = items_[index];
    for (size_t axis = 0; axis < item.position.size(); ++axis) {
      box.low[axis] = std::min(box.low[axis], item.position[axis]);
      box.high[axis] = std::max(box.high[axis], item.position[axis]);
    }
    box.lowest_rank = std::min(box.lowest_rank, item.rank);
  }
}

void NodeTree::split(uint32_t box, uint32_t begin, uint32_t end) {
  Box& own = boxes_[box];
  own.begin = begin;
  own.end = end;
  fit(own);
  if (is_leaf(box)) return;
  size_t widest = 0;
  for (size_t axis = 1; axis < own.low.size(); ++axis) {
    if (own.high[axis] - own.low[axis] > own.high[widest] - own.low[widest]) widest = axis;
  }
  const uint32_t middle = begin + (end - begin) / 2;
  std::nth_element(items_.begin() + begin, items_.begin() + middle, items_.begin() + end,
                   [&](const Item& a, const Item& b) { return a.position[widest] < b.position[widest]; });
  split(2 * box, begin, middle);
  split(2 * box + 1, middle, end);
}

void NodeTree::refit(const Networks& networks) {
  for (Item& item : items_) item.position = networks.position(item.node);
  for (uint32_t box = boxes_.size() - 1; box >= 1; --box) {
    Box& own = boxes_[box];
    if (is_leaf(box)) {
      fit(own);
      continue;
    }
    const Box* halves = &boxes_[size_t{box} * 2];
    for (size_t axis = 0; axis < own.low.size(); ++axis) {
      own.low[axis] = std::min(halves[0].low[axis], halves[1].low[axis]);
      own.high[axis] = std::max(halves[0].high[axis], halves[1].high[axis]);
    }
  }
}

// Stretching the boxes around moved nodes is cheap, but makes them overlap. So the tree is built again once
// the searches since the first move have cost about as much as that does.
void NodeTree::update(const Networks& networks, uint32_t positions_version) {
  if (has_moved_nodes_ && cursors_ == 0 && leaves_visited_ > uint64_t{items_.size()} * 4) {
    build(networks, positions_version);
  } else if (std::exchange(version_, positions_version) != positions_version) {
    BHV_ASSERT(cursors_ == 0);
    refit(networks);
    if (!std::exchange(has_moved_nodes_, true)) leaves_visited_ = 0;
  }
}

// ---- Searching

NodeTree::Candidate NodeTree::candidate_of(uint32_t box, const Position& position) const {
  const Box& own = boxes_[box];
  if (own.begin == own.end) return {INFINITY, UINT32_MAX, box, 0};
  Position closest;
  for (size_t axis = 0; axis < closest.size(); ++axis)
    closest[axis] = std::min(std::max(position[axis], own.low[axis]), own.high[axis]);
  return {distance(closest, position), own.lowest_rank, box, 0};
}

void NodeTree::search(uint32_t box, const Position& position, Candidate& best) {
  if (is_leaf(box)) {
    ++leaves_visited_;
    for (uint32_t index = boxes_[box].begin; index < boxes_[box].end; ++index) {
      const Item& item = items_[index];
      const Candidate candidate{distance(item.position, position), item.rank, 0, item.node};
      if (best > candidate) best = candidate;
    }
    return;
  }
  Candidate nearer = candidate_of(2 * box, position);
  Candidate farther = candidate_of(2 * box + 1, position);
  if (nearer > farther) std::swap(nearer, farther);
  if (best > nearer) search(nearer.box, position, best);
  if (best > farther) search(farther.box, position, best);
}

uint32_t NodeTree::nearest(const Position& position) {
  Candidate best{INFINITY, UINT32_MAX, 0, 0};
  search(1, comparable(position), best);
  return best.node;
}

NodeTree::Cursor::Cursor(NodeTree& tree, const Position& position, Heap& heap)
    : tree_(tree), position_(comparable(position)), heap_(heap) {
  ++tree_.cursors_;
  heap_.truncate(0);
  push(tree_.candidate_of(1, position_));
}

// The candidates stand for separate sets of nodes, none of them empty. So there are no more of them than
// nodes.
void NodeTree::Cursor::push(const Candidate& candidate) {
  if (candidate.rank == UINT32_MAX) return;
  heap_.push_reserved(candidate);
  std::push_heap(heap_.begin(), heap_.end(), std::greater<>());
}

uint32_t NodeTree::Cursor::next() {
  while (!heap_.empty()) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater<>());
    const Candidate best = heap_.pop();
    if (best.box == 0) return best.node;
    if (!tree_.is_leaf(best.box)) {
      push(tree_.candidate_of(2 * best.box, position_));
      push(tree_.candidate_of(2 * best.box + 1, position_));
      continue;
    }
    for (uint32_t index = tree_.boxes_[best.box].begin; index < tree_.boxes_[best.box].end; ++index) {
      const Item& item = tree_.items_[index];
      push({distance(item.position, position_), item.rank, 0, item.node});
    }
  }
  return 0;
}

// ---- A thread's trees

void NodeTrees::clear() {
  for (NodeTree* tree : trees_) vm::destroy(allocator_, tree);
  trees_.truncate(0);
}

template <class NodeAt>
NodeTree* NodeTrees::obtain(const Networks& networks, NetworksVersion version, size_t index, size_t count,
                            NodeAt node_at) {
  if (std::exchange(graph_version_, version.graph) != version.graph) clear();
  if (index >= trees_.size() && !trees_.resize(allocator_, index + 1)) return nullptr;
  NodeTree*& tree = trees_[index];
  if (tree != nullptr) {
    tree->update(networks, version.positions);
    return tree;
  }
  tree = vm::create<NodeTree>(allocator_);
  if (tree == nullptr || !tree->reserve(allocator_, count)) {
    vm::destroy(allocator_, std::exchange(tree, nullptr));
    return nullptr;
  }
  for (size_t place = 0; place < count; ++place) {
    const uint64_t node = node_at(place);
    const NodeGraph::Entry* entry = networks.graph().node(node);
    if (entry == nullptr) continue;
    if (networks.graph().networks()[entry->network].is_extern) {
      vm::destroy(allocator_, std::exchange(tree, nullptr));
      return nullptr;
    }
    tree->add(uint32_t(node));
  }
  tree->build(networks, version.positions);
  return tree;
}

NodeTree* NodeTrees::of_network(const Networks& networks, NetworksVersion version, uint32_t network) {
  const uint64_t first = networks.graph().first_node(network);
  return obtain(networks, version, network, networks.graph().networks()[network].nodes.size(),
                [&](size_t place) { return first + place; });
}

NodeTree* NodeTrees::of_list(const Networks& networks, NetworksVersion version, uint32_t list,
                             vm::Value nodes) {
  return obtain(networks, version, networks.graph().networks().size() + list, nodes.size(),
                [&](size_t place) { return nodes[place]; });
}

}  // namespace bhv::runtime
