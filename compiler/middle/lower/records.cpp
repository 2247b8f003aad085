// Makes, matches and compares structs and enums with fields.
#include <stdexcept>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/walker.h"
#include "compiler/middle/lower/code.h"

namespace bhv::lower {
namespace {

namespace expr = sema::expr;
using sema::TypeKind;

// Whether evaluating the expression may change a variable, an input or a board.
bool may_change_values(const sema::Expr& expression) {
  struct Finder : sema::Walker {
    void expression(const sema::Expr& each) override {
      has_call = has_call || std::holds_alternative<expr::Call>(each.node) ||
                 std::holds_alternative<expr::Spawn>(each.node);
      if (!has_call) Walker::expression(each);
    }
    bool has_call = false;
  } finder;
  finder.expression(expression);
  return finder.has_call;
}

// For a case without fields and for an empty list, which are nothing but their head.
std::optional<uint32_t> lone_head(const sema::Expr& expression) {
  if (const auto* construct = std::get_if<expr::Construct>(&expression.node))
    return construct->fields.empty() ? std::optional(construct->case_index) : std::nullopt;
  const auto* literal = std::get_if<expr::Value>(&expression.node);
  if (literal == nullptr) return std::nullopt;
  if (sema::is_list(expression.type) &&
      sema::value_of<std::vector<sema::Constant>>(literal->constant).empty())
    return 0;
  if (expression.type->kind != TypeKind::Union) return std::nullopt;
  const uint32_t index = sema::case_of(literal->constant);
  return expression.type->cases[index].fields.empty() ? std::optional(index) : std::nullopt;
}

}  // namespace

// ---- Making

void Code::build(const sema::Expr& expression, const Pointer& to) {
  const OriginScope origin(*this, expression.range);
  const Memory::Scope scope(memory_);
  const sema::Type& type = *expression.type;
  const auto& node = expression.node;
  const auto build_there = [&](const sema::Expr& chosen) { build(chosen, to); };
  if (!is_indirect(type)) return memory_.store(to, type, value(expression));
  if (const auto* each = std::get_if<expr::Value>(&node))
    return memory_.store_constant(to, type, each->constant);
  if (const auto* each = std::get_if<expr::Construct>(&node)) return construct(*each, type, to);
  if (const auto* each = std::get_if<expr::MakeList>(&node)) return make_list(each->elements, type, to);
  if (const auto* each = std::get_if<expr::ConvertList>(&node))
    return convert_list(source_of(*each->list), type, to);
  if (const auto* each = std::get_if<expr::Conditional>(&node)) return choose(*each, build_there);
  if (const auto* each = std::get_if<expr::Match>(&node)) return choose(*each, build_there);
  if (const auto* each = std::get_if<expr::AgentInput>(&node)) return read_input_of(*each, to);
  if (const auto* each = std::get_if<expr::Call>(&node)) {
    call_function(*each, to);
    return;
  }
  if (!names_bytes(expression)) throw std::logic_error("this expression cannot make an indirect value");
  memory_.copy(to, locate(expression), type);
}

void Code::construct(const expr::Construct& made, const sema::Type& type, const Pointer& to) {
  const bool is_union = type.kind == TypeKind::Union;
  const Pointer record = to + (is_union ? offset_behind_head(type) : 0);
  const std::vector<uint32_t> offsets =
      offsets_of(is_union ? type.cases[made.case_index].fields : type.fields);
  for (const size_t index : sema::evaluation_order(made.fields))
    build(*made.fields[index], record + offsets[index]);
  if (is_union) memory_.store_head(to, integer(made.case_index));
}

// ---- Choosing

Code::Subject Code::subject(const sema::Expr& expression) {
  const Source source = source_of(expression);
  if (!source.pointer) return {source.registers[0], source.type, {}};
  return {memory_.load_head(*source.pointer, *source.type), source.type, *source.pointer};
}

std::vector<Label> Code::branch_on(const Subject& subject,
                                   const std::vector<const sema::Pattern*>& patterns) {
  std::vector<Label> arms;
  std::vector<Case> cases;
  for (const sema::Pattern* pattern : patterns) {
    arms.push_back(label());
    for (const uint32_t index : pattern->cases) cases.push_back({index, index + 1, arms.back()});
  }
  dispatch(Op::Switch, subject.tag.id, cases, cases.back().target);
  return arms;
}

void Code::bind_case(const Subject& subject, const sema::Pattern& pattern) {
  if (pattern.fields.empty()) return;
  const Pointer record = subject.pointer + offset_behind_head(*subject.type);
  const std::vector<uint32_t> offsets = offsets_of(subject.type->cases[pattern.cases[0]].fields);
  // All are read first, since a name's slot may overlay the subject.
  std::vector<std::pair<const sema::Local*, Value>> values;
  for (size_t index = 0; index < pattern.fields.size(); ++index) {
    if (const sema::Local* name = pattern.fields[index])
      values.emplace_back(name, read_at(record + offsets[index], *name->type));
  }
  for (const auto& [name, each] : values) declare(*name, each);
}

void Code::match(const sema::Expr& expression, const std::vector<const sema::Pattern*>& patterns,
                 const std::function<void(size_t)>& write_arm) {
  const Subject matched = subject(expression);
  const std::vector<Label> arms = branch_on(matched, patterns);
  const Label done = label();
  for (size_t index = 0; index < arms.size(); ++index) {
    const Memory::Scope scope(memory_);
    place(arms[index]);
    bind_case(matched, *patterns[index]);
    write_arm(index);
    jump(done);
  }
  place(done);
}

void Code::choose(const expr::Match& choice, const std::function<void(const sema::Expr&)>& take) {
  match(*choice.subject, patterns_of(choice.arms), [&](size_t arm) { take(*choice.arms[arm].body); });
}

void Code::choose(const expr::Conditional& choice, const std::function<void(const sema::Expr&)>& take) {
  const Label otherwise = label();
  const Label done = label();
  require(choice.condition.get(), otherwise);
  take(*choice.then_value);
  jump(done);
  place(otherwise);
  take(*choice.else_value);
  place(done);
}

// ---- Comparing

// The code for a trace runs only while someone listens, since it may have to copy the value.
void Code::tell(Witness witness, const sema::Expr& expression, const Source& source) {
  if (!source.pointer) return tell(witness, expression, source.registers);
  if (witness != Witness::FailureReport && !is_traced(witness, expression)) return;
  const Label done = label();
  if (witness == Witness::Trace) require_tracing(done);
  tell(witness, expression, Value{memory_.address(memory_.with_address(*source.pointer, *source.type))});
  place(done);
}

void Code::compare_in_memory(const sema::Expr& left, const sema::Expr& right, Label same, Label other,
                             Witness witness) {
  const Memory::Scope scope(memory_);
  for (const auto& [varying, fixed] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    const std::optional<uint32_t> head = lone_head(*fixed);
    if (!head || !is_indirect(*varying->type) || witness == Witness::FailureReport) continue;
    const Source source = source_of(*varying);
    tell(witness, *varying, source);
    return emit(Op::IfEqualInt,
                {memory_.load_head(source.pointer.value(), *source.type), integer(*head), same, other});
  }

  Source first = source_of(left);
  if (first.pointer && may_change_values(right))
    first.pointer = Pointer::to_temporary(read_at(*first.pointer, *first.type)[0]);
  Source second = source_of(right);
  tell(witness, left, first);
  tell(witness, right, second);
  if (first.type != second.type) {
    const Label as_long = label();
    emit(Op::IfEqualInt, {length_of(first), length_of(second), as_long, other});
    place(as_long);
  }
  // Two lists are compared as the bounded one with the smaller capacity. They both fit it now.
  if (!first.pointer || (second.pointer && second.type->capacity < first.type->capacity))
    std::swap(first, second);
  const sema::Type& type = *first.type;
  if (!second.pointer) {
    const Pointer converted = memory_.temporary(size_of(type));
    convert_list(second, type, converted);
    second.pointer = converted;
  }
  const auto address_of = [&](const Source& source) {
    return memory_.address(memory_.with_address(source.pointer.value(), type));
  };
  const Value operands{integer(lowering.tables.type(type)), address_of(first), address_of(second)};
  branch_if_set(service(Service::AreEqual, operands)[0], same, other);
}

}  // namespace bhv::lower
