#include "tools/lint/suspension_rules.h"

#include <vector>

namespace bhv::lint {

using namespace sema;

SuspensionChecker::SuspensionChecker(Context& context) : context_(context) {
  const Survey& survey = context.survey;
  Survey::Declarations started;
  // Callers come before their callees.
  for (auto caller = survey.order().rbegin(); caller != survey.order().rend(); ++caller) {
    if (!started.contains(*caller)) uncancellable_.emplace(*caller, nullptr);
    const auto found = uncancellable_.find(*caller);
    const bool is_uncancellable = found != uncancellable_.end();
    const Rule* outer = is_uncancellable ? found->second : nullptr;
    for (const Uses::Start& start : survey.uses_of(**caller).starts) {
      started.insert(start.callee);
      if (!is_uncancellable || start.can_be_cancelled) continue;
      const Rule*& interrupt = uncancellable_[start.callee];
      if (interrupt == nullptr) interrupt = start.interrupt;
      if (interrupt == nullptr && !start.is_in_atomic) interrupt = outer;
    }
  }
}

void SuspensionChecker::check(const Flow& flow) const {
  const auto found = uncancellable_.find(flow.variant.behavior);
  if (found == uncancellable_.end()) return;
  for (uint32_t index = 0; index < flow.states.size(); ++index) check_state(flow, index, found->second);
}

void SuspensionChecker::check_state(const Flow& flow, uint32_t index, const Rule* outer_interrupt) const {
  const StateFlow& state = flow.states[index];
  const Ending& activity = state.activity;
  // A shield keeps the interrupt away.
  if (!state.is_reachable || activity.may_shield || activity.is_open || state.may_succeed_unhandled ||
      state.may_fail_unhandled)
    return;

  const Rule* first_exit = nullptr;
  const Rule* interrupt = outer_interrupt;
  for (const std::vector<RuleCheck>* checks : {&flow.rules, &state.rules}) {
    for (const RuleCheck& each : *checks) {
      const Rule& rule = *each.rule;
      if (!Flow::is_taken(each, state)) continue;
      // The state's own interrupt hides only the rules below it.
      if (rule.effect == Effect::Interrupt && first_exit == nullptr && interrupt == nullptr)
        interrupt = &rule;
      if (!is_transition(rule) || (rule.effect == Effect::GoTo && rule.target == index)) continue;
      if (!takes_plain_message(rule)) return;
      if (first_exit == nullptr) first_exit = &rule;
    }
  }
  if (first_exit == nullptr || interrupt == nullptr) return;
  const std::string message = quote(first_exit->pattern.message->name);
  context_
      .warn(Code::MissedMessage, first_exit->head,
            "{} can miss {} while it is suspended, and then wait for ever",
            quote(flow.variant.behavior->name), message)
      .note(interrupt->head,
            fmt::format("this interrupt suspends the state {}", quote(flow.variant.states[index].name)))
      .with_help(
          fmt::format("declare {} as `queued`, or give the state another way out, such as `after`", message));
}

}  // namespace bhv::lint
