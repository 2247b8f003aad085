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
struct NamedCooldown;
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

// The types of what an activity hands back when it ends. Each is null if it hands back nothing.
struct Outcome {
  const Type* result = nullptr;  // with success
  const Type* reason = nullptr;  // with failure
};

// ---- Expressions

struct Expr;
using ExprPtr = std::unique_ptr<Expr>;
// One for each parameter or field, in the order of those. For the order of evaluation, see Expr::rank.
using Arguments = std::vector<ExprPtr>;

// The head of an arm of `match`. Each case of the enum is in exactly one arm.
struct Pattern {
  SourceRange range;
  std::vector<uint32_t> cases;  // indices in Enum::members; for `else` those that remain, which may be none
  // Copies of the first fields, made when the arm is chosen, with null for `_`. Empty unless there is one
  // case.
  std::vector<const Local*> fields;
};

template <class Body>
struct Arm {
  Pattern pattern;
  Body body;
};

enum class UnaryOp { Negate, Not };

// Operands have equal types, except: duration * / int or float, int or float * duration, vec3 * / float,
// float * vec3. The right side of In is a list of either kind, a group or a MapField.
//
// Equal and NotEqual also take two lists that differ in kind or capacity, with one type of element. Records,
// Unions, and lists of which one is bounded are equal if their cases or lengths are, and their parts are
// `==`.
//
// The last five take ints. A shift uses the low five bits of its count, and ShiftRight copies the sign bit.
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
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
};

// Overloaded ones are told apart by their arguments' types. Those written without parentheses (`now`,
// `self`, `here`) have no arguments. ToFloat takes an int, ToInt a float. Ordinal takes an Enum or a Union,
// and gives the index of its case. Len takes a list of either kind, a group or a MapField. Capacity takes a
// BoundedList, and Nearest a list of either kind. Targets stands only as what a `for` runs over.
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
  Ordinal,
  Seconds,
  MakeVec3,
  Length,
  Distance,
  Dot,
  Cross,
  Normalize,
  Now,
  Dt,
  TimeInState,  // of the state in which it is written; see State::uses_time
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
  Capacity,
  NewGroup,
  NewBoard,
  Destroy,
  Log,
  // Only in tests. The first argument of AddNode is a LevelNodes, or a Value that is a node of an extern
  // network.
  AddNode,
  AddLink,
  RemoveLink,
  RemoveNode,
  MakeExtern,  // its bits are those of an int, extended with zeros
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
// The nodes that an extern network has at this moment, or those of them with a tag, in the order of their
// keys.
struct LevelNodes {
  const Network* network;
  std::optional<uint32_t> tag;  // in Network::tags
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
// Makes a Struct, or a case of a Union.
struct Construct {
  uint32_t case_index;  // 0 for a Struct
  Arguments fields;
};
// A list literal with a computed element. Its type is a BoundedList with room for the elements.
struct MakeList {
  Arguments elements;
};
// Copies a list of either kind into a BoundedList with the same type of element. It is the fault `full` if
// the list's length is above the capacity.
struct ConvertList {
  ExprPtr list;
};
// The subject is an Enum or a Union, and is evaluated once.
struct Match {
  ExprPtr subject;
  std::vector<Arm<ExprPtr>> arms;
};
struct RecordField {
  ExprPtr record;
  uint32_t index;  // in Type::fields
};
// Of a list of either kind. An index that is not below the length is the fault `out-of-range`.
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
// `self in Legs.Walk` outside a test. It means what InBehavior does, and may stand in a function.
struct SelfIn {
  const Behavior* behavior;  // never an instance, but its instances count
  std::string state;         // empty: any state
};
// How long the cooldown stays active, or 0s. While an activity runs under it, this is that activity's
// duration.
struct Remaining {
  const NamedCooldown* cooldown;
};
// These three ask about any agent, also outside a test. If it is `none` or despawned, the first two are
// false, and the third is the input's initial value.
struct IsKind {
  ExprPtr agent;
  std::vector<const AgentKind*> kinds;  // one, or all that have a trait
};
struct AgentIs {
  ExprPtr agent;
  DescriptorValue value;
};
struct AgentInput {
  ExprPtr agent;
  const Variable* input;
};
// `len` of an `[activity]` parameter.
struct PartCount {
  const Local* parts;
};
struct Pending {
  const Message* message;
};

// Only in tests.
// The agent has its place and its descriptor values before its statements run.
struct Spawn {
  const AgentKind* kind;
  Arguments arguments;
  ExprPtr where;  // null, or as in stmt::Place; evaluated after the arguments
  const Network* network = nullptr;
  std::vector<DescriptorValue> descriptors;  // they replace the kind's own, and may be roots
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
  std::variant<expr::Invalid, expr::Value, expr::LocalRef, expr::VariableRef, expr::LevelNodes, expr::Unary,
               expr::Binary, expr::Conditional, expr::Call, expr::BuiltinCall, expr::Construct,
               expr::MakeList, expr::ConvertList, expr::Match, expr::RecordField, expr::ListElement,
               expr::Field, expr::MapEntry, expr::SelfIs, expr::SelfIn, expr::Remaining, expr::IsKind,
               expr::AgentIs, expr::AgentInput, expr::PartCount, expr::Pending, expr::Spawn,
               expr::AgentVariable, expr::InBehavior, expr::Doing, expr::Starts>
      node;
  // The arguments of a call are evaluated by rising rank, and from left to right within one rank. It is 0
  // except for a named argument, where it counts the arguments that are written before it, plus one.
  uint32_t rank = 0;
};

// The indices of the arguments, in the order in which they are evaluated.
std::vector<size_t> evaluation_order(const Arguments& arguments);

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

// ---- Activities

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
