#include "tools/lint/survey.h"

#include <algorithm>
#include <utility>

#include "compiler/front/model/visit.h"
#include "compiler/front/model/walker.h"
#include "compiler/front/sema/graph.h"

namespace bhv::lint {

using namespace sema;

namespace {

// Along a chain of calls, exact sets would grow with the square of its length.
constexpr size_t kMostDataTracked = 64;

bool has_early_exit(const std::vector<Rule>& rules) {
  return std::ranges::any_of(rules,
                             [](const Rule& rule) { return is_transition(rule) && !rule.is_for_outcome(); });
}

const Rule* first_interrupt(const std::vector<Rule>& rules) {
  const auto first = std::ranges::find(rules, Effect::Interrupt, &Rule::effect);
  return first != rules.end() ? &*first : nullptr;
}

// Whether the activity can cancel an activity inside it.
bool can_cancel_child(const Activity& whole) {
  using namespace activity;
  return std::visit(Overloaded{
                        [](const OneOf<Timed, While, Spread> auto&) { return true; },
                        [](const Combine& combine) {
                          return combine.combinator != Combinator::Sequence &&
                                 combine.combinator != Combinator::Fallback;
                        },
                        // A callee may do anything with an activity that it is given.
                        [](const Call& call) {
                          return !std::ranges::all_of(call.arguments, [](const CallArgument& each) {
                            return std::holds_alternative<ExprPtr>(each);
                          });
                        },
                        [](const OneOf<Invalid, Tasks, ManageTasks, Wait, Until, Check, Run, Loop, Atomic,
                                       Cooldown, If, Match, For, Try, Let, Pick> auto&) { return false; },
                    },
                    whole.node);
}

// What the statement itself changes, apart from its children.
struct Change {
  const Expr* place = nullptr;  // the LocalRef, VariableRef or Field that it writes
  bool changes_world = false;
};

// The variable, local or board's field that a place is part of.
const Expr* root_of(const ExprPtr& place) {
  if (const auto* field = std::get_if<expr::RecordField>(&place->node)) return root_of(field->record);
  if (const auto* element = std::get_if<expr::ListElement>(&place->node)) return root_of(element->list);
  if (const auto* entry = std::get_if<expr::MapEntry>(&place->node)) return entry->map.get();
  return place.get();
}

Change change_by(const Stmt& statement) {
  using namespace stmt;
  const auto writes = [](const ExprPtr& place) { return Change{.place = root_of(place)}; };
  return std::visit(
      Overloaded{
          [&](const Assign& assign) { return writes(assign.target); },
          [&](const Remove& remove) { return writes(remove.entry); },
          [&](const OneOf<Insert, Clear> auto& change) { return writes(change.list); },
          [](const OneOf<Send, Discard, ClearCooldown, Become, Use> auto&) {
            return Change{.changes_world = true};
          },
          [](const OneOf<Declare, Evaluate, If, Match, ForRange, ForEach, Break, Continue, Return> auto&) {
            return Change{};
          },
          // These stand only in tests, which the survey does not visit.
          [](const OneOf<Seed, Step, ChangeLife, With, Place, Tick, TickUntil, Expect, ExpectFault,
                         StubAction, StubFunction> auto&) { return Change{}; },
      },
      statement.node);
}

class UseFinder : public Walker {
 public:
  Uses uses;

  void expression(const Expr& expression) override {
    if (const auto* call = std::get_if<expr::Call>(&expression.node))
      uses.calls.push_back(&original_of(*call->function));
    if (const auto* count = std::get_if<expr::Pending>(&expression.node))
      uses.noticed.push_back(count->message);
    if (std::holds_alternative<expr::Field>(expression.node)) uses.fields.push_back(&expression);
    Walker::expression(expression);
  }

