#include "vm/verify/wait_table_verifier.h"

#include <algorithm>

namespace bhv::vm {
namespace {

// These give what is wrong, or null.

const char* check_tags(const WaitTable& table, uint32_t frame_size) {
  if (table.tags.empty()) return "has no tag";
  if (table.points.size() > kMaxWaitPoints) return "has too many points";
  uint64_t end = 0;
  for (const WaitTag& tag : table.tags) {
    if (uint64_t{tag.offset} + 2 > frame_size) return "has a tag outside its frame";
    if (tag.point_count == 0 || tag.first_point != end) return "has points that do not fit its tags";
    end += tag.point_count;
  }
  return end == table.points.size() ? nullptr : "has points that do not fit its tags";
}

const char* check_tree(const WaitTable& table) {
  uint32_t reached = 1;  // the number of tags that a walk can reach so far
  uint32_t depth = 1;
  uint32_t level_end = 1;
  for (uint32_t index = 0; index < table.tags.size(); ++index) {
    if (index >= reached) return "is not a tree";
    if (index == level_end) {
      level_end = reached;
      if (++depth > kMaxWaitDepth) return "is too deep";
    }
    const WaitTag& tag = table.tags[index];
    for (const WaitPoint& point : table.points.subspan(tag.first_point, tag.point_count)) {
      if (point.next_tag != 0 && point.next_tag != reached++) return "is not a tree";
    }
  }
  return reached == table.tags.size() ? nullptr : "is not a tree";
}

const char* check_resume(const WaitTable& table, const Function& turn) {
  if (table.resume == WaitTable::kNoResume) return nullptr;
  const auto is_switched_on = [&](const WaitTag& tag) {
    return turn.code[table.resume].operands[0] == frame_slot(tag.offset);
  };
  const bool fits = table.resume < turn.code.size() && turn.code[table.resume].op == Op::SwitchTag &&
                    std::any_of(table.tags.begin(), table.tags.end(), is_switched_on);
  return fits ? nullptr : "does not resume at a switch on one of its tags";
}

}  // namespace

bool verify_wait_table(const Module& module, const Kind& kind, LoadError& error) {
  const char* problem = check_tags(kind.waits, kind.action_slots_offset - kind.frame_offset);
  if (problem == nullptr) problem = check_tree(kind.waits);
  if (problem == nullptr) problem = check_resume(kind.waits, module.functions[kind.turn]);
  return problem == nullptr ||
         error.fail(LoadProblem::Corrupt, "the bytecode is invalid: the wait table of %.80s %s",
                    kind.name.data(), problem);
}

}  // namespace bhv::vm
