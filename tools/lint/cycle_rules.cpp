// The rules about transitions that follow each other at once.
//
// That two conditions can hold together is not enough for a warning, since the game may never let them. One
// must force the others, or all must be ranges of the same value.
#include <algorithm>

#include "tools/lint/context.h"
#include "tools/lint/flow.h"

namespace bhv::lint {
namespace {

using namespace sema;

constexpr size_t kLongestCycle = 64;
constexpr size_t kMostSteps = 100'000;

// The values that the formulas test, unless one may differ from call to call.
std::optional<size_t> count_values(Logic& logic, const std::vector<Formula>& formulas) {
  std::set<Term> terms;
  for (const Formula each : formulas) {
    for (const Term term : logic.terms_in(each)) terms.insert(term);
  }
  if (std::ranges::any_of(terms, [&](Term term) { return logic.is_fresh(term); })) return std::nullopt;
  return terms.size();
}

class CycleFinder {
 public:
  CycleFinder(Context& context, Flow& flow)
      : context_(context),
        flow_(flow),
        logic_(flow.conditions.logic),
        moves_(flow.states.size()),
        is_spent_(flow.states.size()) {}

  void run() {
    for (uint32_t state = 0; state < moves_.size(); ++state) find_moves(state);
    for (first_ = 0; first_ < moves_.size(); ++first_) {
      if (!is_spent_[first_]) follow(first_, logic_.negation(flow_.is_shielded));
    }
  }

 private:
  struct Move {
    uint32_t from;
    const RuleCheck* check;
    Formula trigger;  // its condition; for `else`, that no `when` above it holds
  };

  bool is_idle(const Block& block) const { return context_.survey.effects_of(block).changes_nothing(); }

  // A cycle that changes something does work, and may be counting its rounds.
  void find_moves(uint32_t index) {
    const State& state = flow_.variant.states[index];
    if (!flow_.states[index].is_reachable || !is_idle(state.enter) || !is_idle(state.exit)) return;
    // These have new values in each round.
    if (!state.parameters.empty() || !state.locals.empty()) return;
    Formula otherwise = Formula::True;
    for (const RuleCheck& check : flow_.states[index].rules) {
      const Rule& rule = *check.rule;
      if (rule.condition && !context_.survey.effects_of(*rule.condition).changes_nothing()) return;
      // With `when c -> Same`, the state starts anew once c is over, which has its uses.
      const bool restarts = rule.target == index && rule.trigger == Trigger::When;
      if (is_plain_move(rule) && check.is_live && !restarts && is_idle(rule.body))
        moves_[index].push_back({index, &check, rule.condition ? check.condition : otherwise});
      if (rule.trigger == Trigger::When) otherwise = logic_.both(otherwise, logic_.negation(check.condition));
    }
  }

  // Gives true once it has reported a cycle through the path so far.
  bool follow(uint32_t state, Formula so_far) {
    if (path_.size() == kLongestCycle) return false;
    is_spent_[state] = true;
    for (const Move& move : moves_[state]) {
      const uint32_t next = move.check->rule->target;
      if (++steps_ > kMostSteps) break;
      if (next != first_ && (next < first_ || is_spent_[next] || moves_[next].empty())) continue;
      const Formula further = logic_.both(so_far, move.check->fires);
      if (!logic_.is_possible(further)) continue;
      path_.push_back(move);
      const bool is_reported = next == first_ ? report() : follow(next, further);
      path_.pop_back();
      if (is_reported) return true;
    }
    is_spent_[state] = false;
    return false;
  }

  bool is_forced() {
    std::vector<Formula> triggers;
    Formula all = Formula::True;
    for (const Move& move : path_) all = logic_.both(all, triggers.emplace_back(move.trigger));
    const std::optional<size_t> count = count_values(logic_, triggers);
    return count && (*count <= 1 ||
                     std::ranges::any_of(triggers, [&](Formula each) { return logic_.implies(each, all); }));
  }

  // States without `do` that come round by `else` to look at their other rules again lose nothing by it.
  bool is_polling() const {
    bool has_other_rules = !flow_.rules.empty();
    for (const Move& move : path_) {
      const State& state = flow_.variant.states[move.from];
      if (state.activity || move.check->rule->trigger != Trigger::Else) return false;
      has_other_rules |= &state.rules.front() != move.check->rule;
    }
    return has_other_rules;
  }