  void statement(const Stmt& statement) override {
    const auto* node = &statement.node;
    if (std::holds_alternative<stmt::Send>(*node)) uses.sends.push_back(&statement);
    if (const auto* discard = std::get_if<stmt::Discard>(node)) uses.taken.push_back(discard->message);
    if (const auto* become = std::get_if<stmt::Become>(node)) uses.becomes.push_back(become->value);
    if (const auto* use = std::get_if<stmt::Use>(node); use != nullptr && use->choice != nullptr)
      uses.switches.push_back(use->choice);
    if (const Expr* place = change_by(statement).place) {
      if (const auto* field = std::get_if<expr::Field>(&place->node))
        uses.written_fields.push_back(field->field);
    }
    Walker::statement(statement);
  }

  void activity(const Activity& activity) override {
    uses.manages_tasks |= std::holds_alternative<activity::ManageTasks>(activity.node);
    const Uses::Start outer = around_;
    if (std::holds_alternative<activity::Atomic>(activity.node)) {
      around_.is_in_atomic = true;
      around_.interrupt = nullptr;
    }
    within(can_cancel_child(activity), [&] { Walker::activity(activity); });
    around_ = outer;
  }

  void variant(const Variant& variant) override {
    around_.interrupt = first_interrupt(variant.rules);
    within(has_early_exit(variant.rules), [&] { Walker::variant(variant); });
  }
  void state(const State& state) override {
    const Rule* of_behavior = around_.interrupt;
    if (of_behavior == nullptr) around_.interrupt = first_interrupt(state.rules);
    within(has_early_exit(state.rules), [&] { Walker::state(state); });
    around_.interrupt = of_behavior;
  }
  void task(const Task& task) override {
    within(task.gives_way, [&] { Walker::task(task); });
  }

  void rule(const Rule& rule) override {
    if (rule.trigger == Trigger::Message) {
      uses.noticed.push_back(rule.pattern.message);
      uses.taken.push_back(rule.pattern.message);
    }
    // Only the interrupts above a rule can suspend its handler.
    const Rule* first = around_.interrupt;
    if (first == &rule) around_.interrupt = nullptr;
    Walker::rule(rule);
    around_.interrupt = first;
  }

  void handler(const AgentKind::Handler& handler) override {
    uses.noticed.push_back(handler.pattern.message);
    Walker::handler(handler);
  }

  void starts(const Declaration& callee) override {
    if (callee.kind != DeclarationKind::Action)
      uses.starts.emplace_back(around_).callee = &original_of(callee);
  }

 private:
  template <typename Walk>
  void within(bool cancels, Walk walk) {
    const bool outer = std::exchange(around_.can_be_cancelled, around_.can_be_cancelled || cancels);
    walk();
    around_.can_be_cancelled = outer;
  }

  Uses::Start around_{};  // what holds for a start at the current place
};

class EffectFinder : public Walker {
 public:
  explicit EffectFinder(const Survey& survey) : survey_(survey) {}

  Effects effects;

  void expression(const Expr& expression) override {
    if (const auto* call = std::get_if<expr::Call>(&expression.node))
      effects.add(survey_.effects_of(*call->function));
    if (const auto* call = std::get_if<expr::BuiltinCall>(&expression.node))
      effects.add(effects_of(call->builtin));
    Walker::expression(expression);
  }

  void statement(const Stmt& statement) override {
    const Change change = change_by(statement);
    effects.changes_world |= change.changes_world;
    if (const Expr* place = change.place) {
      if (const auto* local = std::get_if<expr::LocalRef>(&place->node)) {
        effects.locals.insert(local->local);
      } else if (const auto* variable = std::get_if<expr::VariableRef>(&place->node)) {
        effects.data.insert(variable->variable);
      } else {
        effects.data.insert(std::get<expr::Field>(place->node).field);
      }
    }
    Walker::statement(statement);
  }

