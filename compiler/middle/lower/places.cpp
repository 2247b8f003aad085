// Reading and writing whatever can hold a value.
#include <stdexcept>

#include "compiler/front/model/visit.h"
#include "compiler/middle/lower/code.h"
#include "vm/abi/values.h"

namespace bhv::lower {
namespace {

namespace expr = sema::expr;
using ir::Type;

Value with(Value operands, std::initializer_list<Reg> more) {
  operands.insert(operands.end(), more);
  return operands;
}

}  // namespace

Value Code::load(uint32_t slot, const sema::Type& type) {
  return for_each_word(type, [&](uint32_t, const Scalar& scalar) {
    const Op op = scalar.size == 4 ? Op::Load32 : (scalar.size == 8 ? Op::Load64 : Op::Load8);
    return compute(op, scalar.type, {slot_plus(slot, scalar.offset)});
  });
}

void Code::store(uint32_t slot, const sema::Type& type, const Value& value) {
  auto word = value.begin();
  for (const Scalar& scalar : scalars_of(type)) {
    const Op op = scalar.size == 4 ? Op::Store32 : (scalar.size == 8 ? Op::Store64 : Op::Store8);
    emit(op, {*word++, slot_plus(slot, scalar.offset)});
  }
}

// ---- Locals live in the frame if the plan says so, in cells if they are a test's, and else in registers.

void Code::declare(const sema::Local& local, const Value& value) {
  if (is_test_body_) {
    reserve_cells(local);
  } else if (environment == nullptr || !environment->offset_of(&local)) {
    return assign(registers_[&local] = fresh(*local.type), value);
  }
  write_local(local, value);
}

Value Code::read_local(const sema::Local& local) {
  if (const auto found = registers_.find(&local); found != registers_.end()) return found->second;
  if (lowering.test_cells.contains(&local)) return load_cells(lowering.test_cells[&local], *local.type);
  return load(vm::frame_slot(environment->offset_of(&local).value()), *local.type);
}

void Code::write_local(const sema::Local& local, const Value& value) {
  if (const auto found = registers_.find(&local); found != registers_.end()) {
    // Copied first, because in `v = vec3(v.y, v.x, 0)` the words are the local's own.
    Value copies;
    for (const Reg word : value) copies.push_back(copy(word));
    return assign(found->second, copies);
  }
  if (lowering.test_cells.contains(&local)) return store_cells(lowering.test_cells[&local], value);
  store(vm::frame_slot(environment->offset_of(&local).value()), *local.type, value);
}

// ---- Variables

Value Code::read_variable(const sema::Variable& variable) {
  if (variable.storage != sema::Storage::Input) return load(lowering.fields.slot(variable), *variable.type);
  return for_each_word(*variable.type, [&](uint32_t word, const Scalar& scalar) {
    return compute(Op::Input, scalar.type, {lowering.tables.input(variable), word});
  });
}

void Code::write_variable(const sema::Variable& variable, const Value& value) {
  if (variable.storage == sema::Storage::Input) {
    Value operands = value;
    operands.insert(operands.begin(), integer(lowering.tables.input(variable)));
    service(Service::TestSetInput, operands);
    return;
  }
  Value stored = value;
  if (variable.storage == sema::Storage::Drive) stored = {compute(Op::ClampDrive, Type::Float, {value[0]})};
  store(lowering.fields.slot(variable), *variable.type, stored);
}

// ---- Places

Value Code::field_operands(const sema::Expr& field) {
  const auto& access = std::get<expr::Field>(field.node);
  return {scalar(*access.board), integer(access.field->index)};
}

Code::Place Code::place_of(const sema::Expr& target) {
  const auto not_a_place = []() -> Value { throw std::logic_error("this expression is not a place"); };
  return {
      target,
      std::visit(
          sema::Overloaded{
              [&](const expr::Field&) { return field_operands(target); },
              [&](const expr::MapEntry& entry) {
                const Value field = field_operands(*entry.map);
                return with(field, {scalar(*entry.key)});
              },
              [&](const expr::AgentVariable& each) { return value(*each.agent); },
              [](const sema::OneOf<expr::LocalRef, expr::VariableRef> auto&) { return Value(); },
              [&](const sema::OneOf<expr::Invalid, expr::Value, expr::Unary, expr::Binary, expr::Conditional,
                                    expr::Call, expr::BuiltinCall, expr::RecordField, expr::ListElement,
                                    expr::SelfIs, expr::Pending> auto&) { return not_a_place(); },
              [&](TestExpression) { return not_a_place(); },
          },
          target.node)};
}

Value Code::read(const Place& place) {
  const sema::Type& type = *place.expression.type;
  const auto& node = place.expression.node;
  if (const auto* each = std::get_if<expr::LocalRef>(&node)) return read_local(*each->local);
  if (const auto* each = std::get_if<expr::VariableRef>(&node)) return read_variable(*each->variable);
  if (const auto* each = std::get_if<expr::AgentVariable>(&node)) {
    return read_agent_variable(place.operands[0], *each->variable);
  }
  const Service get = std::holds_alternative<expr::Field>(node) ? Service::GetField : Service::GetEntry;
  return for_each_word(type, [&](uint32_t word, const Scalar& scalar) {
    return service(get, with(place.operands, {integer(word)}), scalar.type)[0];
  });
}

void Code::write(const Place& place, const Value& value) {
  const auto& node = place.expression.node;
  if (const auto* each = std::get_if<expr::LocalRef>(&node)) return write_local(*each->local, value);
  if (const auto* each = std::get_if<expr::VariableRef>(&node)) return write_variable(*each->variable, value);
  if (const auto* each = std::get_if<expr::AgentVariable>(&node)) {
    return write_agent_variable(place.operands[0], *each->variable, value);
  }
  const Service set = std::holds_alternative<expr::Field>(node) ? Service::SetField : Service::SetEntry;
  for (uint32_t word = 0; word < value.size(); ++word)
    service(set, with(place.operands, {integer(word), value[word]}));
}

Code::Part Code::part_of(const sema::Expr& target) {
  const auto* field = std::get_if<expr::RecordField>(&target.node);
  if (field == nullptr) return {target, 0};
  const Part outer = part_of(*field->record);
  return {outer.whole, outer.first_word + first_word_of(*field->record->type, field->index)};
}

void Code::assignment(const sema::stmt::Assign& assign) {
  const Part part = part_of(*assign.target);
  const Place place = place_of(part.whole);
  Value result;
  if (assign.op) {
    const Value whole = read(place);
    const Value old(whole.begin() + part.first_word,
                    whole.begin() + part.first_word + word_count(*assign.target->type));
    result = arithmetic(*assign.op, old, value(*assign.value));
  } else {
    result = value(*assign.value);
  }
  if (&part.whole != assign.target.get()) {
    // The record is read again, since the right side may have changed its other fields.
    Value whole = read(place);
    std::ranges::copy(result, whole.begin() + part.first_word);
    result = whole;
  }
  write(place, result);
}

}  // namespace bhv::lower
