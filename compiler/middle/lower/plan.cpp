#include "compiler/middle/lower/plan.h"

#include <algorithm>

namespace bhv::lower {

bool takes_activities(const sema::Behavior& behavior) {
  return std::any_of(behavior.parameters.begin(), behavior.parameters.end(), [](const sema::Parameter& each) {
    return each.local->type->kind == sema::TypeKind::Activity;
  });
}

std::optional<uint32_t> Environment::offset_of(const sema::Local* local) const {
  if (const auto found = offsets.find(local); found != offsets.end()) return found->second;
  return outer != nullptr ? outer->offset_of(local) : std::nullopt;
}

const ActivityArgument& Environment::argument(const sema::Local* parameter) const {
  return activities.contains(parameter) || outer == nullptr ? activities.at(parameter)
                                                            : outer->argument(parameter);
}

bool RulePlan::is_checked_each_tick() const {
  switch (rule->trigger) {
    case sema::Trigger::When:
    case sema::Trigger::Else:
    case sema::Trigger::After:
    case sema::Trigger::Message: return true;
    case sema::Trigger::Success:
    case sema::Trigger::Failure: break;
  }
  return false;
}

bool Node::has_after_rule() const {
  return std::any_of(rules.begin(), rules.end(),
                     [](const RulePlan& plan) { return plan.rule->trigger == sema::Trigger::After; });
}

}  // namespace bhv::lower