 private:
  const Survey& survey_;
};

}  // namespace

const Expr* place_written_by(const Stmt& statement) { return change_by(statement).place; }

bool is_transition(const Rule& rule) {
  return rule.effect != Effect::Interrupt && rule.effect != Effect::Consume;
}
bool takes_plain_message(const Rule& rule) {
  return rule.trigger == Trigger::Message && !rule.pattern.message->is_queued;
}

Effects effects_of(Builtin builtin) {
  switch (builtin) {
    case Builtin::TimeInState:  // it starts again with each transition
    case Builtin::Random:
    case Builtin::RandomInt:
    case Builtin::Chance: return {.is_unrepeatable = true};
    case Builtin::AddTarget:
    case Builtin::RemoveTarget:
    case Builtin::Join:
    case Builtin::Leave:
    case Builtin::NewGroup:
    case Builtin::NewBoard:
    case Builtin::Destroy: return {.changes_world = true};
    default: return {};
  }
}

void Effects::add(const Effects& other) {
  locals.insert(other.locals.begin(), other.locals.end());
  data.insert(other.data.begin(), other.data.end());
  changes_world |= other.changes_world;
  changes_anything |= other.changes_anything || data.size() > kMostDataTracked;
  is_unrepeatable |= other.is_unrepeatable;
  if (changes_anything) data.clear();
}

Survey::Survey(const Program& program) : effects_(program.functions.size()) {
  std::vector<const Declaration*> all;
  std::unordered_map<const Declaration*, uint32_t> numbers;
  const auto add = [&](const auto&... lists) {
    (std::ranges::for_each(lists, [&](const Declaration& each) { all.push_back(&each); }), ...);
  };
  add(program.functions, program.behaviors, program.task_lists, program.personalities, program.scripts,
      program.agents);
  for (const Declaration* each : all) numbers.emplace(each, uint32_t(numbers.size()));

  Graph graph;
  for (const Declaration* each : all) {
    UseFinder finder;
    finder.declaration(*each);
    const auto* function =
        each->kind == DeclarationKind::Function ? static_cast<const Function*>(each) : nullptr;
    if (function != nullptr && function->next != nullptr) finder.uses.calls.push_back(function->next);
    // A call of `base` stays within the behavior.
    std::erase_if(finder.uses.starts, [&](const Uses::Start& start) { return start.callee == each; });
    std::vector<uint32_t>& edges = graph.emplace_back();
    for (const Declaration* callee : finder.uses.calls) edges.push_back(numbers.at(callee));
    for (const Uses::Start& start : finder.uses.starts) edges.push_back(numbers.at(start.callee));
    uses_.emplace(each, std::move(finder.uses));
  }
  // The checker has refused recursion, so each field is one declaration.
  for (const std::vector<uint32_t>& field : find_components(graph).members) {
    const Declaration& each = *order_.emplace_back(all[field.front()]);
    if (each.kind != DeclarationKind::Function) continue;
    const auto& function = static_cast<const Function&>(each);
    Effects effects = effects_of(function.body);
    if (function.next != nullptr) effects.add(effects_of(*function.next));
    effects.locals.clear();
    if (function.is_extern) {
      effects.is_unrepeatable = true;
      effects.changes_anything = function.result->kind == TypeKind::Void;
    }
    effects_[function.index] = std::move(effects);
  }
}

Survey::Declarations Survey::reached_from(std::vector<const Declaration*> roots) const {
  Declarations reached;
  while (!roots.empty()) {
    const Declaration* next = roots.back();
    roots.pop_back();
    if (!reached.insert(next).second) continue;
    const Uses& uses = uses_of(*next);
    roots.insert(roots.end(), uses.calls.begin(), uses.calls.end());
    roots.insert(roots.end(), uses.switches.begin(), uses.switches.end());
    for (const Uses::Start& start : uses.starts) roots.push_back(start.callee);
  }
  return reached;
}

Effects Survey::effects_of(const Block& block) const {
  EffectFinder finder(*this);
  finder.block(block);
  return std::move(finder.effects);
}

Effects Survey::effects_of(const Arguments& arguments) const {
  EffectFinder finder(*this);
  for (const ExprPtr& argument : arguments) finder.expression(*argument);
  return std::move(finder.effects);
}

Effects Survey::effects_of(const Expr& expression) const {
  EffectFinder finder(*this);
  finder.expression(expression);
  return std::move(finder.effects);
}

}  // namespace bhv::lint
