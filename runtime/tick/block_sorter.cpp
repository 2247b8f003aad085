#include "runtime/tick/block_sorter.h"

#include "runtime/tick/grouping.h"

namespace bhv::runtime {
namespace {

// Fewer agents are not worth sorting.
constexpr size_t kSmallestGrouped = 64;
// About what a core's own cache can hold, beside the game's data.
constexpr uint64_t kCacheSize = 768 << 10;

// Inputs that are members of one struct share their cache lines, so one pass fetches them all. There are only
// a few passes, since many separate inputs would push each other out of the cache.
void fetch_inputs(std::span<uint8_t* const> agents, const Bindings& bindings, uint32_t kind) {
  constexpr uintptr_t kCacheLine = 64;
  int passes_left = 4;
  uintptr_t last = 0;
  for (const uint32_t index : bindings.inputs_of(kind)) {
    const auto base = reinterpret_cast<uintptr_t>(bindings.input(index).base);
    if (base - last + kCacheLine < 2 * kCacheLine || passes_left-- <= 0) continue;
    last = base;
    fetch_rows(agents, bindings.input(index));
  }
}

}  // namespace

bool BlockSorter::prepare(uint32_t kind) {
  const uint32_t room =
      std::min(environment_.state->agents.count(kind), Agents::kBlockSize) + Agents::kListSlack;
  const auto fit = [&](auto& vector) {
    return vector.size() >= room || vector.resize(environment_.allocator(), room);
  };
  return fit(awake_) && fit(sorted_) && fit(keys_);
}

std::span<uint8_t*> BlockSorter::sort(const Block& block) {
  BHV_ASSERT(block.end - block.first + Agents::kListSlack <= sorted_.size());
  Agents& agents = environment_.state->agents;
  // While nobody sleeps, each sort starts from the result of the last one. That keeps agents together that
  // began to wait in the same tick. It also shuffles their rows, which would leave few in a row that share
  // their chunks.
  const bool reuses_order = !environment_.instance->bindings.has_chunks() &&
                            agents.sleepers(block.kind).are_all_awake(block.first, block.end);
  const bool is_large =
      uint64_t{agents.count(block.kind)} * vm::agent_size(environment_.module().kinds[block.kind]) >
      kCacheSize;

  std::span<uint8_t*> unsorted = agents.last_order(block.kind).subspan(block.first, block.end - block.first);
  if (!reuses_order || is_large) {
    uint32_t next = block.first;
    const std::span awake(awake_.data(),
                          agents.list_awake(block.kind, next, block.end, awake_.data(), awake_.size()));
    BHV_ASSERT(next == block.end);
    if (is_large) fetch_inputs(awake, environment_.instance->bindings, block.kind);
    // Those that fall asleep again will need their handles.
    if (is_large && awake.size() < (block.end - block.first) / 2) {
      for (uint8_t* agent : awake) agents.prefetch_handle(vm::header_of(agent).id);
    }
    if (!reuses_order) unsorted = awake;
  }

  if (unsorted.size() >= kSmallestGrouped) {
    group_by_wait_point(environment_.program(), block.kind, unsorted, keys_.data(), sorted_.data());
    if (reuses_order) std::copy_n(sorted_.data(), unsorted.size(), unsorted.begin());
  } else {
    std::copy(unsorted.begin(), unsorted.end(), sorted_.data());
  }
  return {sorted_.data(), unsorted.size()};
}

}  // namespace bhv::runtime
