#include "runtime/state/networks.h"

namespace bhv::runtime {
namespace {

template <class T>
bool have_same_bytes(const vm::Vector<T>& a, const vm::Vector<T>& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(static_cast<const void*>(a.begin()), b.begin(),
                                                           a.size() * sizeof(T)) == 0);
}

}  // namespace

uint32_t Networks::link_between(uint32_t from, uint32_t to) const {
  const NodeGraph::Entry& start = *graph_.node(from);
  const NodeGraph::Entry& end = *graph_.node(to);
  const vm::Table<uint32_t> links = start.node->links;
  const auto found = std::lower_bound(links.begin(), links.end(), end.index);
  if (start.network != end.network || found == links.end() || *found != end.index) return UINT32_MAX;
  return start.first_link + uint32_t(found - links.begin());
}

bool Networks::allow_changes() {
  if (is_changed()) return true;
  if (!is_closed_.resize(allocator_, graph_.link_count()) ||
      !positions_.reserve(allocator_, graph_.node_count()))
    return false;
  for (uint32_t node = 1; node <= graph_.node_count(); ++node)
    positions_.push_reserved(graph_.node(node)->node->position);
  return true;
}

bool Networks::move(uint32_t node, const Position& position) {
  return std::exchange(positions_[node - 1], position) != position;
}

bool Networks::set_closed(uint32_t link, bool is_closed) {
  return (std::exchange(is_closed_[link], is_closed ? 1 : 0) != 0) != is_closed;
}

bool Networks::is_same_as(const Networks& other) const {
  return have_same_bytes(positions_, other.positions_) && have_same_bytes(is_closed_, other.is_closed_);
}

void Networks::reset(const NodeGraph& graph) {
  graph_ = graph;
  positions_.truncate(0);
  is_closed_.truncate(0);
  [[maybe_unused]] const bool had_room = allow_changes();
  BHV_ASSERT(had_room);
}

}  // namespace bhv::runtime
