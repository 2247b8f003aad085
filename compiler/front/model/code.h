// The checked model of code: activities, and through its includes the statements and expressions in them.
#pragma once

#include <cstdint>
#include <memory>
#include <variant>
#include <vector>

#include "compiler/front/model/statement.h"

namespace bhv::sema {

// The types of what an activity hands back when it ends. Each is null if it hands back nothing.
struct Outcome {
  const Type* result = nullptr;  // with success
  const Type* reason = nullptr;  // with failure
};

struct Activity;
using ActivityPtr = std::unique_ptr<Activity>;

// What a call starts. A Local is a parameter of type `activity` or `activity(T, ...)`.
using Callee = std::variant<const Action*, const Behavior*, const Local*>;

// A value; an activity, for a parameter of type `activity`; a name, for an `activity(T, ...)` or to pass on
// an
// `[activity]`; or at least one activity, for an `[activity]`.
using CallArgument = std::variant<ExprPtr, ActivityPtr, Callee, std::vector<ActivityPtr>>;

std::vector<size_t> evaluation_order(const std::vector<CallArgument>& arguments);

enum class Combinator { Sequence, Fallback, All, Race, Priority };
enum class TimeLimit { For, Within };

namespace activity {

struct Invalid {};
struct Call {
  Callee callee;
  std::vector<CallArgument> arguments;
  uint32_t first_variant = 0;  // `base(...)` chooses among Behavior::variants from this one on
};  // one argument per parameter
struct Tasks {
  const TaskList* list;
};
struct ManageTasks {};
struct Wait {
  ExprPtr duration;
};
struct Until {
  ExprPtr condition;
};
struct Check {
  ExprPtr condition;
};
struct Run {
  Block body;
};
struct Combine {
  Combinator combinator;
  std::vector<ActivityPtr> parts;
};
struct Loop {
  ActivityPtr body;
};
struct Atomic {
  ActivityPtr body;
};
struct Timed {
  TimeLimit limit;
  ActivityPtr body;
  ExprPtr duration;
};
struct Cooldown {
  ActivityPtr body;
  ExprPtr duration;
  const NamedCooldown* shared = nullptr;  // null for a timer of its own
};
// If and Match choose once, at their start, and then act as the chosen part.
struct If {
  ExprPtr condition;
  ActivityPtr then_part;
  ActivityPtr else_part;  // if null, a false condition is success at once
};
// The locals of a pattern live as long as the arm runs.
struct Match {
  ExprPtr subject;
  std::vector<Arm<ActivityPtr>> arms;
};
// Runs the body once for each item, as a `sequence` would. Without items it succeeds at once. `source` and
// `to` are evaluated at the start, so a BoundedList is copied.
struct For {
  const Local* variable;
  ExprPtr source;  // a list of either kind, a group, or the first int of a range
  ExprPtr to;      // null unless it is a range
  ActivityPtr body;
};
// The condition is checked before each tick of the body, also the first. If it is false, the body is
// cancelled and the result is failure.
struct While {
  ActivityPtr body;
  ExprPtr condition;
};
// A fault inside the body, other than `budget`, cancels the body and starts the handler.
struct Try {
  ActivityPtr body;
  ActivityPtr handler;
};
// `let p = A` or `let p = value`, which is always directly a part of a Sequence. The local lives until that
// ends.
struct Let {
  const Local* local;
  ActivityPtr body;  // it acts as this, and stores the result when this succeeds
  ExprPtr value;     // or it succeeds at once with this
};
// `parts[i]`, of an `[activity]` parameter. It chooses at its start, where it can be the fault
// `out-of-range`.
struct Pick {
  const Local* parts;
  ExprPtr index;
};
// `all for part in parts { body }`: a Combine with one copy of the body for each of the parts.
struct Spread {
  Combinator combinator;  // All or Race
  const Local* part;      // of type `activity`
  const Local* parts;
  ActivityPtr body;
};

}  // namespace activity

struct Activity {
  SourceRange range;
  std::variant<activity::Invalid, activity::Call, activity::Tasks, activity::ManageTasks, activity::Wait,
               activity::Until, activity::Check, activity::Run, activity::Combine, activity::Loop,
               activity::Atomic, activity::Timed, activity::Cooldown, activity::If, activity::Match,
               activity::For, activity::While, activity::Try, activity::Let, activity::Pick, activity::Spread>
      node;
  ElementId id = kNoElement;
  // A Call has the outcome of its action or behavior. Any other activity passes on that of the part whose end
  // is its own end. With a `result`, every part that can make it succeed has that result. With a `reason`, a
  // part may have that reason or none, and a failure that comes without one has the zero value.
  Outcome outcome{};
};

}  // namespace bhv::sema
