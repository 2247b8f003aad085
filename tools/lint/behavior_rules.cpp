// The rules about a behavior's states, and about the order of its rules.
#include <algorithm>
#include <set>
#include <utility>

#include "tools/lint/context.h"
#include "tools/lint/flow.h"
#include "tools/lint/suspension_rules.h"

namespace bhv::lint {
namespace {

using namespace sema;

// The behaviors and lists that are started somewhere, and only where something can cancel them.
Survey::Declarations find_supervised(const Survey& survey) {
  Survey::Declarations supervised;
  Survey::Declarations unsupervised;
  for (auto caller = survey.order().rbegin(); caller != survey.order().rend(); ++caller) {
    if (unsupervised.contains(*caller)) supervised.erase(*caller);
    const bool is_supervised = supervised.contains(*caller);
    for (const Uses::Start& start : survey.uses_of(**caller).starts)
      (is_supervised || start.can_be_cancelled ? supervised : unsupervised).insert(start.callee);
  }
  return supervised;
}

std::string_view indentation_at(std::string_view text, uint32_t offset) {
  const size_t start = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  return text.substr(start, text.find_first_not_of(" \t", start) - start);
}

class VariantChecker {
 public:
  VariantChecker(Context& context, Flow& flow, bool is_supervised)
      : context_(context), flow_(flow), logic_(flow.conditions.logic), is_supervised_(is_supervised) {}

  void run() {
    check_order(flow_.rules, {});
    check_handlers(flow_.rules);
    for (const RuleCheck& each : flow_.rules) {
      if (each.is_live && is_transition(*each.rule))
        common_exits_.insert(each.rule->effect == Effect::GoTo ? each.rule->target : UINT32_MAX);
    }
    for (uint32_t index = 0; index < flow_.states.size(); ++index) {
      const StateFlow& state = flow_.states[index];
      check_order(state.rules, flow_.rules);
      if (!state.may_be_reached) report_unreachable(index);
      if (!state.is_reachable) continue;
      check_endless(index);
      if (flow_.states.size() == 1) continue;
      check_way_out(index);
      check_success(index);
    }
  }

 private:
  const State& source(uint32_t state) const { return flow_.variant.states[state]; }

  void check_order(const std::vector<RuleCheck>& checks, const std::vector<RuleCheck>& outer) {
    for (const RuleCheck& check : checks) {
      // A condition that cannot hold has a rule of its own.
      if (check.is_live || !logic_.is_possible(check.condition)) continue;
      Finding& finding = context_.warn(Code::ShadowedRule, check.rule->head, "this rule can never fire");
      finding.with_help("put the narrower rule first, or remove this one");
      const RuleCheck* cause = find_cause(check, checks);
      if (cause == nullptr) cause = find_cause(check, outer);
      if (cause == nullptr) {
        finding.note("whenever it holds, one of the rules that are checked before it does too");
      } else {
        finding.note(cause->rule->head, "whenever it holds, this rule has already fired");
      }
    }
  }

  const RuleCheck* find_cause(const RuleCheck& shadowed, const std::vector<RuleCheck>& candidates) {
    const Rule& rule = *shadowed.rule;
    for (const RuleCheck& other : candidates) {
      if (&other == &shadowed && !rule.is_for_outcome()) break;
      const bool is_before =
          !other.rule->is_for_outcome() || (other.rule->is_for(rule.trigger) && &other < &shadowed);
      const bool is_in_the_way =
          other.rule->effect == Effect::Consume
              ? other.rule->pattern.message == rule.pattern.message && !takes_plain_message(rule) &&
                    logic_.implies(shadowed.condition, other.condition)
              : logic_.implies(shadowed.holds, other.holds) && logic_.is_possible(shadowed.holds);
      if (is_before && other.is_live && is_in_the_way) return &other;
      if (logic_.is_exhausted()) break;
    }
    return nullptr;
  }

  void report_unreachable(uint32_t index) {
    if (leads_here_.empty()) find_rules_by_target();
    Finding& finding = context_.warn(Code::UnreachableState, source(index).range,
                                     "the state {} can never be entered", quote(source(index).name));
    if (const Rule* rule = leads_here_[index]) {
      finding.note(rule->head, "this rule leads to it, but never fires");
    } else {
      finding.with_help("add a rule that leads to it, or remove it");
    }
  }

  void find_rules_by_target() {
    leads_here_.resize(flow_.states.size());
    const auto add = [&](const std::vector<Rule>& rules, uint32_t from) {
      for (const Rule& rule : rules) {
        if (rule.effect == Effect::GoTo && rule.target != from) leads_here_[rule.target] = &rule;
      }
    };
    add(flow_.variant.rules, UINT32_MAX);
    for (uint32_t index = 0; index < flow_.states.size(); ++index) add(source(index).rules, index);
  }

