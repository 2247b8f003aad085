// There is no recursion, so every temporary can have a fixed address. The passes can then inline and copy
// code without knowing about temporaries.
#include <algorithm>
#include <ranges>

#include "compiler/middle/ir/passes.h"

namespace bhv::ir {

TooLarge too_many_temporaries(SourceRange range) {
  return {range, "the local structs, enums and lists of a chain of calls need more than " +
                     std::to_string(vm::kMaxTemporarySize >> 20) + " MiB"};
}

void place_temporaries(Program& program) {
  program.module.temporary_words = (program.outcome_size + 7) / 8;
  if (std::ranges::all_of(program.functions, [](const Function& each) { return each.temporary_size == 0; }))
    return;
  std::vector<uint32_t> starts(program.functions.size(), program.module.temporary_words * 8);
  std::vector<uint32_t> order = callees_first(program);
  // That order ignores the calls of these functions, which nothing calls in turn.
  std::ranges::stable_partition(order,
                                [&](uint32_t index) { return !program.functions[index].is_for_patches; });
  for (const uint32_t index : std::views::reverse(order)) {
    Function& function = program.functions[index];
    const uint32_t end = starts[index] + function.temporary_size;
    if (end > vm::kMaxTemporarySize) throw too_many_temporaries(function.range);
    program.module.temporary_words = std::max(program.module.temporary_words, (end + 7) / 8);
    for (Block& block : function.blocks) {
      for (Instruction& each : block) {
        if (each.op == vm::Op::Const32 && each.is_temporary) each.operands[1] += starts[index];
        if (is_call(each.op)) starts[each.operands[0]] = std::max(starts[each.operands[0]], end);
      }
    }
  }
}

}  // namespace bhv::ir
