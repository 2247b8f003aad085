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

// ---- Locals live in the frame if the plan says so, in cells if they are a test's, and else in registers
// or in a temporary.

// Gives false if the local needs registers or a temporary.
bool Code::allocate_outside_registers(const sema::Local& local) {
  if (!is_test_body_) return environment != nullptr && environment->offset_of(&local);
  reserve_cells(local);
  return true;
}

Pointer Code::allocate(const sema::Local& local) {
  if (!allocate_outside_registers(local)) registers_[&local] = fresh(*local.type);
  return pointer_to(local);
}

Pointer Code::pointer_to(const sema::Local& local) {
  if (const auto found = registers_.find(&local); found != registers_.end())
    return Pointer::to_temporary(found->second[0]);
  if (lowering.test_cells.contains(&local)) return pointer_to_cells(lowering.test_cells[&local]);
  return Pointer::to_slot(vm::frame_slot(environment->offset_of(&local).value()));
}

void Code::declare(const sema::Local& local, const Value& value) {
  if (is_indirect(*local.type)) return write_at(allocate(local), *local.type, value);
  if (allocate_outside_registers(local)) return write_local(local, value);
  assign(registers_[&local] = fresh(*local.type), value);
}

void Code::declaration(const sema::stmt::Declare& statement) {
  const sema::Local& local = *statement.local;
  const std::optional<Pointer> home =
      is_indirect(*local.type) ? std::optional(allocate(local)) : std::nullopt;
  const Memory::Scope scope(memory_);
  if (!home) return declare(local, value(*statement.value));
  if (home->is_temporary()) return build(*statement.value, *home);
  put(*home, source_of(*statement.value));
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
  if (lowering.test_cells.contains(&local))
    return store_cells(lowering.test_cells[&local], *local.type, value);
  store(vm::frame_slot(environment->offset_of(&local).value()), *local.type, value);
}

// ---- Variables

Pointer Code::pointer_to(const sema::Variable& variable) {
  if (variable.storage != sema::Storage::Input) return Pointer::to_slot(lowering.fields.slot(variable));
  return {.space = Pointer::Space::Input, .base = lowering.tables.input(variable)};
}

Value Code::read_variable(const sema::Variable& variable) {
  if (variable.storage != sema::Storage::Input || is_indirect(*variable.type))
    return read_at(pointer_to(variable), *variable.type);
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
      std::visit(sema::Overloaded{
                     [&](const expr::Field&) { return field_operands(target); },
                     [&](const expr::MapEntry& entry) {
                       const Value field = field_operands(*entry.map);
                       return with(field, {scalar(*entry.key)});
                     },
                     [&](const expr::AgentVariable& each) { return value(*each.agent); },
                     [](const sema::OneOf<expr::LocalRef, expr::VariableRef> auto&) { return Value(); },
                     [&](const sema::OneOf<expr::Invalid, expr::Value, expr::LevelNodes, expr::Unary,
                                           expr::Binary, expr::Conditional, expr::Call, expr::BuiltinCall,
                                           expr::Construct, expr::MakeList, expr::ConvertList, expr::Match,
                                           expr::RecordField, expr::ListElement, expr::SelfIs, expr::SelfIn,
                                           expr::Remaining, expr::PartCount, expr::IsKind, expr::AgentIs,
                                           expr::AgentInput, expr::Pending> auto&) { return not_a_place(); },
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
  if (lies_in_memory(*assign.target)) return assignment_in_memory(assign);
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
