#include "tools/lint/endings.h"

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/visit.h"
#include "tools/lint/flow.h"

namespace bhv::lint {

using namespace sema;

namespace {

constexpr Ending kSucceeds{.may_succeed = true};

constexpr Ending kUnknown{.may_succeed = true, .may_fail = true, .may_shield = true};

// Past these, a call's activity arguments are taken to end in any way.
constexpr size_t kDeepestCall = 12;
constexpr size_t kMostCalls = 20'000;

Ending either(Ending a, const Ending& b) {
  a.add_alternative(b);
  return a;
}

// A named constant is a switch, which may be set the other way.
bool is_literally(const Expr& condition, bool wanted) {
  const auto* literal = std::get_if<expr::Value>(&condition.node);
  return literal != nullptr && literal->origin == nullptr && value_of<bool>(literal->constant) == wanted;
}

}  // namespace

void Ending::add_alternative(const Ending& other) {
  may_succeed |= other.may_succeed;
  may_fail |= other.may_fail;
  may_shield |= other.may_shield;
  always_shields &= other.always_shields;
  is_open |= other.is_open;
}

Ending Endings::of(const activity::Combine& combine) {
  // A `priority` can end in the ways that a `fallback` can.
  const Combinator combinator =
      combine.combinator == Combinator::Priority ? Combinator::Fallback : combine.combinator;
  const bool is_parallel = combinator == Combinator::All || combinator == Combinator::Race;
  Ending any;
  bool may_all_succeed = true;
  bool may_all_fail = true;
  bool has_shield = false;
  bool is_first_tick = true;
  for (const ActivityPtr& each : combine.parts) {
    const Ending part = of(*each);
    const bool is_reached =
        is_parallel || (combinator == Combinator::Sequence ? may_all_succeed : may_all_fail);
    any.add_alternative(is_reached ? part : Ending{.may_shield = part.may_shield});
    may_all_succeed &= part.may_succeed;
    may_all_fail &= part.may_fail;
    has_shield |= part.always_shields && is_first_tick;
    is_first_tick &= is_parallel || std::holds_alternative<activity::Run>(each->node);
  }
  if (combinator == Combinator::Sequence || combinator == Combinator::All) any.may_succeed = may_all_succeed;
  if (combinator == Combinator::Fallback) any.may_fail = may_all_fail;
  any.always_shields = has_shield && !any.may_end();
  return any;
}

Ending Endings::of(const Callee& callee) const {
  if (const auto* behavior = std::get_if<const Behavior*>(&callee))
    return known_.at(&original_of(**behavior));
  const auto* local = std::get_if<const Local*>(&callee);
  const auto given = local != nullptr ? parameters_.find(*local) : parameters_.end();
  if (given != parameters_.end()) return given->second;
  return {.may_succeed = true, .may_fail = true, .may_shield = local != nullptr};
}

Ending Endings::of(const activity::Call& call) {
  if (!std::holds_alternative<const Behavior*>(call.callee)) return of(call.callee);
  if (call.first_variant > 0) return kUnknown;
  const Behavior* behavior = &original_of(*std::get<const Behavior*>(call.callee));
  std::vector<Ending> arguments;
  for (const CallArgument& argument : call.arguments) {
    if (const auto* passed = std::get_if<ActivityPtr>(&argument)) arguments.push_back(of(**passed));
    const auto* named = std::get_if<Callee>(&argument);
    const auto* local = named != nullptr ? std::get_if<const Local*>(named) : nullptr;
    if (named != nullptr && (local == nullptr || !is_activity_list((*local)->type)))
      arguments.push_back(of(*named));
  }
  if (const auto found = known_calls_.find({behavior, arguments}); found != known_calls_.end())
    return found->second;
  if (arguments.empty() || depth_ == kDeepestCall || known_calls_.size() >= kMostCalls)
    return known_.at(behavior);
  const Ending result = with_arguments(*behavior, arguments);
  known_calls_[{behavior, arguments}] = result;
  return result;
}

Ending Endings::with_arguments(const Behavior& behavior, const std::vector<Ending>& arguments) {
  Ending result{.always_shields = true, .is_open = known_.at(&behavior).is_open};
  ++depth_;
  for (const Variant& variant : behavior.variants) {
    auto next = arguments.begin();
    for (const Local* parameter : variant.parameters) {
      if (parameter->type->kind == TypeKind::Activity) parameters_[parameter] = *next++;
    }
    result.add_alternative(Flow(variant, survey_, *this).ending);
    for (const Local* parameter : variant.parameters) parameters_.erase(parameter);
  }
  --depth_;
  return result;
}

Ending Endings::of(const Activity& activity) {
  return std::visit(
      Overloaded{
          [](const OneOf<activity::Invalid, activity::Wait, activity::Run> auto&) { return kSucceeds; },
          [&](const activity::Call& call) { return of(call); },
          [&](const activity::Combine& combine) { return of(combine); },
          [&](const activity::Tasks& tasks) {
            // A list that is written in place may run the activity parameters of its behavior.
            return depth_ > 0 && tasks.list->name.empty() ? of(*tasks.list) : known_.at(tasks.list);
          },
          [](const activity::ManageTasks&) { return Ending{.may_shield = true}; },
          [](const activity::Until& until) {
            return Ending{.may_succeed = !is_literally(*until.condition, false)};
          },
          [](const activity::Check& check) {
            return Ending{!is_literally(*check.condition, false), !is_literally(*check.condition, true)};
          },
          [&](const activity::Loop& loop) {
            const Ending body = of(*loop.body);
            return Ending{.may_shield = body.may_shield || body.is_open,
                          .always_shields = body.always_shields};
          },
          [&](const activity::Atomic& atomic) {
            Ending result = of(*atomic.body);
            result.may_shield = true;
            result.always_shields = !result.may_end();
            return result;
          },
          [&](const activity::Timed& timed) {
            Ending result = of(*timed.body);
            result.add_alternative({timed.limit == TimeLimit::For, timed.limit == TimeLimit::Within});
            return result;
          },
          [&](const OneOf<activity::Cooldown, activity::While> auto& guarded) {
            return either(of(*guarded.body), {.may_fail = true});
          },
          [&](const activity::If& choice) {
            return either(of(*choice.then_part), choice.else_part ? of(*choice.else_part) : kSucceeds);
          },
          [&](const activity::Match& match) {
            Ending result{.always_shields = true};
            for (const Arm<ActivityPtr>& arm : match.arms) result.add_alternative(of(*arm.body));
            return result;
          },
          // There may be nothing to run over.
          [&](const activity::For& each) { return either(of(*each.body), kSucceeds); },
          [](const activity::Pick&) { return kUnknown; },
          [&](const activity::Spread& spread) { return of(*spread.body); },
          [&](const activity::Let& let) { return let.body ? of(*let.body) : kSucceeds; },
          [&](const activity::Try& attempt) { return either(of(*attempt.body), of(*attempt.handler)); },
      },
      activity.node);
}

Ending Endings::of(const TaskList& list) {
  Ending result = list.tasks.empty() ? kSucceeds : Ending{.always_shields = true};
  for (const Task& task : list.tasks) {
    result.add_alternative(of(*task.activity));
    // All weights may be zero.
    if (task.weight) result.add_alternative({.may_fail = true});
  }
  return result;
}

}  // namespace bhv::lint
