#include "runtime/tick/grouping.h"

namespace bhv::runtime {

// A counting sort on the tag's low byte. Equal keys in a row would make each count wait for the one before,
// so it goes through four parts side by side.
void group_by_wait_point(const vm::Program& program, uint32_t kind, std::span<uint8_t* const> agents,
                         uint8_t* keys, uint8_t** grouped) {
  const uint32_t tag_offset = program.module().kinds[kind].frame_offset;
  constexpr size_t kParts = 4;
  uint32_t places[256][kParts] = {};
  const size_t length = agents.size() / kParts;
  const auto for_each_agent = [&](auto visit) {
    for (size_t index = 0; index < length; ++index) {
      visit(index, 0);
      visit(index + length, 1);
      visit(index + length * 2, 2);
      visit(index + length * 3, 3);
    }
    for (size_t index = length * kParts; index < agents.size(); ++index) visit(index, kParts - 1);
  };
  for_each_agent([&](size_t index, size_t) { keys[index] = agents[index][tag_offset]; });
  for_each_agent([&](size_t index, size_t part) { ++places[keys[index]][part]; });
  uint32_t total = 0;
  for (auto& parts : places) {
    if ((parts[0] | parts[1] | parts[2] | parts[3]) == 0) continue;
    for (uint32_t& place : parts) total += std::exchange(place, total);
  }
  for_each_agent([&](size_t index, size_t part) { grouped[places[keys[index]][part]++] = agents[index]; });
}

bool is_worth_grouping(const vm::Program& program, uint32_t kind) {
  const vm::Kind& layout = program.module().kinds[kind];
  return layout.frame_offset < layout.action_slots_offset;
}

void fetch_rows(std::span<uint8_t* const> agents, const vm::InputBinding& input) {
  const auto [base, stride] = input;
  for (uint8_t* agent : agents) vm::prefetch(base + stride * vm::header_of(agent).row);
}

}  // namespace bhv::runtime
