#include "runtime/state/levels.h"

#include <bit>

namespace bhv::runtime {
namespace {

// Whatever the order, a heap sort takes no memory and little code.
void sort(uint32_t* first, uint32_t* end) {
  if (std::is_sorted(first, end)) return;
  std::make_heap(first, end);
  std::sort_heap(first, end);
}

template <class T>
void resize_reserved(vm::Vector<T>& items, uint64_t count) {
  items.truncate(0);
  while (items.size() < count) items.push_reserved({});
}

}  // namespace

Levels::Levels(const bhv_program& program, const vm::Allocator& allocator)
    : program_(program), allocator_(allocator), store_(allocator), networks_({}, allocator) {
  const vm::Table<vm::Network> networks = program.module().networks;
  for (uint32_t index = 0; index < networks.size(); ++index) {
    if (!networks[index].is_extern) continue;
    first_lists_[count_ + 1] = first_lists_[count_] + 1 + uint32_t(networks[index].tags.size());
    network_numbers_[count_++] = index;
  }
  for (const vm::List& declared : program.module().lists) {
    if (declared.level != 0) no_nodes_.values.element = declared.element;
  }
}

// ---- Changes

bool Levels::reserve(uint64_t nodes, uint64_t links, uint64_t tags) {
  // The graph points into the arrays that grow here.
  is_stale_ = true;
  const uint64_t all_nodes = store_.node_count() + nodes;
  const uint64_t all_links = store_.link_count() + links;
  return store_.reserve(program_.verified.node_count(), nodes, links) &&
         ids_.reserve(allocator_, all_nodes) && nodes_.reserve(allocator_, all_nodes) &&
         entries_.reserve(allocator_, all_nodes) && links_.reserve(allocator_, all_links) &&
         list_items_.reserve(allocator_, 2 * (all_nodes + store_.tag_count() + tags)) &&
         networks_.reserve(all_nodes, all_links) && graph_networks_.resize(allocator_, count_) &&
         lists_.resize(allocator_, first_lists_[count_]);
}

void Levels::move(uint32_t node, const Position& position) {
  const LevelStore::Node old = store_.node(id_of(node));
  store_.set_node(id_of(node), position, old.tags, old.named);
  if (networks_.move(number_of(node), position)) ++version_.positions;
}

void Levels::set_closed(uint32_t from, uint32_t to, bool is_closed) {
  const uint32_t link = link_between(from, to);
  store_.set_link(id_of(from), id_of(to), is_closed);
  if (networks_.set_closed(link, is_closed)) ++version_.links;
}

bool Levels::inherit(Levels& other) {
  version_.graph = other.version_.graph + 1;
  if (count_ == 0) return true;
  other.store_.forget_dead_links();
  const LevelStore& old = other.store_;
  if (!reserve(old.node_count(), old.link_count(), old.tag_count())) return false;
  const Names& names = program_.names;
  for (uint32_t old_level = 1; old_level <= other.count_; ++old_level) {
    const vm::Network& before = other.program_.module().networks[other.network_numbers_[old_level - 1]];
    const uint32_t index = names.find_saved(Space::Network, 0, {}, before.name, before.key);
    const uint32_t level = level_of_network(program_.module(), index);
    if (level == 0) continue;
    const vm::Network& network = program_.module().networks[index];
    router(level) = other.router(old_level);
    uint64_t new_tags[vm::kMaxTags] = {};
    for (size_t tag = 0; tag < before.tags.size(); ++tag) {
      const auto same =
          std::find(network.tags.begin(), network.tags.end(), names.new_name(network.name, before.tags[tag]));
      if (same != network.tags.end()) new_tags[tag] = uint64_t{1} << (same - network.tags.begin());
    }
    old.for_each_node([&](uint32_t id) {
      if (level_in(id) != old_level) return;
      const LevelStore::Node node = old.node(id);
      uint64_t tags = 0;
      for (uint64_t rest = node.tags; rest != 0; rest &= rest - 1) tags |= new_tags[std::countr_zero(rest)];
      const uint32_t named = node.named == 0
                                 ? kNothing
                                 : names.find_saved(Space::Node, index, network.name,
                                                    other.program_.verified.node(node.named)->node->name);
      change().set_node(keyed_node(level, key_in(id)), node.position, tags, named != kNothing ? named : 0);
    });
    old.for_each_link([&](uint32_t from, uint32_t to, bool is_closed) {
      if (level_in(from) == old_level)
        change().set_link(keyed_node(level, key_in(from)), keyed_node(level, key_in(to)), is_closed);
    });
  }
  return true;
}

// ---- Nodes

uint32_t Levels::find_level(uint64_t node) const {
  const NodeGraph::Entry* named = program_.verified.node(node);
  if (named == nullptr) return level_in(node) <= count_ ? level_in(node) : 0;
  const uint32_t* found = std::find(network_numbers_, network_numbers_ + count_, named->network);
  return found != network_numbers_ + count_ ? uint32_t(found - network_numbers_) + 1 : 0;
}

uint32_t Levels::id_of(uint64_t node) const {
  if (level_in(node) == 0) return store_.id_of_named(node);
  return store_.has_node(uint32_t(node)) ? uint32_t(node) : 0;
}

uint32_t Levels::value_of_id(uint32_t id) const {
  const uint32_t named = store_.has_node(id) ? store_.node(id).named : 0;
  return named != 0 ? named : id;
}

uint32_t Levels::number_of_id(uint32_t id) const {
  // Many games count their keys from 0.
  const uint32_t guess = id - ids_[0];
  if (guess < ids_.size() && ids_[guess] == id) return guess + 1;
  return uint32_t(std::lower_bound(ids_.begin(), ids_.end(), id) - ids_.begin()) + 1;
}

uint32_t Levels::number_of(uint64_t node) {
  refresh();
  const uint32_t id = id_of(node);
  return id != 0 ? number_of_id(id) : 0;
}

const Levels::NodeList& Levels::content_of(const vm::List& list) {
  refresh();
  return lists_.empty() ? no_nodes_ : lists_[first_lists_[list.level - 1] + list.tag];
}

bool Levels::contains(const vm::List& list, uint64_t node) const {
  const uint32_t id = id_of(node);
  return id != 0 && level_in(id) == list.level &&
         (list.tag == 0 || (store_.node(id).tags >> (list.tag - 1) & 1) != 0);
}

bool Levels::has_dependent_router() const {
  return std::any_of(routers_, routers_ + count_, [](const Router& each) {
    return each.function != nullptr && (each.flags & BHV_INDEPENDENT) == 0;
  });
}

// ---- The graph

void Levels::build() {
  is_stale_ = false;
  ++version_.graph;
  // A first `reserve` has failed, so there are no nodes.
  if (lists_.empty()) return;
  store_.forget_dead_links();
  ids_.truncate(0);
  store_.for_each_node([&](uint32_t id) { ids_.push_reserved(id); });
  sort(ids_.begin(), ids_.end());
  resize_reserved(nodes_, ids_.size());
  resize_reserved(entries_, ids_.size());
  uint32_t next = 0;
  for (uint32_t level = 1; level <= count_; ++level) {
    const uint32_t first = next;
    for (; next < ids_.size() && level_in(ids_[next]) == level; ++next) {
      nodes_[next].position = store_.node(ids_[next]).position;
      entries_[next] = {&nodes_[next], level - 1, next - first, 0};
    }
    graph_networks_[level - 1].nodes = {nodes_.data() + first, next - first};
  }
  build_links();
  build_lists();
  networks_.reset({{graph_networks_.data(), count_}, {entries_.data(), entries_.size()}, links_.size()});
  store_.for_each_link([&](uint32_t from, uint32_t to, bool is_closed) {
    if (is_closed) networks_.set_closed(networks_.link_between(number_of_id(from), number_of_id(to)), true);
  });
}

// A counting sort by the node that a link leaves.
void Levels::build_links() {
  resize_reserved(links_, store_.link_count());
  store_.for_each_link([&](uint32_t from, uint32_t, bool) { ++entries_[number_of_id(from) - 1].first_link; });
  uint32_t end = 0;
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    nodes_[index].links = {links_.data() + end, entries_[index].first_link};
    entries_[index].first_link = end += entries_[index].first_link;
  }
  store_.for_each_link([&](uint32_t from, uint32_t to, bool) {
    links_[--entries_[number_of_id(from) - 1].first_link] = entries_[number_of_id(to) - 1].index;
  });
  for (const vm::Node& node : nodes_) sort(node.links.data(), node.links.data() + node.links.size());
}

void Levels::build_lists() {
  const auto for_each_item = [&](auto visit) {
    for (uint32_t index = 0; index < ids_.size(); ++index) {
      NodeList* all = &lists_[first_lists_[level_in(ids_[index]) - 1]];
      visit(*all, index + 1);
      for (uint64_t tags = store_.node(ids_[index]).tags; tags != 0; tags &= tags - 1)
        visit(all[1 + std::countr_zero(tags)], index + 1);
    }
  };
  resize_reserved(list_items_, 2 * (ids_.size() + store_.tag_count()));
  for (NodeList& list : lists_) list = no_nodes_;
  // Until they are filled, `key` counts the items.
  for_each_item([](NodeList& list, uint32_t) { ++list.values.key; });
  uint64_t* next = list_items_.data();
  for (NodeList& list : lists_) {
    const size_t count = std::exchange(list.values.key, 0);
    list.values.words = {next, count};
    list.numbers = {next + count, count};
    next += 2 * count;
  }
  for_each_item([&](NodeList& list, uint32_t number) {
    list.numbers[list.values.key] = number;
    list.values.words[list.values.key++] = value_of(number);
  });
}

}  // namespace bhv::runtime
