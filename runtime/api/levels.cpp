// The C API: the content of extern networks.
#include "bhv/levels.h"

#include <bit>

#include "runtime/api/arguments.h"
#include "vm/support/arithmetic.h"
#include "vm/support/strict_float.h"

using namespace bhv;
using namespace bhv::runtime;
using api::caller_of;
using api::failure;
using api::null_argument;

static_assert(BHV_MAX_NODE_KEY == kMaxNodeKey);

namespace {

// One call that changes a level. All is checked before anything is changed.
class LevelEdit {
 public:
  // `are_given` says whether the call's arrays are there.
  LevelEdit(bhv_world* world, const char* network, bool are_given, const char* function) : world_(world) {
    if (world == nullptr || network == nullptr || !are_given) {
      null_argument(world, function);
    } else if (api::is_idle(world, "a level cannot be changed")) {
      network_ = caller_of(world).names().find(Space::Network, 0, network);
      level_ = level_of_network(caller_of(world).module(), network_);
      if (level_ == 0) not_found(&error(), "extern network", network);
    }
  }

  // 0 after an error.
  uint32_t level() const { return level_; }
  Levels& levels() const { return *caller_of(world_).state().levels; }

  bhv_result add(std::span<const bhv_node_data> nodes, std::span<const bhv_link_data> links,
                 bool replaces_all) {
    uint64_t tags = 0;
    for (const bhv_node_data& node : nodes) {
      if (check(node) != BHV_OK) return error().code;
      tags += vm::count_bits(node.tags);
    }
    if (check(links, nodes, replaces_all) != BHV_OK) return error().code;
    if (!levels().reserve(nodes.size(), 2 * uint64_t{links.size()}, tags)) return out_of_memory(&error());
    LevelStore& store = levels().change();
    if (replaces_all) store.clear(level_);
    for (const bhv_node_data& node : nodes)
      store.set_node(id_of(node.key), {node.position[0], node.position[1], node.position[2]}, node.tags,
                     named(node));
    for (const bhv_link_data& link : links) {
      store.set_link(id_of(link.from), id_of(link.to), false);
      if (link.is_one_way == 0) store.set_link(id_of(link.to), id_of(link.from), false);
    }
    return BHV_OK;
  }

  void remove(std::span<const uint32_t> keys, std::span<const bhv_link_data> links) {
    LevelStore& store = levels().change();
    for (const uint32_t key : keys) store.remove_node(id_of(key));
    for (const bhv_link_data& link : links) {
      store.remove_link(id_of(link.from), id_of(link.to));
      if (link.is_one_way == 0) store.remove_link(id_of(link.to), id_of(link.from));
    }
  }

 private:
  bhv_error& error() const { return caller_of(world_).error(); }
  const vm::Network& network() const { return caller_of(world_).module().networks[network_]; }
  uint32_t id_of(uint32_t key) const { return key <= kMaxNodeKey ? keyed_node(level_, key) : 0; }
  // The network's name may be left out.
  uint32_t named(const bhv_node_data& node) const {
    if (node.name == nullptr) return 0;
    const auto [first, second] = split_at_dot(node.name);
    return caller_of(world_).names().find(Space::Node, network_,
                                          first == network().name && !second.empty() ? second : node.name);
  }

  bhv_result check(const bhv_node_data& node) const {
    const char* problem = nullptr;
    if (node.key > kMaxNodeKey) problem = "a key above BHV_MAX_NODE_KEY";
    if (!std::all_of(node.position, node.position + 3, [](float each) { return vm::is_finite(each); }))
      problem = "a position that is not finite";
    if (size_t(std::bit_width(node.tags)) > network().tags.size())
      problem = "a tag that the network does not declare";
    if (problem != nullptr)
      return set_error(&error(), BHV_ERROR_ARGUMENT, "the node %u has %s", node.key, problem);
    if (named(node) != kNothing) return BHV_OK;
    return set_error(&error(), BHV_ERROR_NOT_FOUND,
                     "the node %u is called `%.80s`, but `%.80s` names no such node", node.key, node.name,
                     c_string(network().name));
  }

