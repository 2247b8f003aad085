// The built-ins with which a test builds a level. The body of a test runs between ticks, so they may change
// it.
#include <fmt/format.h>

#include "runtime/state/value_text.h"
#include "tools/testing/stage.h"
#include "vm/support/strict_float.h"

namespace bhv::testing {

// `list` is that of the level or of a tag, unless the node is `named`.
uint32_t Stage::add_node(uint64_t list, uint64_t named, int32_t key, const runtime::Position& position) {
  runtime::Levels& levels = *world_.state->levels;
  const vm::List& where = world_.state->program.list(list);
  const uint32_t level = named != 0 ? levels.level_of(named) : where.level;
  if (level == 0 || runtime::level_in(named) != 0) fail("`add_node` needs an extern network");
  if (key < 0 || uint32_t(key) > runtime::kMaxNodeKey)
    fail(fmt::format("a node's key is from 0 to {}, not {}", runtime::kMaxNodeKey, key));
  if (!std::ranges::all_of(position, [](float each) { return vm::is_finite(each); }))
    fail("a node's position must be finite");
  if (!can_change_level(1, 0)) return 0;

  const uint32_t id = runtime::keyed_node(level, uint32_t(key));
  runtime::LevelStore::Node node =
      levels.store().has_node(id) ? levels.store().node(id) : runtime::LevelStore::Node();
  if (named == 0 && where.tag != 0) node.tags |= uint64_t{1} << (where.tag - 1);
  levels.change().set_node(id, position, node.tags, named != 0 ? uint32_t(named) : node.named);
  return levels.value_of_id(id);
}

void Stage::set_link(uint64_t first, uint64_t second, bool is_there) {
  const uint32_t from = level_node(first);
  const uint32_t to = level_node(second);
  if (runtime::level_in(from) != runtime::level_in(to)) fail("a link cannot join two networks");
  if (!can_change_level(0, 2)) return;
  runtime::LevelStore& store = world_.state->levels->change();
  for (const auto& [start, end] : {std::pair(from, to), std::pair(to, from)}) {
    if (is_there) {
      store.set_link(start, end, false);
    } else {
      store.remove_link(start, end);
    }
  }
}

void Stage::remove_node(uint64_t node) {
  const uint32_t id = level_node(node);
  if (can_change_level(0, 0)) world_.state->levels->change().remove_node(id);
}

uint32_t Stage::level_node(uint64_t node) {
  const uint32_t id = world_.state->levels->id_of(node);
  if (id != 0) return id;
  runtime::TextBuffer name(world_.allocator());
  runtime::print_node(*world_.state, node, name);
  fail(fmt::format("no extern network has the node `{}`", name.c_str()));
  return 0;
}

bool Stage::can_change_level(uint32_t nodes, uint32_t links) {
  // Only forged bytecode gets here in a tick.
  if (world_.scheduler.is_ticking()) return fail("a level cannot change during a tick");
  return !failure_ && (world_.state->levels->reserve(nodes, links, nodes) || fail("out of memory"));
}

}  // namespace bhv::testing
