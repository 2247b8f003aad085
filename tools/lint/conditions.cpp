#include "tools/lint/conditions.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/visit.h"
#include "tools/lint/bounds.h"

namespace bhv::lint {

using namespace sema;

enum class Conditions::Tag : int64_t {
  Constant,
  Switch,
  Formula,
  Storage,
  Operator,
  Order,
  Choice,
  Call,
  Construct,
  Builtin,
  Part,
};

namespace {

constexpr uint32_t kDeepestExpansion = 4;
constexpr uint32_t kMostExpansions = 32;
// Each rule keeps a copy of its moment, so one must stay small.
constexpr size_t kMostWrites = 64;

// How two values stand to each other, if neither is NaN.
enum Order : int64_t { kLess, kEqual, kGreater };

int64_t key_of(const void* address) { return std::bit_cast<intptr_t>(address); }

uint32_t last_change(const void* storage, uint32_t of_all, const Moment& moment) {
  const auto found = moment.writes.find(storage);
  return found != moment.writes.end() ? std::max(found->second, of_all) : of_all;
}

BinaryOp mirrored(BinaryOp op) {
  switch (op) {
    case BinaryOp::Less: return BinaryOp::Greater;
    case BinaryOp::LessEqual: return BinaryOp::GreaterEqual;
    case BinaryOp::Greater: return BinaryOp::Less;
    case BinaryOp::GreaterEqual: return BinaryOp::LessEqual;
    default: return op;
  }
}

// The x from `low` to `high` for which `x op point` holds. `op` is not NotEqual.
ValueSet satisfying(BinaryOp op, int64_t point, int64_t low, int64_t high) {
  switch (op) {
    case BinaryOp::Less: return ValueSet(low, point) & ~ValueSet(point, point);
    case BinaryOp::LessEqual: return {low, point};
    case BinaryOp::Greater: return ValueSet(point, high) & ~ValueSet(point, point);
    case BinaryOp::GreaterEqual: return {point, high};
    default: return {point, point};
  }
}

bool is_named(const expr::Value& node) {
  return node.origin != nullptr && node.origin->kind == DeclarationKind::Constant;
}

}  // namespace

Moment Conditions::new_moment() {
  ++clock_;
  return {clock_, clock_, clock_};
}

void Conditions::pass(const Effects& effects, Moment& moment) {
  if (moment.writes.size() > kMostWrites) moment = new_moment();
  ++clock_;
  for (const void* local : effects.locals) moment.writes[local] = clock_;
  for (const void* data : effects.data) moment.writes[data] = clock_;
  if (effects.changes_anything) moment.anything = clock_;
  if (effects.changes_anything || effects.changes_world || !effects.data.empty()) moment.world = clock_;
}

Formula Conditions::holds(const Expr& condition, Moment& moment) {
  const auto* node = &condition.node;
  if (const auto* literal = std::get_if<expr::Value>(node)) {
    if (!is_named(*literal) && depth_ == 0) return Formula(value_of<bool>(literal->constant));
    const void* which = is_named(*literal) ? static_cast<const void*>(literal->origin) : literal;
    return logic.is_true(logic.term({int64_t(Tag::Switch), key_of(which)}, {0, 1}));
  }
  if (const auto* unary = std::get_if<expr::Unary>(node))
    return logic.negation(holds(*unary->operand, moment));
  if (const auto* binary = std::get_if<expr::Binary>(node)) {
    if (binary->op == BinaryOp::In) return membership(*binary, moment);
    if (binary->op != BinaryOp::And && binary->op != BinaryOp::Or) return comparison(*binary, moment);
    const Formula left = holds(*binary->left, moment);
    const Formula right = holds(*binary->right, moment);
    return binary->op == BinaryOp::And ? logic.both(left, right) : logic.either(left, right);
  }
  if (const auto* choice = std::get_if<expr::Conditional>(node)) {
    const Formula test = holds(*choice->condition, moment);
    const Formula then = logic.both(test, holds(*choice->then_value, moment));
    return logic.either(then, logic.both(logic.negation(test), holds(*choice->else_value, moment)));
  }
  if (const auto* test = std::get_if<expr::SelfIs>(node)) {
    const std::vector<Descriptor::Value>& tree = test->value.descriptor->values;
    const Operand current = compound(Tag::Storage, key_of(test->value.descriptor), moment.world, {},
                                     {0, int64_t(tree.size()) - 1});
    return logic.is_in(current.term, {test->value.index, tree[test->value.index].end - 1});
  }
  if (const auto* local = std::get_if<expr::LocalRef>(node)) {
    const auto found = bound_.find(local->local);
    if (found != bound_.end() && found->second.formula) return *found->second.formula;
  }
  if (const auto* call = std::get_if<expr::Call>(node)) {
    if (const std::optional<Binding> result = expand(*call, moment)) return *result->formula;
  }
  return logic.is_true(leaf(condition, moment).term);
}

Conditions::Binding Conditions::binding(const Expr& expression, Moment& moment) {
  if (expression.type->kind != TypeKind::Bool) return {leaf(expression, moment)};
  const Formula formula = holds(expression, moment);
  return {compound(Tag::Formula, int64_t(formula), 0, {}, {0, 1}), formula};
}

Conditions::Operand Conditions::value(const Expr& expression, Moment& moment) {
  return binding(expression, moment).operand;
}

std::vector<Conditions::Operand> Conditions::values(const Arguments& arguments, Moment& moment) {
  std::vector<Operand> operands(arguments.size());
  for (const size_t index : evaluation_order(arguments)) operands[index] = value(*arguments[index], moment);
  return operands;
}

// A function that is one `return` stands for its expression.
std::optional<Conditions::Binding> Conditions::expand(const expr::Call& call, Moment& moment) {
  const Function& function = *call.function;
  const auto* result = function.body.size() == 1 && function.next == nullptr
                           ? std::get_if<stmt::Return>(&function.body[0].node)
                           : nullptr;
  if (depth_ == 0) expansions_ = 0;
  if (result == nullptr || depth_ == kDeepestExpansion || ++expansions_ > kMostExpansions)
    return std::nullopt;
  // An argument may call the same function, so none is bound until all are known.
  std::vector<Binding> arguments(call.arguments.size());
  for (const size_t index : evaluation_order(call.arguments))
    arguments[index] = binding(*call.arguments[index], moment);
  for (size_t i = 0; i < arguments.size(); ++i) bound_[function.parameters[i].local] = arguments[i];
  ++depth_;
  const Binding expanded = binding(*result->value, moment);
  --depth_;
  return expanded;
}

Formula Conditions::comparison(const expr::Binary& node, Moment& moment) {
  const Binding a = binding(*node.left, moment);
  const Binding b = binding(*node.right, moment);
  const bool is_negated = node.op == BinaryOp::NotEqual;
  const Formula result =
      a.formula ? logic.either(logic.both(*a.formula, *b.formula),
                               logic.negation(logic.either(*a.formula, *b.formula)))
                : relation(is_negated ? BinaryOp::Equal : node.op, a.operand, b.operand, *node.left->type);
  return is_negated ? logic.negation(result) : result;
}

Formula Conditions::relation(BinaryOp op, Operand a, Operand b, const Type& type) {
  const ValueSet left = logic.values_of(a.term);
  const ValueSet right = logic.values_of(b.term);
  const bool is_swapped = left.is_single() == right.is_single() ? a.term > b.term : left.is_single();
  if (is_swapped) return relation(mirrored(op), b, a, type);

  const bool is_switch = left.is_single() && (a.has_named_constant || b.has_named_constant);
  if (is_switch || is_composite(&type))
    return logic.is_true(compound(Tag::Operator, int64_t(op), 0, {a, b}, {0, 1}).term);
  const ValueSet x = without_nan(left, type);
  const ValueSet y = without_nan(right, type);
  if (x.empty() || y.empty()) return Formula::False;
  if (right.is_single()) return logic.is_in(a.term, satisfying(op, y.low(), x.low(), x.high()));

  std::vector<int64_t> orders;
  if (a.term != b.term && x.low() < y.high()) orders.push_back(kLess);
  if (x.meets(y)) orders.push_back(kEqual);
  if (a.term != b.term && x.high() > y.low()) orders.push_back(kGreater);
  const Operand order = compound(Tag::Order, 0, 0, {a, b}, ValueSet(std::move(orders)));
  const Formula are_numbers = logic.both(logic.is_in(a.term, x), logic.is_in(b.term, y));
  return logic.both(are_numbers, logic.is_in(order.term, satisfying(op, kEqual, kLess, kGreater)));
}

Formula Conditions::membership(const expr::Binary& node, Moment& moment) {
  const Operand item = value(*node.left, moment);
  const Type& type = *node.left->type;
  const auto* list = std::get_if<expr::Value>(&node.right->node);
  const bool is_scalar = type.kind != TypeKind::Bool && point_of(Constant(), type).has_value();
  if (list != nullptr && node.right->type->kind == TypeKind::List && is_scalar) {
    std::vector<int64_t> points;
    for (const Constant& each : value_of<std::vector<Constant>>(list->constant)) {
      if (are_equal(each, each, type)) points.push_back(*point_of(each, type));
    }
    const Formula result = logic.is_in(item.term, ValueSet(std::move(points)));
    if (result > Formula::True || !(is_named(*list) || item.has_named_constant)) return result;
  }
  const Operand collection = value(*node.right, moment);
  return logic.is_true(
      compound(Tag::Operator, int64_t(BinaryOp::In), moment.world, {item, collection}, {0, 1}).term);
}

Conditions::Operand Conditions::compound(Tag tag, int64_t detail, uint32_t version,
                                         const std::vector<Operand>& parts, ValueSet values) {
  Logic::Key key{int64_t(tag), detail, version};
  Operand result;
  bool is_fresh = false;
  for (const Operand& part : parts) {
    key.push_back(int64_t(part.term));
    result.has_named_constant |= part.has_named_constant;
    is_fresh |= logic.is_fresh(part.term);
  }
  result.term = logic.term(std::move(key), std::move(values), is_fresh);
  return result;
}

Conditions::Operand Conditions::constant(const expr::Value& node, const Type& type) {
  std::optional<int64_t> point = point_of(node.constant, type);
  if (type.kind == TypeKind::String)
    point = strings_.try_emplace(value_of<std::string>(node.constant), strings_.size()).first->second;
  const void* which = node.origin != nullptr ? static_cast<const void*>(node.origin) : &node;
  // The two zeros are equal, but not as operands.
  const bool has_sign = std::signbit(value_of<float>(node.constant));
  const Term term =
      point ? logic.term({int64_t(Tag::Constant), key_of(&type), *point, has_sign ? 1 : 0}, {*point, *point})
            : logic.term({int64_t(Tag::Constant), key_of(which)}, ValueSet::everything());
  return {term, is_named(node) || depth_ > 0};
}

Conditions::Operand Conditions::builtin(const expr::BuiltinCall& call, const Expr& whole, Moment& moment) {
  const std::vector<Operand> arguments = values(call.arguments, moment);
  std::vector<ValueSet> ranges;
  ranges.reserve(arguments.size());
  for (const Operand& argument : arguments) ranges.push_back(logic.values_of(argument.term));
  const uint32_t capacity = call.builtin == Builtin::Len ? call.arguments[0]->type->capacity : 0;
  const ValueSet result = capacity > 0 ? ValueSet(0, capacity) : result_of(call.builtin, ranges, *whole.type);
  const Effects effects = effects_of(call.builtin);
  if (effects.is_unrepeatable || !effects.changes_nothing()) {
    pass(effects, moment);
    const auto is_tuned = [](const Operand& each) { return each.has_named_constant; };
    return {logic.fresh(result), std::ranges::any_of(arguments, is_tuned)};
  }
  // Those before `now` depend on their arguments alone.
  return compound(Tag::Builtin, int64_t(call.builtin), call.builtin < Builtin::Now ? 0 : moment.world,
                  arguments, result);
}

// Of a `bool`, only what `holds` cannot take apart.
Conditions::Operand Conditions::leaf(const Expr& expression, Moment& moment) {
  const Type& type = *expression.type;
  const ValueSet any = values_of(type);
  const Overloaded cases{
      [&](const expr::Value& literal) -> Operand { return constant(literal, type); },
      [&](const expr::LocalRef& local) -> Operand {
        if (const auto found = bound_.find(local.local); found != bound_.end()) return found->second.operand;
        return compound(Tag::Storage, key_of(local.local), last_change(local.local, moment.start, moment), {},
                        any);
      },
      [&](const expr::VariableRef& named) -> Operand {
        const uint32_t version = last_change(named.variable, moment.anything, moment);
        return compound(Tag::Storage, key_of(named.variable), version, {}, values_of(*named.variable));
      },
      [&](const expr::LevelNodes& level) -> Operand {
        const void* which =
            level.tag ? static_cast<const void*>(&level.network->tags[*level.tag]) : level.network;
        return compound(Tag::Storage, key_of(which), moment.anything, {}, any);
      },
      [&](const expr::Field& field) -> Operand {
        const Operand board = value(*field.board, moment);
        return compound(Tag::Storage, key_of(field.field), last_change(field.field, moment.anything, moment),
                        {board}, any);
      },
      [&](const expr::PartCount& count) -> Operand {
        return compound(Tag::Storage, key_of(count.parts), 0, {}, any);
      },
      [&](const expr::Pending& count) -> Operand {
        return compound(Tag::Storage, key_of(count.message), moment.world, {}, {0, INT32_MAX});
      },
      [&](const expr::Unary& unary) -> Operand {
        const Operand operand = value(*unary.operand, moment);
        return compound(Tag::Operator, int64_t(BinaryOp::Subtract), 0, {operand},
                        arithmetic(BinaryOp::Subtract, {0, 0}, logic.values_of(operand.term), type));
      },
      [&](const expr::Binary& binary) -> Operand {
        const std::vector parts{value(*binary.left, moment), value(*binary.right, moment)};
        const bool is_uniform = binary.left->type == &type && binary.right->type == &type;
        return compound(Tag::Operator, int64_t(binary.op), 0, parts,
                        is_uniform ? arithmetic(binary.op, logic.values_of(parts[0].term),
                                                logic.values_of(parts[1].term), type)
                                   : any);
      },
      [&](const expr::Conditional& choice) -> Operand {
        const std::vector parts{value(*choice.condition, moment), value(*choice.then_value, moment),
                                value(*choice.else_value, moment)};
        return compound(Tag::Choice, 0, 0, parts,
                        logic.values_of(parts[1].term) | logic.values_of(parts[2].term));
      },
      [&](const expr::Call& call) -> Operand {
        if (const auto result = type.kind != TypeKind::Bool ? expand(call, moment) : std::nullopt)
          return result->operand;
        const std::vector<Operand> arguments = values(call.arguments, moment);
        const Effects& effects = survey_.effects_of(*call.function);
        pass(effects, moment);
        if (effects.is_unrepeatable || !effects.changes_nothing()) return {logic.fresh(any)};
        return compound(Tag::Call, key_of(call.function), moment.world, arguments, any);
      },
      [&](const expr::BuiltinCall& call) -> Operand { return builtin(call, expression, moment); },
      [&](const expr::Construct& made) -> Operand {
        return compound(Tag::Construct, key_of(&type), made.case_index, values(made.fields, moment), any);
      },
      [&](const expr::MakeList& made) -> Operand {
        return compound(Tag::Construct, key_of(&type), 0, values(made.elements, moment), any);
      },
      [&](const expr::ConvertList& conversion) -> Operand { return value(*conversion.list, moment); },
      [&](const expr::Match&) -> Operand {
        pass(survey_.effects_of(expression), moment);
        return {logic.fresh(any)};
      },
      [&](const expr::RecordField& field) -> Operand {
        return compound(Tag::Part, field.index, 0, {value(*field.record, moment)}, any);
      },
      [&](const expr::ListElement& element) -> Operand {
        return compound(Tag::Part, 0, 0, {value(*element.list, moment), value(*element.index, moment)}, any);
      },
      [&](const expr::MapEntry& entry) -> Operand {
        const std::vector parts{value(*entry.map, moment), value(*entry.key, moment)};
        return compound(Tag::Part, 0, moment.world, parts, any);
      },
      [&](const expr::AgentInput& other) -> Operand {
        return compound(Tag::Storage, key_of(other.input), moment.anything, {value(*other.agent, moment)},
                        any);
      },
      [&](const OneOf<expr::IsKind, expr::AgentIs> auto& test) -> Operand {
        value(*test.agent, moment);
        return {logic.fresh(any)};
      },
      [&](const expr::SelfIn&) -> Operand { return {logic.fresh(any)}; },
      [&](const expr::Remaining&) -> Operand { return {logic.fresh({0, INT64_MAX})}; },
      // `holds` takes `self is` apart, and the others are never in code that is linted.
      [&](const OneOf<expr::SelfIs, expr::Invalid, expr::Spawn, expr::AgentVariable, expr::InBehavior,
                      expr::Doing, expr::Starts> auto&) -> Operand { return {logic.fresh(any)}; },
  };
  return std::visit(cases, expression.node);
}

}  // namespace bhv::lint