  bool report() {
    if (is_polling() || !is_forced()) return false;
    const auto name = [&](uint32_t state) { return quote(flow_.variant.states[state].name); };
    std::string route;
    for (const Move& move : path_) route += name(move.from) + " -> ";
    Finding& finding = context_.warn(Code::BusyCycle, path_[0].check->rule->head,
                                     "{}{} can go round on every tick and do nothing", route, name(first_));
    for (size_t i = 1; i < path_.size(); ++i)
      finding.note(path_[i].check->rule->head,
                   fmt::format("{} is left at once by this rule", name(path_[i].from)));
    finding.with_help(
        "rules are checked before a state's activity runs; make the conditions exclude each other, "
        "or leave by `on success` or `after`");
    return true;
  }

  Context& context_;
  Flow& flow_;
  Logic& logic_;
  std::vector<std::vector<Move>> moves_;
  std::vector<bool> is_spent_;  // on the path, or on a cycle that is reported
  std::vector<Move> path_;
  uint32_t first_ = 0;
  size_t steps_ = 0;
};

// `leaving` is what the exit from the rule's state does. A behavior's own rule has no `from`.
void check_transition(Context& context, Flow& flow, const RuleCheck& check, const Effects& leaving,
                      std::optional<uint32_t> from) {
  Conditions& conditions = flow.conditions;
  Logic& logic = conditions.logic;
  const Rule& rule = *check.rule;
  if (rule.effect != Effect::GoTo || rule.target == from || logic.is_exhausted()) return;
  const State& target = flow.variant.states[rule.target];
  // Such a state has done all its work once it is entered.
  if (!target.activity && target.rules.empty() && !target.enter.empty()) return;

  Moment moment = check.moment;
  Effects effects = leaving;
  effects.changes_world |= rule.trigger == Trigger::Message;
  effects.add(context.survey.effects_of(rule.arguments));
  effects.add(context.survey.effects_of(target.locals));
  effects.add(context.survey.effects_of(rule.body));
  effects.add(context.survey.effects_of(target.enter));
  conditions.pass(effects, moment);

  Formula undecided = check.fires;
  Formula stays = Formula::False;
  const Rule* culprit = nullptr;
  const Rule* overlapping = nullptr;
  for (const RuleCheck& each : flow.rules) {
    const Rule& next = *each.rule;
    if (!is_plain_move(next)) {
      if (next.effect == Effect::Consume) conditions.pass(context.survey.effects_of(next.body), moment);
      if (next.condition) conditions.pass(context.survey.effects_of(*next.condition), moment);
      continue;
    }
    const Formula holds = next.condition ? conditions.holds(*next.condition, moment) : Formula::True;
    const Formula fires = logic.both(undecided, holds);
    undecided = logic.both(undecided, logic.negation(holds));
    if (next.target == rule.target) {
      stays = logic.either(stays, fires);
    } else if (logic.is_possible(fires)) {
      if (culprit == nullptr || next.target == from) culprit = &next;
      if (next.target == from && is_plain_move(rule) && rule.condition && next.condition &&
          count_values(logic, {check.condition, holds}) == 1)
        overlapping = &next;
    }
  }
  const bool is_always = culprit != nullptr && logic.is_impossible(logic.either(stays, undecided));
  if (!is_always && overlapping == nullptr) return;
  context
      .warn(Code::UndoneTransition, rule.head, "a rule of the behavior undoes this move to {} at once",
            quote(target.name))
      .note((is_always ? culprit : overlapping)->head,
            is_always ? "this rule is checked again in the new state, and leads away from it"
                      : "wherever its range overlaps the other's, this rule leads straight back")
      .with_help("narrow the behavior's rule, or move it into the states that need it");
}

}  // namespace

void check_cycles(Context& context, Flow& flow) { CycleFinder(context, flow).run(); }

void check_undone_transitions(Context& context, Flow& flow) {
  if (std::ranges::none_of(flow.variant.rules, is_plain_move)) return;
  Effects any_exit;
  for (uint32_t index = 0; index < flow.states.size(); ++index) {
    const StateFlow& state = flow.states[index];
    const Effects exit = context.survey.effects_of(flow.variant.states[index].exit);
    any_exit.add(exit);
    for (const RuleCheck& each : state.rules) {
      if (state.is_reachable && Flow::is_taken(each, state))
        check_transition(context, flow, each, exit, index);
    }
  }
  for (const RuleCheck& each : flow.rules) {
    if (each.is_live && !is_plain_move(*each.rule))
      check_transition(context, flow, each, any_exit, std::nullopt);
  }
}

}  // namespace bhv::lint