  bhv_result check(std::span<const bhv_link_data> links, std::span<const bhv_node_data> nodes,
                   bool replaces_all) const {
    OrderedSet given;
    for (const bhv_node_data& node : nodes) {
      if (given.contains(node.key))
        return set_error(&error(), BHV_ERROR_ARGUMENT, "two nodes have the key %u", node.key);
      if (!given.add(caller_of(world_).allocator(), node.key)) return out_of_memory(&error());
    }
    for (const bhv_link_data& link : links) {
      for (const uint32_t end : {link.from, link.to}) {
        if (!given.contains(end) && (replaces_all || !levels().store().has_node(id_of(end))))
          return set_error(&error(), BHV_ERROR_NOT_FOUND,
                           "the link from %u to %u needs the node %u, which the level lacks", link.from,
                           link.to, end);
      }
    }
    return BHV_OK;
  }

  bhv_world* world_;
  uint32_t network_ = 0;
  uint32_t level_ = 0;
};

bool is_given(const void* items, uint32_t count) { return items != nullptr || count == 0; }

vm::Value nodes_in(const bhv_world* world, uint32_t list) {
  if (world == nullptr) return {};
  const vm::List& found = caller_of(world).state().list(list);
  return !found.words.empty() && caller_of(world).module().kind_of(found.element) == vm::TypeKind::Node
             ? found.words
             : vm::Value();
}

}  // namespace

uint64_t bhv_tag_find(const bhv_program* program, const char* name) {
  const uint32_t tag = program != nullptr && name != nullptr
                           ? program->names.find_member(Space::Network, Space::Tag, name)
                           : kNothing;
  return tag != kNothing ? uint64_t{1} << tag : 0;
}

bhv_result bhv_level_set(bhv_world* world, const char* network, const bhv_node_data* nodes,
                         uint32_t node_count, const bhv_link_data* links, uint32_t link_count) {
  LevelEdit edit(world, network, is_given(nodes, node_count) && is_given(links, link_count), __func__);
  return edit.level() != 0 ? edit.add({nodes, node_count}, {links, link_count}, true) : failure(world);
}

bhv_result bhv_level_add(bhv_world* world, const char* network, const bhv_node_data* nodes,
                         uint32_t node_count, const bhv_link_data* links, uint32_t link_count) {
  LevelEdit edit(world, network, is_given(nodes, node_count) && is_given(links, link_count), __func__);
  return edit.level() != 0 ? edit.add({nodes, node_count}, {links, link_count}, false) : failure(world);
}

bhv_result bhv_level_remove(bhv_world* world, const char* network, const uint32_t* keys, uint32_t key_count,
                            const bhv_link_data* links, uint32_t link_count) {
  LevelEdit edit(world, network, is_given(keys, key_count) && is_given(links, link_count), __func__);
  if (edit.level() == 0) return failure(world);
  edit.remove({keys, key_count}, {links, link_count});
  return BHV_OK;
}

uint32_t bhv_level_node(const bhv_world* world, const char* network, uint32_t key) {
  if (world == nullptr || network == nullptr || key > kMaxNodeKey) return 0;
  const Executor& caller = caller_of(world);
  const uint32_t level = level_of_network(caller.module(), caller.names().find(Space::Network, 0, network));
  return level != 0 ? caller.state().levels->value_of_id(keyed_node(level, key)) : 0;
}

bhv_result bhv_level_key(const bhv_world* world, uint32_t node, uint32_t* key) {
  if (world == nullptr || key == nullptr) return null_argument(world, __func__);
  const Levels& levels = *caller_of(world).state().levels;
  const uint32_t id = level_in(node) != 0 ? node : levels.id_of(node);
  if (id == 0 || levels.level_of(node) == 0)
    return set_error(&caller_of(world).error(), BHV_ERROR_NOT_FOUND, "the node %u has no key", node);
  *key = key_in(id);
  return BHV_OK;
}

uint32_t bhv_node_list_length(const bhv_world* world, uint32_t list) {
  return uint32_t(nodes_in(world, list).size());
}

uint32_t bhv_node_list_item(const bhv_world* world, uint32_t list, uint32_t index) {
  const vm::Value nodes = nodes_in(world, list);
  return index < nodes.size() ? uint32_t(nodes[index]) : 0;
}

bhv_result bhv_level_set_router(bhv_world* world, const char* network, bhv_router router, void* user,
                                uint32_t flags) {
  const LevelEdit edit(world, network, true, __func__);
  if (edit.level() == 0) return failure(world);
  if ((flags & ~uint32_t{BHV_INDEPENDENT}) != 0)
    return set_error(&caller_of(world).error(), BHV_ERROR_ARGUMENT,
                     "a router has no flag but BHV_INDEPENDENT");
  edit.levels().router(edit.level()) = {router, user, flags};
  return BHV_OK;
}
