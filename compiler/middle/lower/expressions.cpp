#include <stdexcept>

#include "compiler/front/model/visit.h"
#include "compiler/middle/lower/code.h"
#include "compiler/middle/lower/timers.h"

namespace bhv::lower {
namespace {

namespace expr = sema::expr;
using ir::Type;
using sema::BinaryOp;
using sema::TypeKind;

enum class OperatorClass : uint8_t { Logical, Comparison, Membership, Arithmetic };

OperatorClass class_of(BinaryOp op) {
  switch (op) {
    case BinaryOp::Or:
    case BinaryOp::And: return OperatorClass::Logical;
    case BinaryOp::Equal:
    case BinaryOp::NotEqual:
    case BinaryOp::Less:
    case BinaryOp::LessEqual:
    case BinaryOp::Greater:
    case BinaryOp::GreaterEqual: return OperatorClass::Comparison;
    case BinaryOp::In: return OperatorClass::Membership;
    case BinaryOp::Add:
    case BinaryOp::Subtract:
    case BinaryOp::Multiply:
    case BinaryOp::Divide:
    case BinaryOp::Remainder:
    case BinaryOp::BitAnd:
    case BinaryOp::BitOr:
    case BinaryOp::BitXor:
    case BinaryOp::ShiftLeft:
    case BinaryOp::ShiftRight: break;
  }
  return OperatorClass::Arithmetic;
}

bool is_comparison(BinaryOp op) { return class_of(op) == OperatorClass::Comparison; }

Op int_op(BinaryOp op) {
  switch (op) {
    case BinaryOp::Add: return Op::AddInt;
    case BinaryOp::Subtract: return Op::SubtractInt;
    case BinaryOp::Multiply: return Op::MultiplyInt;
    case BinaryOp::Divide: return Op::DivideInt;
    case BinaryOp::BitAnd: return Op::AndInt;
    case BinaryOp::BitOr: return Op::OrInt;
    case BinaryOp::BitXor: return Op::XorInt;
    case BinaryOp::ShiftLeft: return Op::ShiftLeft;
    case BinaryOp::ShiftRight: return Op::ShiftRight;
    default: return Op::RemainderInt;
  }
}

Op float_op(BinaryOp op) {
  switch (op) {
    case BinaryOp::Add: return Op::AddFloat;
    case BinaryOp::Subtract: return Op::SubtractFloat;
    case BinaryOp::Multiply: return Op::MultiplyFloat;
    default: return Op::DivideFloat;
  }
}

}  // namespace

bool is_constant(const sema::Expr& expression) {
  const auto all_are = [](const sema::Arguments& arguments) {
    return std::all_of(arguments.begin(), arguments.end(),
                       [](const sema::ExprPtr& each) { return is_constant(*each); });
  };
  return std::visit(
      sema::Overloaded{
          [](const sema::expr::Value&) { return true; },
          [](const sema::expr::Unary& e) { return is_constant(*e.operand); },
          [](const sema::expr::Binary& e) {
            return e.op != sema::BinaryOp::In && is_constant(*e.left) && is_constant(*e.right);
          },
          [&](const sema::expr::BuiltinCall& e) {
            return (e.builtin == sema::Builtin::ToFloat || e.builtin == sema::Builtin::MakeVec3) &&
                   all_are(e.arguments);
          },
          [&](const expr::Construct& e) { return all_are(e.fields); },
          [](const sema::OneOf<expr::Invalid, expr::LocalRef, expr::VariableRef, expr::LevelNodes,
                               expr::Conditional, expr::Call, expr::MakeList, expr::ConvertList, expr::Match,
                               expr::RecordField, expr::ListElement, expr::Field, expr::MapEntry,
                               expr::SelfIs, expr::SelfIn, expr::Remaining, expr::PartCount, expr::IsKind,
                               expr::AgentIs, expr::AgentInput, expr::Pending, expr::AgentVariable> auto&) {
            return false;
          },
          [](TestExpression) { return false; },
      },
      expression.node);
}

Value Code::fresh(const sema::Type& type) {
  if (is_indirect(type)) return {memory_.address(memory_.temporary(size_of(type)))};
  return for_each_word(type, [&](uint32_t, const Scalar& scalar) { return reg(scalar.type); });
}

void Code::assign(const sema::Type& type, const Value& to, const Value& from) {
  if (is_indirect(type)) return write_at(Pointer::to_temporary(to[0]), type, from);
  assign(to, from);
}

void Code::assign(const Value& to, const Value& from) {
  for (size_t word = 0; word < to.size(); ++word) move(to[word], from[word]);
}

Value Code::constant_value(const sema::Constant& constant, const sema::Type& type) {
  if (is_indirect(type)) {
    Value result = fresh(type);
    memory_.store_constant(Pointer::to_temporary(result[0]), type, constant);
    return result;
  }
  const std::vector<uint64_t> bits = lowering.tables.words(constant, type);
  return for_each_word(
      type, [&](uint32_t word, const Scalar& scalar) { return this->constant(scalar.type, bits[word]); });
}

// A local's value is its own registers. That is safe because no expression can assign a local.
Value Code::value(const sema::Expr& expression) {
  const OriginScope origin(*this, expression.range);
  return lies_in_memory(expression) ? read_at(locate(expression), *expression.type)
                                    : direct_value(expression);
}

Value Code::direct_value(const sema::Expr& expression) {
  const sema::Type& type = *expression.type;
  const auto chosen = [&](const auto& choice) {
    Value result = fresh(type);
    choose(choice, [&](const sema::Expr& each) { assign(result, value(each)); });
    return result;
  };
  const auto read_place = [&] { return read(place_of(expression)); };
  return std::visit(
      sema::Overloaded{
          [&](const expr::Value& e) { return constant_value(e.constant, type); },
          [&](const expr::LocalRef&) { return read_place(); },
          [&](const expr::VariableRef&) { return read_place(); },
          [&](const expr::Field&) { return read_place(); },
          [&](const expr::MapEntry&) { return read_place(); },
          [&](const expr::AgentVariable&) { return read_place(); },
          [&](const expr::Unary& e) {
            return e.op == sema::UnaryOp::Not ? from_branches(expression) : negate(value(*e.operand));
          },
          [&](const expr::Binary& e) {
            if (class_of(e.op) == OperatorClass::Logical || is_comparison(e.op))
              return from_branches(expression);
            const Value left = value(*e.left);
            if (e.op == BinaryOp::In) return Value{contains(*e.right, left)};
            return arithmetic(e.op, left, value(*e.right));
          },
          [&](const sema::OneOf<expr::Conditional, expr::Match> auto& e) { return chosen(e); },
          [&](const expr::Construct& e) { return values(e.fields); },
          [](const sema::OneOf<expr::MakeList, expr::ConvertList> auto&) -> Value {
            throw std::logic_error("a bounded list in registers");
          },
          [&](const expr::Call& e) { return call_function(e); },
          [&](const expr::BuiltinCall& e) { return builtin(expression, e); },
          [&](const expr::RecordField& e) {
            const Value record = value(*e.record);
            const auto first = record.begin() + first_word_of(*e.record->type, e.index);
            return Value(first, first + word_count(type));
          },
          [&](const expr::ListElement& e) {
            const Source list = source_of(*e.list);
            return element_of(list, scalar(*e.index));
          },
          [&](const expr::SelfIs&) { return from_branches(expression); },
          [&](const expr::SelfIn& e) {
            return service(Service::IsIn, integers({e.behavior->index, lowering.tables.string(e.state)}));
          },
          [&](const expr::LevelNodes& e) {
            return Value{integer(lowering.tables.level_list(*e.network, e.tag))};
          },
          [&](const expr::Remaining& e) { return Value{remaining_time(*this, *e.cooldown)}; },
          [&](const expr::PartCount& e) {
            return Value{integer(uint32_t(environment->parts(e.parts).size()))};
          },
          [&](const expr::IsKind& e) { return is_of_kind(e); },
          [&](const expr::AgentIs& e) { return has_descriptor(e); },
          [&](const expr::AgentInput& e) {
            const Memory::Scope scope(memory_);
            const Pointer copied = memory_.temporary(size_of(type));
            read_input_of(e, copied);
            return memory_.load(copied, type);
          },
          [&](const expr::Pending& e) {
            await(*e.message);
            return service(Service::CountMessages, {integer(e.message->index)});
          },
          [&](TestExpression e) { return test_value(e); },
          [](const expr::Invalid&) -> Value { throw std::logic_error("lowering a program with errors"); },
      },
      expression.node);
}

Value Code::values(const sema::Arguments& arguments) {
  std::vector<Value> all(arguments.size());
  for (const size_t index : sema::evaluation_order(arguments)) all[index] = value(*arguments[index]);
  Value words;
  for (const Value& each : all) words.insert(words.end(), each.begin(), each.end());
  return words;
}

Value Code::call_function(const expr::Call& call, const std::optional<Pointer>& result) {
  const sema::Function& function = *call.function;
  Value arguments = values(call.arguments);
  if (result) arguments.push_back(memory_.address(*result));
  Value results = result ? Value() : fresh(*function.result);
  if (function.is_extern) {
    emit(Op::CallExtern, {lowering.tables.extern_function(function), arguments, results});
  } else {
    emit(Op::Call, {source_function(lowering, function), 0U, 0U, arguments, results});
  }
  return results;
}

// ---- Arithmetic. The registers' types tell the cases apart: only a duration is Long.

Value Code::negate(const Value& operand) {
  Value result;
  for (const Reg word : operand) {
    const Type type = type_of(word);
    result.push_back(type == Type::Float ? compute(Op::NegateFloat, type, {word})
                                         : arithmetic(BinaryOp::Subtract, {constant(type, 0)}, {word})[0]);
  }
  return result;
}

Value Code::arithmetic(BinaryOp op, const Value& left, const Value& right) {
  if (type_of(left[0]) == Type::Long) return {duration_arithmetic(op, left[0], right[0])};
  if (type_of(right[0]) == Type::Long) return {duration_arithmetic(op, right[0], left[0])};
  if (type_of(left[0]) == Type::Int) return {compute(int_op(op), Type::Int, {left[0], right[0]})};
  if (op == BinaryOp::Remainder) return service(Service::RemainderFloat, {left[0], right[0]});
  Value result;
  for (size_t word = 0; word < std::max(left.size(), right.size()); ++word) {
    result.push_back(
        compute(float_op(op), Type::Float, {left[word % left.size()], right[word % right.size()]}));
  }
  return result;
}

Reg Code::duration_arithmetic(BinaryOp op, Reg left, Reg right) {
  const bool by_int = type_of(right) == Type::Int;
  const auto ask = [&](Service which) { return service(which, {left, right})[0]; };
  switch (op) {
    case BinaryOp::Add: return compute(Op::AddDuration, Type::Long, {left, right});
    case BinaryOp::Subtract: return compute(Op::SubtractDuration, Type::Long, {left, right});
    case BinaryOp::Multiply: return ask(by_int ? Service::DurationTimesInt : Service::DurationTimesFloat);
    case BinaryOp::Remainder: return ask(Service::DurationRemainder);
    default:
      if (type_of(right) == Type::Long) return ask(Service::DurationRatio);
      return ask(by_int ? Service::DurationByInt : Service::DurationByFloat);
  }
}

// ---- Conditions

Value Code::from_branches(const sema::Expr& condition) {
  const Reg result = reg(Type::Int);
  const Label no = label();
  const Label done = label();
  require(&condition, no);
  move(result, integer(1));
  jump(done);
  place(no);
  move(result, integer(0));
  place(done);
  return {result};
}

void Code::require(const sema::Expr* condition, Label otherwise, Witness witness) {
  if (condition == nullptr) return;
  const Label holds = label();
  decide(*condition, holds, otherwise, witness);
  place(holds);
}

void Code::require_descriptor(const sema::DescriptorValue& value, Label otherwise) {
  if (value.index == 0) return;
  const Label matches = label();
  const Case range{value.index, value.descriptor->values[value.index].end, matches};
  dispatch(Op::SwitchTag, lowering.fields.slot(*value.descriptor), {range}, otherwise);
  place(matches);
}

void Code::branch(sema::ElementId activity, const sema::Expr& condition, Label yes, Label no) {
  if (!is_constant(condition))
    trace({vm::TraceKind::Check, activity, condition.range, lowering.tables.excerpt(condition.range)});
  decide(condition, yes, no, Witness::Trace);
}

// A constant is not traced: it can be read in the source, and would have to be kept in a register.
bool Code::is_traced(Witness witness, const sema::Expr& expression) const {
  return witness == Witness::Trace && lowering.options.with_trace_points && !is_constant(expression);
}

void Code::tell(Witness witness, const sema::Expr& expression, const Value& value) {
  if (witness == Witness::FailureReport) return note(expression, value);
  if (!is_traced(witness, expression)) return;
  trace({vm::TraceKind::Value, sema::kNoElement, expression.range, lowering.tables.excerpt(expression.range)},
        lowering.tables.type(*expression.type), value);
}

void Code::decide(const sema::Expr& condition, Label yes, Label no, Witness witness) {
  const auto* unary = std::get_if<expr::Unary>(&condition.node);
  const auto* binary = std::get_if<expr::Binary>(&condition.node);
  if (unary != nullptr) return decide(*unary->operand, no, yes, witness);
  if (binary != nullptr && is_comparison(binary->op)) return compare(*binary, yes, no, witness);
  if (binary != nullptr && binary->op != BinaryOp::In) {
    const Label undecided = label();
    const bool is_and = binary->op == BinaryOp::And;
    decide(*binary->left, is_and ? undecided : yes, is_and ? no : undecided, witness);
    place(undecided);
    return decide(*binary->right, yes, no, witness);
  }
  if (const auto* test = std::get_if<expr::SelfIs>(&condition.node)) {
    require_descriptor(test->value, no);
    return jump(yes);
  }
  const Value truth = value(condition);
  tell(witness, condition, truth);
  branch_if_set(truth[0], yes, no);
}

void Code::branch_if_less(Reg left, Reg right, Label yes, Label no) {
  const Op ops[] = {Op::IfLessInt, Op::IfLessFloat, Op::IfLessDuration};
  emit(ops[size_t(type_of(left))], {left, right, yes, no});
}

void Code::compare(const expr::Binary& comparison, Label yes, Label no, Witness witness) {
  const BinaryOp op = comparison.op;
  if (op == BinaryOp::NotEqual) std::swap(yes, no);
  if (is_indirect(*comparison.left->type) || is_indirect(*comparison.right->type))
    return compare_in_memory(*comparison.left, *comparison.right, yes, no, witness);
  Value left = value(*comparison.left);
  Value right = value(*comparison.right);
  tell(witness, *comparison.left, left);
  tell(witness, *comparison.right, right);

  if (op == BinaryOp::Equal || op == BinaryOp::NotEqual) {
    const std::vector<Scalar> scalars = scalars_of(*comparison.left->type);
    for (size_t word = 0; word < left.size(); ++word) {
      const Label same = label();
      if (scalars[word].source->kind == TypeKind::List) {
        branch_if_set(service(Service::AreListsEqual, {left[word], right[word]})[0], same, no);
      } else {
        emit(type_of(left[word]) == Type::Float ? Op::IfEqualFloat : Op::IfSame,
             {left[word], right[word], same, no});
      }
      place(same);
    }
    return jump(yes);
  }
  if (op == BinaryOp::Greater || op == BinaryOp::GreaterEqual) std::swap(left, right);
  if (op == BinaryOp::Less || op == BinaryOp::Greater) return branch_if_less(left[0], right[0], yes, no);
  // With a NaN, "not greater" is not "at most".
  if (type_of(left[0]) == Type::Float) return emit(Op::IfAtMostFloat, {left[0], right[0], yes, no});
  branch_if_less(right[0], left[0], no, yes);
}

Reg Code::contains(const sema::Expr& collection, const Value& item) {
  const TypeKind kind = collection.type->kind;
  if (kind == TypeKind::BoundedList) return has_item(collection, item);
  Value operands = kind == TypeKind::Map ? field_operands(collection) : value(collection);
  operands.insert(operands.end(), item.begin(), item.end());
  if (kind == TypeKind::Map) return service(Service::HasEntry, operands)[0];
  return service(kind == TypeKind::Group ? Service::IsMember : Service::ListContains, operands)[0];
}

}  // namespace bhv::lower
