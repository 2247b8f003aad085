// One `extern network` of a world. bhv/levels.h has the details of each function.
#ifndef BHV_CPP_LEVEL_HPP
#define BHV_CPP_LEVEL_HPP

#include "bhv/cpp/world_access.hpp"

namespace bhv {
inline namespace cpp1 {

struct LevelNode {
  uint32_t key = 0;
  Vec3 position;
  uint64_t tags = 0;   // results of Program::find_tag, combined with `|`
  NodeName name = {};  // which of the network's named nodes it is, if any
};

struct LevelLink {
  uint32_t from = 0;  // keys
  uint32_t to = 0;
  bool is_one_way = false;
};

// A router's answer.
struct Hop {
  uint32_t next = 0;  // a key
  float length = 0;   // of the whole path
};

namespace detail {

template <class Lambda>
struct RouterSlot : Slot {
  explicit RouterSlot(Lambda&& given) : lambda(std::move(given)) {}

  static int route(void* user, bhv_route* question) noexcept {
    auto& slot = *static_cast<RouterSlot*>(user);
    std::optional<Hop> hop;
    detail::guard(slot.state->thrown, [&] { hop = slot.lambda(question->from, question->to); });
    question->next_hop = hop.value_or(Hop()).next;
    question->length = hop.value_or(Hop()).length;
    return hop ? 1 : 0;
  }

  static void destroy_slot(Slot* slot) noexcept {
    detail::destroy(slot->state->allocator, slot->signature.size(), static_cast<RouterSlot*>(slot));
  }

  Lambda lambda;
};

}  // namespace detail

// WorldRef::level gives one. It is valid as long as its world and its name.
class Level : protected detail::WorldAccess {
 public:
  using Nodes = std::vector<LevelNode>;
  using Links = std::vector<LevelLink>;

  // Only bhv makes one.
  Level(detail::State* state, bhv_world* stand_in, NetworkName name) noexcept
      : WorldAccess(state, stand_in), name_(name) {}

  // Replaces all nodes and links.
  Result<> set(const Nodes& nodes, const Links& links) { return change(bhv_level_set, to_c(nodes), links); }

  // Adds nodes and links. A node whose key is there already is replaced, and keeps its links.
  Result<> add(const Nodes& nodes, const Links& links = {}) {
    return change(bhv_level_add, to_c(nodes), links);
  }

  // Removes links, and nodes with all their links.
  Result<> remove(const std::vector<uint32_t>& keys, const Links& links = {}) {
    return change(bhv_level_remove, keys, links);
  }

  // The node with this key, whether or not the level has it now.
  Node node(uint32_t key) const noexcept {
    return Node{bhv_level_node(stand_in_ != nullptr || state_ == nullptr ? stand_in_ : state_->world,
                               name_.text, key)};
  }

  // The key of a level's node.
  Result<uint32_t> key(Node node) const { return fetch<uint32_t, uint32_t>(bhv_level_key, node); }

  // Lets `router(from, to)` answer all questions about paths. It takes two keys, and returns a
  // std::optional<Hop>, which is empty if there is no path. If it throws, there is none.
  template <class Lambda>
  Result<> set_router(Lambda router, Flags flags = Flags::none) {
    using Own = detail::RouterSlot<Lambda>;
    return visit_to_bind([&](detail::State& state) -> Result<> {
      // No function has a signature without parentheses.
      const std::string_view name = name_.text != nullptr ? name_.text : "";
      Own* slot = detail::create<Own>(state.allocator, name.size(), std::move(router));
      if (slot == nullptr) return detail::out_of_memory();
      slot->prepare(state, Own::destroy_slot, reinterpret_cast<char*>(slot) + sizeof(Own), name);
      return state.keep_if(
          bhv_level_set_router(state.world, name_.text, Own::route, slot, static_cast<uint32_t>(flags)),
          slot);
    });
  }

  // Paths follow the links again.
  Result<> clear_router() { return call(bhv_level_set_router, name_.text, nullptr, nullptr, 0U); }

 private:
  static std::vector<bhv_node_data> to_c(const Nodes& nodes) {
    std::vector<bhv_node_data> converted;
    converted.reserve(nodes.size());
    for (const LevelNode& node : nodes)
      converted.push_back(
          {node.key, {node.position.x, node.position.y, node.position.z}, node.tags, node.name.text});
    return converted;
  }

  template <class CFunction, class Item>
  Result<> change(CFunction function, const std::vector<Item>& items, const Links& links) {
    if (items.size() > UINT32_MAX || links.size() > UINT32_MAX)
      return {BHV_ERROR_TOO_LARGE, "the level is too large"};
    std::vector<bhv_link_data> converted;
    converted.reserve(links.size());
    for (const LevelLink& link : links) converted.push_back({link.from, link.to, link.is_one_way ? 1U : 0U});
    return call(function, name_.text, items.data(), static_cast<uint32_t>(items.size()), converted.data(),
                static_cast<uint32_t>(links.size()));
  }

  NetworkName name_;
};

}  // namespace cpp1
}  // namespace bhv

#endif
