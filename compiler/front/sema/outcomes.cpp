#include "compiler/front/sema/outcomes.h"

#include <algorithm>
#include <vector>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/visit.h"
#include "compiler/front/model/walker.h"

namespace bhv::sema {
namespace {

using Parts = std::vector<const Activity*>;

// The one type among these, an erroneous one if there is such, or else null.
const Type* agreed(const std::vector<const Type*>& types) {
  const auto erroneous =
      std::ranges::find_if(types, [](const Type* each) { return each != nullptr && is_error(each); });
  if (erroneous != types.end()) return *erroneous;
  return !types.empty() && size_t(std::ranges::count(types, types[0])) == types.size() ? types[0] : nullptr;
}

// For an activity that ends as any one of these does.
Outcome of_any(const Parts& parts) {
  std::vector<const Type*> results;
  std::vector<const Type*> reasons;
  for (const Activity* part : parts) {
    if (may_succeed(*part)) results.push_back(part->outcome.result);
    if (part->outcome.reason != nullptr) reasons.push_back(part->outcome.reason);
  }
  return {agreed(results), agreed(reasons)};
}

Outcome of_combination(Combinator combinator, const Parts& parts) {
  if (parts.empty()) return {};
  const Outcome any = of_any(parts);
  switch (combinator) {
    case Combinator::Sequence: return {parts.back()->outcome.result, any.reason};
    case Combinator::Fallback:
    case Combinator::Priority: return {any.result, parts.back()->outcome.reason};
    case Combinator::All: return {nullptr, any.reason};
    case Combinator::Race: break;
  }
  return any;
}

}  // namespace

Outcome outcome_of(const Activity& activity, const Type* error) {
  using namespace activity;
  const auto of_parts = [&] { return of_any(child_activities(activity)); };
  const auto reason_only = [&] { return Outcome{.reason = of_parts().reason}; };
  return std::visit(
      Overloaded{
          [&](const Invalid&) { return Outcome{error, error}; },
          [](const OneOf<Tasks, ManageTasks, Wait, Until, Check, Run, Loop, Pick, Spread> auto&) {
            return Outcome{};
          },
          [](const Call& call) {
            return std::visit(
                Overloaded{[](const Local*) { return Outcome{}; },
                           [](const OneOf<Action, Behavior> auto* callee) { return callee->outcome; }},
                call.callee);
          },
          [&](const Combine& combine) {
            return of_combination(combine.combinator, child_activities(activity));
          },
          [&](const OneOf<Atomic, Cooldown, While, Match, Try> auto&) { return of_parts(); },
          [&](const OneOf<For, Let> auto&) { return reason_only(); },
          [&](const Timed& timed) { return timed.limit == TimeLimit::Within ? of_parts() : reason_only(); },
          [&](const If& choice) { return choice.else_part ? of_parts() : reason_only(); },
      },
      activity.node);
}

bool may_succeed(const Activity& activity) {
  using namespace activity;
  const auto may = [](const Activity* part) { return may_succeed(*part); };
  const auto any_part_may = [&] { return std::ranges::any_of(child_activities(activity), may); };
  return std::visit(
      Overloaded{
          [](const OneOf<Invalid, Call, Tasks, Wait, Run, For, Pick> auto&) { return true; },
          [](const OneOf<Loop, ManageTasks> auto&) { return false; },
          [](const OneOf<Check, Until> auto& test) {
            const auto* literal = std::get_if<expr::Value>(&test.condition->node);
            return literal == nullptr || literal->origin != nullptr || value_of<bool>(literal->constant);
          },
          [&](const Combine& combine) {
            const bool needs_all =
                combine.combinator == Combinator::Sequence || combine.combinator == Combinator::All;
            return needs_all ? std::ranges::all_of(child_activities(activity), may) : any_part_may();
          },
          [&](const OneOf<Atomic, Cooldown, While, Match, Try, Spread> auto&) { return any_part_may(); },
          [&](const Let& let) { return !let.body || any_part_may(); },
          [&](const Timed& timed) { return timed.limit == TimeLimit::For || any_part_may(); },
          [&](const If& choice) { return !choice.else_part || any_part_may(); },
      },
      activity.node);
}

}  // namespace bhv::sema
