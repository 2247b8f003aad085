#include "runtime/exec/effect_buffer.h"

#include <bit>

namespace bhv::runtime {

bool EffectBuffer::add(const Agents& agents, bhv_agent source, const Effect& effect) {
  if (effect.kind == EffectKind::Sleep) return sleeps_.add(allocator_, effect);

  if (source != last_source_) {
    // The room in sorted_turns_ is reserved here, so that `end_block` cannot fail.
    if (!sorted_turns_.reserve(allocator_, uint64_t{sorted_turns_.size()} + block_turns_.size() + 1) ||
        !block_turns_.push(allocator_, {agents.index_of(source), effects_.size(), effects_.size()})) {
      return false;
    }
    last_source_ = source;
  }
  if (!effects_.add(allocator_, effect)) return false;
  ++block_turns_.back().end_effect;

  if (effect.kind == EffectKind::Restart) restarted_agent_ = effect.target;
  if (effect.kind == EffectKind::Place && effect.target == source) {
    placed_agent_ = source;
    new_place_ = {effect.index, position_in(effect.value)};
  }
  return true;
}

// An agent has at most one turn, so a bitmap of the block's agents sorts the turns in linear time.
void EffectBuffer::end_block(uint32_t first_agent) {
  if (block_turns_.empty()) return;
  uint64_t has_turn[Agents::kBlockSize / 64] = {};
  uint16_t turn_of[Agents::kBlockSize];
  for (uint32_t turn = 0; turn < block_turns_.size(); ++turn) {
    const uint32_t agent = block_turns_[turn].agent - first_agent;
    BHV_ASSERT(agent < Agents::kBlockSize && (has_turn[agent / 64] >> agent % 64 & 1) == 0);
    has_turn[agent / 64] |= uint64_t{1} << agent % 64;
    turn_of[agent] = uint16_t(turn);
  }
  for (uint32_t word = 0; word < std::size(has_turn); ++word) {
    for (uint64_t bits = has_turn[word]; bits != 0; bits &= bits - 1)
      sorted_turns_.push_reserved(block_turns_[turn_of[word * 64 + uint32_t(std::countr_zero(bits))]]);
  }
  block_turns_.truncate(0);
}

BHV_NOINLINE void EffectBuffer::free_memory() {
  sleeps_ = {};
  effects_ = {};
  block_turns_ = {};
  sorted_turns_ = {};
}

void EffectBuffer::clear() {
  BHV_ASSERT(block_turns_.empty());
  if (usage_.should_free(sleeps_.size() + effects_.size())) free_memory();
  sleeps_.clear();
  effects_.clear();
  sorted_turns_.truncate(0);
  last_source_ = restarted_agent_ = placed_agent_ = 0;
}

}  // namespace bhv::runtime
