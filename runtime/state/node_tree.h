// Finds the nodes that are nearest to a position, without a look at all of them.
//
// A NodeTree is a balanced tree of bounding boxes. The distance to a box is rounded as the distance to a node
// is, so no node in a box is nearer than the box. The answers are therefore exactly those of a scan: the
// nearest node, and among equally near ones the earliest.
#pragma once

#include "runtime/state/networks.h"

namespace bhv::runtime {

class NodeTree {
 public:
  // A node, or a box that stands for its nearest possible node.
  struct Candidate {
    float distance;
    uint32_t rank;  // a place in the list of nodes
    uint32_t box;   // 0 for a node
    uint32_t node;

    bool operator>(const Candidate& other) const {
      return distance > other.distance || (distance == other.distance && rank > other.rank);
    }
  };
  using Heap = vm::Vector<Candidate>;

  // Lists the nodes, nearest first. The tree must not change meanwhile, so no node may move.
  class Cursor {
   public:
    // `heap` must have room for `tree.most_candidates()`.
    Cursor(NodeTree& tree, const Position& position, Heap& heap);
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    ~Cursor() { --tree_.cursors_; }

    // 0 after the last.
    uint32_t next();

   private:
    void push(const Candidate& candidate);

    NodeTree& tree_;
    Position position_;
    Heap& heap_;
  };

  // First `reserve`, then `add` each node in the order of the list, and then `build`.
  bool reserve(const vm::Allocator& allocator, size_t count);
  void add(uint32_t node) { items_.push_reserved({{}, node, items_.size()}); }
  void build(const Networks& networks, uint32_t positions_version);

  // Must come before each search.
  void update(const Networks& networks, uint32_t positions_version);

  // 0 if there are no nodes.
  uint32_t nearest(const Position& position);
  size_t most_candidates() const { return size_t{items_.size()} + 1; }

 private:
  struct Item {
    Position position;
    uint32_t node;
    uint32_t rank;
  };

  // Box 1 is the root, and the halves of box n are 2n and 2n + 1.
  struct Box {
    Position low;
    Position high;
    uint32_t lowest_rank;
    uint32_t begin;  // its items
    uint32_t end;
  };

  bool is_leaf(uint32_t box) const { return box >= boxes_.size() / 2; }
  void split(uint32_t box, uint32_t begin, uint32_t end);
  void fit(Box& box) const;
  void refit(const Networks& networks);
  Candidate candidate_of(uint32_t box, const Position& position) const;
  void search(uint32_t box, const Position& position, Candidate& best);

  vm::Vector<Item> items_;
  vm::Vector<Box> boxes_;
  uint64_t leaves_visited_ = 0;  // since nodes have moved
  uint32_t version_ = 0;
  uint32_t cursors_ = 0;
  bool has_moved_nodes_ = false;  // since it was built
};

// One thread's trees. Each is built when it is first needed, and stays where it is until the graph changes.
class NodeTrees {
 public:
  explicit NodeTrees(const vm::Allocator& allocator) : allocator_(allocator) {}
  NodeTrees(const NodeTrees&) = delete;
  NodeTrees& operator=(const NodeTrees&) = delete;
  ~NodeTrees() { clear(); }

  // These two return null if memory ran out. Items of the list that are no nodes are left out. A list
  // with a named node of a level gets no tree either.
  NodeTree* of_network(const Networks& networks, NetworksVersion version, uint32_t network);
  NodeTree* of_list(const Networks& networks, NetworksVersion version, uint32_t list, vm::Value nodes);

  // Memory for a cursor, which is kept so that placing agents does not allocate each time.
  NodeTree::Heap spare_heap;

 private:
  void clear();
  template <class NodeAt>
  NodeTree* obtain(const Networks& networks, NetworksVersion version, size_t index, size_t count,
                   NodeAt node_at);

  const vm::Allocator& allocator_;
  vm::Vector<NodeTree*> trees_;  // for each network, and then for each list; null until it is needed
  uint32_t graph_version_ = 0;
};

}  // namespace bhv::runtime
