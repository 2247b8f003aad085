// Both sorts here are counting sorts on the index of the agent's wait point in its kind's WaitTable.
#include "runtime/tick/grouping.h"

#include <algorithm>
#include <utility>

namespace bhv::runtime {
namespace {

constexpr uint32_t kByteKeys = 256;

// Every kind has the points "not started" and "finished".
constexpr uint32_t kIdlePoints = 2;

// The counters are on the stack. In a kind with more wait points than this, some points share a group.
constexpr uint32_t kMostGroups = 2048;

// A run of equal keys would make each count wait for the one before it. So the sort goes through four parts
// of the list side by side, each with its own counters.
constexpr size_t kParts = 4;

// Calls `visit(index, part)` for each index below `count`.
template <class Visit>
void for_each_in_parts(size_t count, Visit visit) {
  const size_t length = count / kParts;
  for (size_t index = 0; index < length; ++index) {
    visit(index, 0);
    visit(index + length, 1);
    visit(index + length * 2, 2);
    visit(index + length * 3, 3);
  }
  for (size_t index = length * kParts; index < count; ++index) visit(index, kParts - 1);
}

// `places` has the counts of the keys.
void sort_by_keys(std::span<uint8_t* const> agents, const uint8_t* keys,
                  uint32_t (&places)[kByteKeys][kParts], uint8_t** grouped) {
  uint32_t total = 0;
  for (auto& parts : places) {
    if ((parts[0] | parts[1] | parts[2] | parts[3]) == 0) continue;
    for (uint32_t& place : parts) total += std::exchange(place, total);
  }
  for_each_in_parts(agents.size(),
                    [&](size_t index, size_t part) { grouped[places[keys[index]][part]++] = agents[index]; });
}

// For a kind whose wait points do not fit into byte keys. It looks up each agent's point twice instead.
void sort_without_keys(const vm::WaitTable& table, uint32_t frame_offset, std::span<uint8_t* const> agents,
                       uint8_t** grouped) {
  uint32_t places[kMostGroups] = {};
  const auto place_of = [&](const uint8_t* agent) -> uint32_t& {
    return places[table.point_of(agent + frame_offset) % kMostGroups];
  };
  for (const uint8_t* agent : agents) ++place_of(agent);
  uint32_t total = 0;
  for (uint32_t& place : places) total += std::exchange(place, total);
  for (uint8_t* agent : agents) grouped[place_of(agent)++] = agent;
}

// The tag whose low byte alone separates the running agents, or null if the table must be walked.
const vm::WaitTag* only_deciding_tag(const vm::WaitTable& table) {
  if (table.tags.size() == 1) return table.tags.data();
  // If the kind's activity is one shared behavior, the first tag says only "running", or one of the idle
  // values.
  const bool is_one_call = table.tags.size() == 2 && table.tags[0].point_count == kIdlePoints + 1;
  return is_one_call ? &table.tags[1] : nullptr;
}

}  // namespace

void group_by_wait_point(const vm::Program& program, uint32_t kind, std::span<uint8_t* const> agents,
                         uint8_t* keys, uint8_t** grouped) {
  // Copies, because the compiler must assume that writing a key can change any other memory.
  const vm::WaitTable table = program.module().kinds[kind].waits;
  const uint32_t frame_offset = program.module().kinds[kind].frame_offset;
  if (table.points.size() > kByteKeys) return sort_without_keys(table, frame_offset, agents, grouped);
  uint32_t places[kByteKeys][kParts] = {};
  const auto count_keys = [&](auto key_of) {
    for_each_in_parts(agents.size(), [&](size_t index, size_t part) {
      const uint8_t key = key_of(agents[index]);
      keys[index] = key;
      ++places[key][part];
    });
  };
  if (const vm::WaitTag* tag = only_deciding_tag(table)) {
    count_keys([offset = frame_offset + tag->offset](const uint8_t* agent) { return agent[offset]; });
  } else {
    count_keys([&](const uint8_t* agent) { return uint8_t(table.point_of(agent + frame_offset)); });
  }
  sort_by_keys(agents, keys, places, grouped);
}

bool is_worth_grouping(const vm::Program& program, uint32_t kind) {
  return program.module().kinds[kind].waits.points.size() > kIdlePoints;
}

void fetch_rows(std::span<uint8_t* const> agents, const vm::InputBinding& input) {
  const auto [base, stride] = input;
  for (uint8_t* agent : agents) vm::prefetch(base + stride * vm::header_of(agent).row);
}

}  // namespace bhv::runtime
