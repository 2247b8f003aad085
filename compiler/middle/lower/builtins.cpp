#include <stdexcept>

#include "compiler/middle/lower/code.h"
#include "compiler/middle/lower/timers.h"
#include "vm/abi/values.h"

namespace bhv::lower {

using ir::Type;
using sema::BinaryOp;
using sema::Builtin;
using sema::TypeKind;

Value Code::builtin(const sema::Expr& expression, const sema::expr::BuiltinCall& call) {
  // These do not simply take their arguments' words.
  if (call.builtin == Builtin::Len) return {size_of_collection(*call.arguments[0])};
  if (call.builtin == Builtin::Ordinal) return {subject(*call.arguments[0]).tag};
  if (call.builtin == Builtin::Capacity) return {integer(source_of(*call.arguments[0]).type->capacity)};
  if (call.builtin == Builtin::Log) {
    log(call.arguments);
    return {};
  }
  const Value words = values(call.arguments);
  const TypeKind first = call.arguments.empty() ? TypeKind::Void : call.arguments[0]->type->kind;
  const uint32_t stream = Fields::slot(Fields::RandomStream);
  const auto ask = [&](Service which) { return service(which, words); };
  switch (call.builtin) {
    case Builtin::Now: return {now()};
    case Builtin::Dt: return {time_since_last_turn()};
    case Builtin::TimeInState: return {time_in_state(*this)};
    case Builtin::Accumulate: return {accumulate(words[0], words[1])};
    case Builtin::Random: return {compute(Op::RandomFloat, Type::Float, {stream})};
    case Builtin::RandomInt: return {compute(Op::RandomInt, Type::Int, {stream, words[0], words[1]})};
    case Builtin::Chance: {
      const Reg roll = compute(Op::RandomFloat, Type::Float, {stream});
      const Reg yes = integer(1);
      return {choose_if_less(roll, words[0], yes, integer(0))};
    }
    case Builtin::Self: return {self()};
    case Builtin::Alive:
      if (first == TypeKind::Group) return ask(Service::IsGroupAlive);
      return ask(first == TypeKind::Board ? Service::IsBoardAlive : Service::IsAlive);
    case Builtin::Here: return ask(Service::Here);
    case Builtin::Position: return service(Service::PositionOfEntity, {self()});
    case Builtin::NodeOf: return ask(Service::NodeOf);
    case Builtin::PositionOf:
      return ask(first == TypeKind::Node ? Service::PositionOfNode : Service::PositionOfEntity);
    case Builtin::Nearest:
      return first == TypeKind::BoundedList ? nearest_of(*call.arguments[0]->type, words)
                                            : ask(Service::Nearest);
    case Builtin::NextHop: return ask(Service::NextHop);
    case Builtin::PathLength: return ask(Service::PathLength);
    case Builtin::Target: return ask(Service::Target);
    case Builtin::AddTarget: return ask(Service::AddTarget);
    case Builtin::RemoveTarget: return ask(Service::RemoveTarget);
    case Builtin::Join: return ask(Service::Join);
    case Builtin::Leave: return ask(Service::Leave);
    case Builtin::FirstMember: return ask(Service::FirstMember);
    case Builtin::NewGroup: return ask(Service::NewGroup);
    case Builtin::NewBoard: return service(Service::NewBoard, {integer(expression.type->declaration->index)});
    case Builtin::Destroy:
      return ask(first == TypeKind::Board ? Service::DestroyBoard : Service::DestroyGroup);
    case Builtin::AddNode: {
      const Reg none = integer(0);
      const bool is_named = first == TypeKind::Node;
      return service(Service::TestAddNode, {is_named ? none : words[0], is_named ? words[0] : none, words[1],
                                            words[2], words[3], words[4]});
    }
    case Builtin::AddLink:
    case Builtin::RemoveLink:
      return service(Service::TestSetLink,
                     {words[0], words[1], integer(call.builtin == Builtin::AddLink ? 1 : 0)});
    case Builtin::RemoveNode: return ask(Service::TestRemoveNode);
    case Builtin::Finish: return ask(Service::TestFinish);
    case Builtin::MakeExtern: return service(Service::TestMakeExtern, words);
    default: return math_builtin(call.builtin, words);
  }
}

Value Code::math_builtin(Builtin builtin, const Value& words) {
  const auto unary = [&](Op op, Type type = Type::Float) { return Value{compute(op, type, {words[0]})}; };
  const auto vector = [&](ptrdiff_t index) {
    return Value(words.begin() + index * 3, words.begin() + index * 3 + 3);
  };
  const auto min = [&](Reg a, Reg b) { return choose_if_less(b, a, b, a); };
  const auto max = [&](Reg a, Reg b) { return choose_if_less(a, b, b, a); };
  switch (builtin) {
    case Builtin::Min: return {min(words[0], words[1])};
    case Builtin::Max: return {max(words[0], words[1])};
    case Builtin::Clamp: return {min(max(words[0], words[1]), words[2])};
    case Builtin::Abs:
      return type_of(words[0]) == Type::Float ? unary(Op::AbsFloat) : Value{max(words[0], negate(words)[0])};
    case Builtin::Floor: return unary(Op::Floor);
    case Builtin::Ceil: return unary(Op::Ceil);
    case Builtin::Sqrt: return unary(Op::Sqrt);
    case Builtin::Sin: return service(Service::Sine, words);
    case Builtin::Cos: return service(Service::Cosine, words);
    case Builtin::Atan2: return service(Service::ArcTangent, words);
    case Builtin::Lerp: {
      const Value span = arithmetic(BinaryOp::Subtract, {words[1]}, {words[0]});
      return arithmetic(BinaryOp::Add, {words[0]}, arithmetic(BinaryOp::Multiply, span, {words[2]}));
    }
    case Builtin::ToFloat: return unary(Op::IntToFloat);
    case Builtin::ToInt: return unary(Op::FloatToInt, Type::Int);
    case Builtin::Seconds: return unary(Op::Seconds);
    case Builtin::MakeVec3: return words;
    case Builtin::Length: return {length(words)};
    case Builtin::Distance: return {length(arithmetic(BinaryOp::Subtract, vector(0), vector(1)))};
    case Builtin::Dot: return {dot(vector(0), vector(1))};
    case Builtin::Cross: {
      const Value a = vector(0);
      const Value b = vector(1);
      const Value plus = arithmetic(BinaryOp::Multiply, {a[1], a[2], a[0]}, {b[2], b[0], b[1]});
      const Value minus = arithmetic(BinaryOp::Multiply, {a[2], a[0], a[1]}, {b[1], b[2], b[0]});
      return arithmetic(BinaryOp::Subtract, plus, minus);
    }
    case Builtin::Normalize: return normalize(words);
    default: throw std::logic_error("a built-in that has no value");
  }
}

Reg Code::time_since_last_turn() {
  // In a statement of its own, since C++ compilers evaluate arguments in different orders.
  const Reg last_turn = load_long(Fields::slot(Fields::LastTurn));
  return arithmetic(BinaryOp::Subtract, {now()}, {last_turn})[0];
}

// A float can change only by whole steps: the gaps between it and its neighbors. Rounding each turn's change
// to such steps makes the same error in every turn. So this counts the steps that a steady change would have
// made by the start and by the end of this turn, on the world's clock, and adds the difference. What one turn
// rounds away is then made up by a later turn, and nothing has to be stored.
Reg Code::accumulate(Reg value, Reg change) {
  // A change of at least this part of the value loses less than 0.01% to rounding.
  constexpr float kLargeChange = 1.0F / 1024;
  // Adding this part of a float to it gives the next float: it is between 0.625 and 1.25 steps.
  constexpr float kAboutOneStep = 0.625F / (1 << 23);
  // The count starts again after so many microseconds, which may cost half a step. Without that, a rate that
  // changes only a little would move the count by many steps in an old world.
  constexpr uint64_t kPeriod = 600'000'000;
  constexpr float kMillion = 1e6F;

  const auto apply = [&](BinaryOp op, Reg left, Reg right) { return arithmetic(op, {left}, {right})[0]; };
  const auto number = [&](float literal) { return constant(Type::Float, vm::to_word(literal)); };
  const auto magnitude = [&](Reg of) { return compute(Op::AbsFloat, Type::Float, {of}); };
  const Reg result = copy(apply(BinaryOp::Add, value, change));
  const Label done = label();
  const auto go_on_if_less = [&](Reg left, Reg right) {
    const Label next = label();
    branch_if_less(left, right, next, done);
    place(next);
  };

  const Reg size = magnitude(value);
  const Reg large = apply(BinaryOp::Multiply, size, number(kLargeChange));
  go_on_if_less(magnitude(change), large);

  const Reg next_float = apply(BinaryOp::Add, size, apply(BinaryOp::Multiply, size, number(kAboutOneStep)));
  const Reg step = apply(BinaryOp::Subtract, next_float, size);
  const Reg elapsed = time_since_last_turn();
  const Reg steps = apply(BinaryOp::Divide, change, step);
  const Reg per_second = apply(BinaryOp::Divide, steps, compute(Op::Seconds, Type::Float, {elapsed}));
  const Reg per_microsecond = apply(BinaryOp::Divide, per_second, number(kMillion));
  // These tests fail if there is no change, if no time has passed, or if the value has no finite step.
  const Reg speed = magnitude(per_microsecond);
  go_on_if_less(number(0), speed);
  go_on_if_less(speed, number(kMillion));

  // Multiplying a duration computes in binary64 and rounds, so the counts are held as microseconds.
  const Reg last_turn = load_long(Fields::slot(Fields::LastTurn));
  const Reg start = apply(BinaryOp::Remainder, last_turn, constant(Type::Long, kPeriod));
  const Reg before = apply(BinaryOp::Multiply, start, per_microsecond);
  const Reg after = apply(BinaryOp::Multiply, apply(BinaryOp::Add, start, elapsed), per_microsecond);
  const Reg millions = compute(Op::Seconds, Type::Float, {apply(BinaryOp::Subtract, after, before)});
  const Reg count = apply(BinaryOp::Multiply, millions, number(kMillion));
  move(result, apply(BinaryOp::Add, value, apply(BinaryOp::Multiply, count, step)));
  place(done);
  return result;
}

Reg Code::choose_if_less(Reg left, Reg right, Reg then_value, Reg else_value) {
  const Reg result = copy(else_value);
  const Label less = label();
  const Label done = label();
  branch_if_less(left, right, less, done);
  place(less);
  move(result, then_value);
  place(done);
  return result;
}

Reg Code::dot(const Value& a, const Value& b) {
  const Value products = arithmetic(BinaryOp::Multiply, a, b);
  return arithmetic(BinaryOp::Add, arithmetic(BinaryOp::Add, {products[0]}, {products[1]}), {products[2]})[0];
}

Value Code::normalize(const Value& vector) {
  const Reg size = length(vector);
  Value result{copy(vector[0]), copy(vector[1]), copy(vector[2])};
  const Label divide = label();
  const Label done = label();
  emit(Op::IfEqualFloat, {size, constant(Type::Float, 0), done, divide});
  place(divide);
  assign(result, arithmetic(BinaryOp::Divide, vector, {size}));
  place(done);
  return result;
}

Reg Code::size_of_collection(const sema::Expr& collection) {
  const TypeKind kind = collection.type->kind;
  if (kind == TypeKind::Map) return service(Service::MapSize, field_operands(collection))[0];
  if (kind == TypeKind::Group) return service(Service::GroupSize, value(collection))[0];
  return length_of(source_of(collection));
}

// Every value is computed before the first is printed, since computing one may log or fault.
void Code::log(const sema::Arguments& arguments) {
  std::vector<Value> all;
  for (const sema::ExprPtr& argument : arguments) all.push_back(value(*argument));
  for (size_t index = 0; index < all.size(); ++index) {
    all[index].insert(all[index].begin(), integer(lowering.tables.type(*arguments[index]->type)));
    service(Service::Log, all[index]);
  }
  service(Service::LogLine, {});
}

}  // namespace bhv::lower
