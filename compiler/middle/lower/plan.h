// The layout of an agent's running activities: their tags, frame space and action slots. The Planner fixes it
// before any code is written.
//
// A *point* is a place where an agent can wait. Activities that run one at a time share a two-byte *tag*,
// which holds the current point. Parts that are live together (those of `all`, `race` and `priority`,
// and interrupt handlers) are *branches*. Each branch has its own tag, where 0 means "not started".
//
// A behavior, a named task list or manage_tasks is either expanded where it is called, or becomes a *unit*: a
// function whose callers share its code, and give it a place in their own frames.
//
// Invariants:
// - The points of an activity form one range of its tag. So a single switch leads from a behavior's rules to
//   an action three levels below, and "is this activity live?" is a range test.
// - Parts that exclude each other share frame space and action slots. Nothing is ever cleared, so an activity
//   must write at its start all that it will read.
// - A behavior that takes activities as parameters is always expanded. So an argument finds the locals of its
//   own caller at fixed offsets.
// - What may preempt a lower part of a `priority` is always expanded too, so that it can cancel that part.
// - Usually a tag is right only between turns. A program that looks at tags in the middle of a turn has
// *exact
//   tags*: whatever must be cleaned up has a point of its own, and the tag leaves it as soon as it ends.
#pragma once

#include <unordered_map>

#include "compiler/front/model/program.h"
#include "compiler/middle/ir/builder.h"

namespace bhv::lower {

struct Environment;

// An activity argument, with the locals that it sees.
struct Closure {
  const sema::Activity* activity;
  const Environment* environment;
};

using ActivityArgument =
    std::variant<Closure, std::vector<Closure>, const sema::Action*, const sema::Behavior*>;

// The locals that live in the frame.
struct Environment {
  const Environment* outer = nullptr;
  std::vector<std::pair<const sema::Local*, uint32_t>> slots;  // in the order declared, with their offsets
  std::unordered_map<const sema::Local*, uint32_t> offsets;
  std::unordered_map<const sema::Local*, ActivityArgument> activities;
  // Only for the locals of a behavior: the call that it is expanded for, and the locals that this call sees.
  const sema::activity::Call* call = nullptr;
  const Environment* caller = nullptr;
  std::optional<uint32_t> state_clock;  // the offset of the timer behind `time_in_state`

  std::optional<uint32_t> offset_of(const sema::Local* local) const;
  const ActivityArgument& argument(const sema::Local* parameter) const;
  // For an `[activity]`.
  const std::vector<Closure>& parts(const sema::Local* parameter) const {
    return std::get<std::vector<Closure>>(argument(parameter));
  }
};

enum class Shape : uint8_t {
  Point,  // nothing runs here: a state before its activity, a loop between rounds
  Action,
  Wait,
  Until,
  Check,
  Run,
  Serial,
  Parallel,
  Priority,
  Choice,  // an `if`, a `match` or `parts[i]`; its parts are Arms
  Arm,
  For,
  While,
  Try,        // its parts are a Protected and the handler
  Let,        // it has no part if its value is an expression
  Protected,  // its one branch is the body of the `try`
  Loop,
  Atomic,
  Timed,
  Cooldown,
  Call,  // its parts are the variants, and a Point from which a load starts it again
  Behavior,
  State,
  List,
  Task,
  Manager,
  Shared,  // a call of a unit
  Branch,
};

struct Node;
struct Unit;

// Whether the rule names a plain message. Such a message is an event, and gets a pass of its own.
inline bool is_event_rule(const sema::Rule& rule) {
  return rule.trigger == sema::Trigger::Message && !rule.pattern.message->is_queued;
}

struct RulePlan {
  const sema::Rule* rule;
  uint32_t timer = 0;  // offsets in the frame
  uint32_t once_flag = 0;
  Node* handler = nullptr;

  // False for a rule that is checked only when its state's activity ends.
  bool is_checked_each_tick() const { return !rule->is_for_outcome(); }
  bool is_for_event() const { return is_event_rule(*rule); }
};

struct Node {
  Shape shape = Shape::Point;
  const sema::Activity* activity = nullptr;
  const Environment* environment = nullptr;
  bool owns_environment = false;
  std::variant<std::monostate, const sema::Action*, const sema::Variant*, const sema::State*,
               const sema::TaskList*, const sema::Task*, const sema::Pattern*, const Unit*>
      subject;
  sema::ElementId element = sema::kNoElement;  // for its scope

  uint32_t tag = 0;  // a slot operand
  uint32_t first_point = 0;
  uint32_t end_point = 0;
  uint32_t outer_point =
      0;  // with exact tags, the point that says that all around the node is live, but it is not
  uint32_t offset = 0;  // of its own data: arguments, a timer, a unit's frame
  uint32_t frame_end = 0;
  uint32_t first_action_slot = 0;
  uint32_t end_action_slot = 0;

  std::vector<Node*> parts;  // on the same tag; Points come last
  std::vector<Node*> branches;
  std::vector<RulePlan> rules;
  std::vector<uint32_t> timers;     // the offsets of all its own that a suspension pauses
  std::vector<uint32_t> due_times;  // of a State or a kind's root: the offset of each `every` block's timer

  // The nearest branch around the node whose lower parts it must cancel before it starts an action.
  const Node* contender = nullptr;
  const Node* priority = nullptr;  // of which it is a branch, unless it is the lowest

  bool is_target = false;      // a State that a rule leads to, so that the guard can stop it
  bool has_own_point = false;  // its first, for exact tags. No agent waits there.
  bool always_acts = false;    // it never succeeds without having started an action

  // About the node and all inside it.
  bool can_wait = false;
  bool has_cleanup = false;  // cancelling it takes more than cancelling its actions
  bool has_timers = false;
  bool has_atomic = false;
  bool has_manager = false;
  bool has_events = false;  // rules for them
  uint32_t weight = 1;      // a measure of its code's size

  template <class T>
  const T& as() const {
    return *std::get<const T*>(subject);
  }
  template <class T>
  const T& source() const {
    return std::get<T>(activity->node);
  }
  uint32_t slot() const { return vm::frame_slot(offset); }
  // For a Serial, a Parallel or a Priority.
  sema::Combinator combinator() const;
  // For a State or a Behavior.
  bool has_rules_each_tick() const;
};

// A frame with code of its own. Its root is a Branch whose tag is at offset 0.
struct Unit {
  std::string name;
  Node* root = nullptr;
  SourceRange first_call;
};

// A Manager's own data.
struct ManagerLayout {
  static constexpr uint32_t kOwnSwitches = 0;  // the two counters as they were when its task was chosen
  static constexpr uint32_t kGameSwitches = 4;
  static constexpr uint32_t kActiveList = 8;  // right after that task's procedural tasks
  static constexpr uint32_t kSize = 12;
};

// A For's own data, which lie behind its variable.
struct ForLayout {
  explicit ForLayout(const Node& loop);

  uint32_t source;    // the end of the range, the list or the group
  uint32_t position;  // an index in the list, or the spawn number of the member; a range has none
};

// Where an Action has its result and its reason, behind its arguments. The game may finish it between two
// turns.
struct OutcomeLayout {
  explicit OutcomeLayout(const Node& action);

  uint32_t result;
  uint32_t reason;
};

// 0 for null.
uint32_t size_if_any(const sema::Type* type);

struct KindPlan {
  Unit unit;  // the root's environment has the agent's locals
};

bool takes_activities(const sema::Behavior& behavior);

}  // namespace bhv::lower
