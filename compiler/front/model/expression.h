// The checked model of expressions. Names are resolved, conversions are explicit, omitted arguments are
// filled in, and parentheses are gone.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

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
  Finish,      // the agent, the index of the action as an int, and whether it succeeds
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

}  // namespace bhv::sema