  void check_handlers(const std::vector<RuleCheck>& checks) {
    for (const RuleCheck& each : checks) {
      if (!each.rule->handler || !each.is_live || context_.endings.of(*each.rule->handler).may_end())
        continue;
      context_
          .warn(Code::EndlessInterrupt, each.rule->handler->range,
                "this handler can never end, so what it interrupts never resumes")
          .with_help("give it a limit with `for`, or make it a state and go there with `->`");
    }
  }

  void check_endless(uint32_t index) {
    const StateFlow& state = flow_.states[index];
    check_handlers(state.rules);
    if (!state.activity.always_shields) return;
    for (const std::vector<RuleCheck>* checks : {&std::as_const(flow_.rules), &state.rules}) {
      for (const RuleCheck& each : *checks) {
        const Rule& rule = *each.rule;
        const bool leads_here = checks == &flow_.rules && rule.effect == Effect::GoTo && rule.target == index;
        if (rule.is_urgent || rule.effect == Effect::Consume || rule.is_for_outcome() || !each.is_live ||
            leads_here || !starved_.insert(&rule).second)
          continue;
        context_
            .warn(Code::StarvedRule, rule.head, "an `atomic` that never ends holds this rule off for good")
            .note(source(index).activity->range, "once this has started, the rule is not checked again")
            .with_help("make the rule `urgent`, or write `loop atomic A` in place of `atomic loop A`");
      }
    }
  }

  void check_way_out(uint32_t index) {
    const StateFlow& state = flow_.states[index];
    const auto leaves = [&](const RuleCheck& each) {
      const Rule& rule = *each.rule;
      // A rule that cannot fire has been reported as the cause.
      const bool counts = !each.is_live || Flow::is_taken(each, state);
      return counts && is_transition(rule) && (rule.effect != Effect::GoTo || rule.target != index);
    };
    if (is_supervised_ || state.may_succeed_unhandled || state.may_fail_unhandled ||
        common_exits_.size() > common_exits_.count(index) || std::ranges::any_of(state.rules, leaves))
      return;
    context_
        .warn(Code::DeadEndState, source(index).range, "the state {} has no way out",
              quote(source(index).name))
        .with_help(
            "add a rule that leaves it; if it is meant to be final, mark it `// bhv: allow(dead-end-state)`");
  }

  void check_success(uint32_t index) {
    const State& state = source(index);
    // A state that ends the behavior with its result does so on purpose.
    if (!flow_.states[index].may_succeed_unhandled || flow_.variant.behavior->outcome.result != nullptr ||
        std::ranges::any_of(state.rules, [](const Rule& rule) { return rule.is_for(Trigger::Success); }))
      return;
    Finding& finding =
        context_.warn(Code::ImplicitEnd, state.range, "when the activity of {} succeeds, all of {} ends",
                      quote(state.name), quote(flow_.variant.behavior->name));
    finding.with_help("say where it goes with `on success -> State`, or add `on success -> succeed`");
    if (!has_state_named_succeed_) finding.safe_fix = add_last_rule(state, "on success -> succeed");
  }

  Replacement add_last_rule(const State& state, const std::string& rule) const {
    const uint32_t file = state.range.file;
    const std::string_view text = context_.sources.file(file).text;
    const std::vector<SourceRange>& extents = context_.outline.files[file].states;
    const uint32_t brace =
        std::ranges::upper_bound(extents, state.range.begin, {}, &SourceRange::end)->end - 1;
    const auto at = uint32_t(text.find_last_not_of(" \t", brace - 1) + 1);
    if (text[at - 1] == '\n')
      return {{file, at, at}, std::string(indentation_at(text, state.activity->range.begin)) + rule + "\n"};
    return {{file, at, at}, (text[at - 1] == ';' ? " " : "; ") + rule};
  }

  Context& context_;
  Flow& flow_;
  Logic& logic_;
  bool is_supervised_;
  bool has_state_named_succeed_ = std::ranges::count(flow_.variant.states, "succeed", &State::name) > 0;
  std::set<uint32_t> common_exits_;  // where the behavior's own rules lead; UINT32_MAX for its end
  std::vector<const Rule*> leads_here_;
  std::set<const Rule*> starved_;
};

}  // namespace

void check_behaviors(Context& context) {
  const Survey::Declarations supervised = find_supervised(context.survey);
  const SuspensionChecker suspensions(context);
  for (const Declaration* declaration : context.survey.order()) {
    if (declaration->kind == DeclarationKind::TaskList)
      context.endings.add(*static_cast<const TaskList*>(declaration));
    if (declaration->kind != DeclarationKind::Behavior) continue;
    const auto& behavior = *static_cast<const Behavior*>(declaration);
    Ending ending{.always_shields = true, .is_open = context.is_library() && !behavior.is_private};
    for (const Variant& variant : behavior.variants) {
      Flow flow(variant, context.survey, context.endings);
      ending.add_alternative(flow.ending);
      VariantChecker(context, flow, supervised.contains(&behavior)).run();
      check_cycles(context, flow);
      check_undone_transitions(context, flow);
      check_first_state(context, flow);
      suspensions.check(flow);
    }
    context.endings.add(behavior, ending);
  }
}

}  // namespace bhv::lint
