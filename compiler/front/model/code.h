// The checked model of expressions, statements and activities. Names are resolved, conversions are
// explicit, omitted arguments are filled in, and parentheses are gone.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "compiler/front/model/element.h"
#include "compiler/front/model/types.h"
#include "compiler/front/source/source.h"

namespace bhv::sema {

struct Action;
struct AgentKind;
struct Behavior;
struct BoardField;
struct Descriptor;
struct Function;
struct Message;
struct Network;
struct TaskList;
struct Variable;

// A parameter, `let`, `var`, loop variable, or a name for a message's field. Owned by the Program.
struct Local {
  std::string name;
  SourceRange range;
  const Type* type = nullptr;
  bool is_mutable = false;
};

// A value of a descriptor, by its index in Descriptor::values.
struct DescriptorValue {
  const Descriptor* descriptor = nullptr;
  uint32_t index = 0;
};

// ---- Expressions

struct Expr;
using ExprPtr = std::unique_ptr<Expr>;
using Arguments = std::vector<ExprPtr>;

enum class UnaryOp { Negate, Not };

// Operands have equal types, except: duration * / int or float, int or float * duration, vec3 * / float,
// float * vec3. The right side of In is a list, a group or a MapField.
enum class BinaryOp {
  Or,
  And,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  In,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
};

// Overloaded ones are told apart by their arguments' types. Those written without parentheses (`now`,
// `self`, `here`) have no arguments. ToFloat takes an int, ToInt a float. Len takes a list, a group or a
// MapField. Targets stands only as what a `for` runs over.
enum class Builtin {
  Min,
  Max,
  Clamp,
  Abs,
  Floor,
  Ceil,
  Sqrt,
  Sin,
  Cos,
  Atan2,
  Lerp,
  ToFloat,
  ToInt,
  Seconds,
  MakeVec3,
  Length,
  Distance,
  Dot,
  Cross,
  Normalize,
  Now,
  Dt,
  Accumulate,
  Random,
  RandomInt,
  Chance,
  Self,
  Alive,
  Here,
  Position,
  NodeOf,
  PositionOf,
  Nearest,
  NextHop,
  PathLength,
  Target,
  Targets,
  AddTarget,
  RemoveTarget,
  Join,
  Leave,
  FirstMember,
  Len,
  NewGroup,
  NewBoard,
  Destroy,
  Log,
};

namespace expr {

struct Invalid {};
// A literal, a list, or the name of a constant, enum member, node, network, group or board.
struct Value {
  Constant constant;
  const Declaration* origin = nullptr;  // what was named: for a member or node, its enum or network
};
// `sender` too: see MessagePattern::sender.
struct LocalRef {
  const Local* local;
};
struct VariableRef {
  const Variable* variable;
};
struct Unary {
  UnaryOp op;
  ExprPtr operand;
};
struct Binary {
  BinaryOp op;
  ExprPtr left;
  ExprPtr right;
};
struct Conditional {
  ExprPtr condition;
  ExprPtr then_value;
  ExprPtr else_value;
};
struct Call {
  const Function* function;
  Arguments arguments;
};
struct BuiltinCall {
  Builtin builtin;
  Arguments arguments;
};
struct RecordField {
  ExprPtr record;
  uint32_t index;  // in Type::fields
};
struct ListElement {
  ExprPtr list;
  ExprPtr index;
};
// With a field of type Map this is a MapField, which stands only under MapEntry, In, Len and `for`.
struct Field {
  ExprPtr board;
  const BoardField* field;
};
struct MapEntry {
  ExprPtr map;
  ExprPtr key;
};
struct SelfIs {
  DescriptorValue value;
};
struct Pending {
  const Message* message;
};

// Only in tests.
struct Spawn {
  const AgentKind* kind;
};
struct AgentVariable {
  ExprPtr agent;
  const Variable* variable;
};
struct InBehavior {
  ExprPtr agent;
  const Behavior* behavior;
  std::string state;
};  // empty: any state
struct Doing {
  ExprPtr agent;
  const Action* action;
};
struct Starts {
  ExprPtr agent;
  const Action* action;
};

}  // namespace expr

struct Expr {
  SourceRange range;
  const Type* type = nullptr;
  std::variant<expr::Invalid, expr::Value, expr::LocalRef, expr::VariableRef, expr::Unary, expr::Binary,
               expr::Conditional, expr::Call, expr::BuiltinCall, expr::RecordField, expr::ListElement,
               expr::Field, expr::MapEntry, expr::SelfIs, expr::Pending, expr::Spawn, expr::AgentVariable,
               expr::InBehavior, expr::Doing, expr::Starts>
      node;
};

// ---- Statements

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
// The target is a LocalRef, VariableRef, Field, MapEntry or AgentVariable, or a RecordField of one. With
// an `op`, target and value are operands as BinaryOp describes, and the result has the target's type.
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
struct ForRange {
  const Local* variable;
  ExprPtr from;
  ExprPtr to;
  Block body;
};
struct ForEach {
  const Local* variable;
  ExprPtr source;
  Block body;
};  // a list, group, MapField or Targets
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
struct Remove {
  ExprPtr entry;
};  // a MapEntry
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
  std::variant<stmt::Declare, stmt::Assign, stmt::Evaluate, stmt::If, stmt::ForRange, stmt::ForEach,
               stmt::Break, stmt::Continue, stmt::Return, stmt::Send, stmt::Discard, stmt::Remove,
               stmt::Become, stmt::Use, stmt::Seed, stmt::Step, stmt::ChangeLife, stmt::With, stmt::Place,
               stmt::Tick, stmt::TickUntil, stmt::Expect, stmt::ExpectFault, stmt::StubAction,
               stmt::StubFunction>
      node;
  ElementId id = kNoElement;
};

// ---- Activities

struct Activity;
using ActivityPtr = std::unique_ptr<Activity>;

// What a call starts. A Local is a parameter of type `activity` or `activity(T, ...)`.
using Callee = std::variant<const Action*, const Behavior*, const Local*>;

// A value; an activity, for a parameter of type `activity`; or a name, for an `activity(T, ...)`.
using CallArgument = std::variant<ExprPtr, ActivityPtr, Callee>;

enum class Combinator { Sequence, Fallback, All, Race };
enum class TimeLimit { For, Within };

namespace activity {

struct Invalid {};
struct Call {
  Callee callee;
  std::vector<CallArgument> arguments;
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
};

}  // namespace activity

struct Activity {
  SourceRange range;
  std::variant<activity::Invalid, activity::Call, activity::Tasks, activity::ManageTasks, activity::Wait,
               activity::Until, activity::Check, activity::Run, activity::Combine, activity::Loop,
               activity::Atomic, activity::Timed, activity::Cooldown>
      node;
  ElementId id = kNoElement;
};

}  // namespace bhv::sema
