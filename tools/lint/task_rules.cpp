// The rules about task lists and personalities.
#include <algorithm>

#include "tools/lint/conditions.h"
#include "tools/lint/context.h"

namespace bhv::lint {
namespace {

using namespace sema;

bool is_never_positive(const Expr& weight, const Survey& survey) {
  Conditions conditions(survey);
  Moment moment;
  const Conditions::Operand value = conditions.value(weight, moment);
  return !value.has_named_constant && !conditions.logic.values_of(value.term).meets({1, kInfinity});
}

void check_shares(Context& context, const TaskList& list) {
  for (const Task& task : list.tasks) {
    if (task.weight ? !is_never_positive(*task.weight, context.survey) : task.hundredths != 0) continue;
    context
        .warn(Code::ZeroShare, task.range, "this task is never chosen, as its {}",
              task.weight ? "weight is never above zero" : "share is 0%")
        .with_help("give it a share, or remove it");
  }
}

// A list that a state runs is cancelled with the state, so only those that `manage_tasks()` runs are judged.
void check_endless_tasks(Context& context) {
  std::vector<const Declaration*> waiting;
  for (const Declaration* owner : context.survey.order()) {
    if (owner->kind != DeclarationKind::Personality && owner->kind != DeclarationKind::Script) continue;
    for (const Uses::Start& start : context.survey.uses_of(*owner).starts) waiting.push_back(start.callee);
  }
  for (Survey::Declarations seen; !waiting.empty();) {
    const auto* list = static_cast<const TaskList*>(waiting.back());
    waiting.pop_back();
    if (!seen.insert(list).second) continue;
    for (const Task& task : list->tasks) {
      const Ending ending = context.endings.of(*task.activity);
      const auto* inner = std::get_if<activity::Tasks>(&task.activity->node);
      if (inner != nullptr && !task.gives_way) {
        waiting.push_back(inner->list);
      } else if (!ending.may_end() && (!task.gives_way || ending.always_shields)) {
        context.warn(Code::EndlessTask, task.range, "this task never ends and never gives way")
            .note("once it is chosen, a change of cell, node or target has no effect")
            .with_help(ending.always_shields ? "its `atomic` never ends; give the task a limit with `for`"
                                             : "mark it `interruptible`, or give it a limit with `for`");
      }
    }
  }
}

void check_cells(Context& context, const Personality& personality) {
  for (uint32_t entry = 0; entry < personality.entries.size(); ++entry) {
    if (std::ranges::any_of(personality.cells,
                            [&](const auto& row) { return std::ranges::count(row, entry) > 0; }))
      continue;
    context
        .warn(Code::ShadowedCell, personality.entries[entry].head,
              "this entry is never used, as those above it cover all its cells")
        .with_help("the first entry that fits wins, so put the narrower one first, or remove this one");
  }
}

}  // namespace

void check_tasks(Context& context) {
  for (const TaskList& list : context.program.task_lists) check_shares(context, list);
  check_endless_tasks(context);
  for (const Personality& personality : context.program.personalities) check_cells(context, personality);
}

}  // namespace bhv::lint
