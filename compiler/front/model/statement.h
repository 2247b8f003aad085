// The checked model of statements.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/front/model/element.h"
#include "compiler/front/model/expression.h"

namespace bhv::sema {

struct Stmt;
using Block = std::vector<Stmt>;

enum class UseSlot { Personality, ParentScript, TargetScript };
enum class Lifecycle { Stop, Restart, Despawn };
enum class StubEnd { Succeeds, Fails, Runs };

namespace stmt {

struct Declare {
  const Local* local;
  ExprPtr value;
};
// The target is a *place*: a LocalRef, VariableRef, Field, MapEntry or AgentVariable, a RecordField of a
// place, or a ListElement of a place that is a BoundedList. With an `op`, target and value are operands as
// BinaryOp describes, and the result has the target's type.
//
// Here and in Insert, Remove and Clear, the boards, keys and indices of the place are evaluated first, once,
// and then the other operands. Those may call a function that changes the place, so an index is held against
// the length that the list has when it is written.
struct Assign {
  ExprPtr target;
  std::optional<BinaryOp> op;
  ExprPtr value;
};
struct Evaluate {
  ExprPtr call;
};  // a Call, BuiltinCall or Spawn, whose result is dropped
struct If {
  ExprPtr condition;
  Block then_block;
  Block else_block;
};
// As expr::Match.
struct Match {
  ExprPtr subject;
  std::vector<Arm<Block>> arms;
};
struct ForRange {
  const Local* variable;
  ExprPtr from;
  ExprPtr to;
  Block body;
};
// It visits the items that were there when it began, also if the body changes a BoundedList.
struct ForEach {
  const Local* variable;
  ExprPtr source;
  Block body;
};  // a list of either kind, a group, MapField or Targets
struct Break {};
struct Continue {};
struct Return {
  ExprPtr value;
};  // null without a value
struct Send {
  const Message* message;
  Arguments arguments;
  ExprPtr receiver;
};  // an entity or a group
struct Discard {
  const Message* message;
};
// A MapEntry, or a ListElement that is a place. The later elements move down.
struct Remove {
  ExprPtr entry;
};
// `push` and `insert`. An index that is negative or above the length is the fault `out-of-range`. Otherwise,
// a list without room is the fault `full`.
struct Insert {
  ExprPtr list;   // a place that is a BoundedList
  ExprPtr index;  // null for `push`, which adds at the end
  ExprPtr value;
};
struct Clear {
  ExprPtr list;  // a place that is a BoundedList
};
struct ClearCooldown {
  const NamedCooldown* cooldown;
};
struct Become {
  DescriptorValue value;
};
struct Use {
  UseSlot slot;
  const Declaration* choice;
};  // a Personality or Script; null for `none`

// Only in tests.
struct Seed {
  uint64_t seed;
};
struct Step {
  ExprPtr length;
};
struct ChangeLife {
  Lifecycle change;
  ExprPtr agent;
};
struct With {
  ExprPtr agent;
  Block body;
};
struct Place {
  ExprPtr agent;
  ExprPtr where;
  const Network* network;
};  // a node, or a vec3 on a network
struct Tick {
  ExprPtr count;
};  // null for one tick
struct TickUntil {
  ExprPtr condition;
  ExprPtr limit;
};
struct Expect {
  ExprPtr condition;
};
struct ExpectFault {
  ExprPtr agent;
  std::string fault;
};
// In both stubs, `parameters` names the callee's first parameters, with null for `_`.
struct StubAction {
  const Action* action;
  std::vector<const Local*> parameters;
  ExprPtr takes;  // null for 1
  StubEnd end;
  Block body;
  ExprPtr value;  // the result or the reason, evaluated after the body; null for the zero value
};
struct StubFunction {
  const Function* function;
  std::vector<const Local*> parameters;
  ExprPtr answer;  // of a query
  Block body;      // of a command
};

}  // namespace stmt

struct Stmt {
  SourceRange range;
  std::variant<stmt::Declare, stmt::Assign, stmt::Evaluate, stmt::If, stmt::Match, stmt::ForRange,
               stmt::ForEach, stmt::Break, stmt::Continue, stmt::Return, stmt::Send, stmt::Discard,
               stmt::Remove, stmt::Insert, stmt::Clear, stmt::ClearCooldown, stmt::Become, stmt::Use,
               stmt::Seed, stmt::Step, stmt::ChangeLife, stmt::With, stmt::Place, stmt::Tick, stmt::TickUntil,
               stmt::Expect, stmt::ExpectFault, stmt::StubAction, stmt::StubFunction>
      node;
  ElementId id = kNoElement;
};

}  // namespace bhv::sema
