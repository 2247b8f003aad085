#include "compiler/middle/lower/plan.h"

#include <algorithm>

#include "compiler/middle/lower/scalars.h"

namespace bhv::lower {

bool takes_activities(const sema::Behavior& behavior) {
  return std::any_of(behavior.parameters.begin(), behavior.parameters.end(), [](const sema::Parameter& each) {
    return each.local->type->kind == sema::TypeKind::Activity || sema::is_activity_list(each.local->type);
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

sema::Combinator Node::combinator() const {
  const auto* spread = std::get_if<sema::activity::Spread>(&activity->node);
  return spread != nullptr ? spread->combinator : source<sema::activity::Combine>().combinator;
}

bool Node::has_rules_each_tick() const { return std::ranges::any_of(rules, &RulePlan::is_checked_each_tick); }

ForLayout::ForLayout(const Node& loop) {
  const auto& written = loop.source<sema::activity::For>();
  source = loop.offset + size_of(*written.variable->type);
  position = source + size_of(*written.source->type);
}

OutcomeLayout::OutcomeLayout(const Node& action) {
  const sema::Outcome& outcome = action.as<sema::Action>().outcome;
  reason = action.frame_end - size_if_any(outcome.reason);
  result = reason - size_if_any(outcome.result);
}

uint32_t size_if_any(const sema::Type* type) { return type != nullptr ? size_of(*type) : 0; }

}  // namespace bhv::lower
