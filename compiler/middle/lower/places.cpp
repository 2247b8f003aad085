// Reading and writing whatever can hold a value.
#include "compiler/middle/lower/code.h"
#include "compiler/middle/lower/overloaded.h"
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
  const uint32_t size = vm::word_size(kind_of(type));
  const Op op = size == 4 ? Op::Load32 : (size == 8 ? Op::Load64 : Op::Load8);
  Value words;
  for (uint32_t word = 0; word < word_count(type); ++word) {
    words.push_back(compute(op, word_type(type), {slot_plus(slot, word * size)}));
  }
  return words;
}

void Code::store(uint32_t slot, const sema::Type& type, const Value& value) {
  const uint32_t size = vm::word_size(kind_of(type));
  const Op op = size == 4 ? Op::Store32 : (size == 8 ? Op::Store64 : Op::Store8);
  for (uint32_t word = 0; word < value.size(); ++word) emit(op, {value[word], slot_plus(slot, word * size)});
}

// ---- Locals live in the frame if the plan says so, in cells if they are a test's, and else in registers.

void Code::declare(const sema::Local& local, const Value& value) {
  if (is_test_body_) {
    lowering.test_cells[&local] = lowering.test_cell_count;
    lowering.test_cell_count += uint32_t(value.size());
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
  Value words;
  for (uint32_t word = 0; word < word_count(*variable.type); ++word) {
    words.push_back(compute(Op::Input, word_type(*variable.type), {lowering.tables.input(variable), word}));
  }
  return words;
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
  return {target, std::visit(Overloaded{
                                 [&](const expr::Field&) { return field_operands(target); },
                                 [&](const expr::MapEntry& entry) {
                                   const Value field = field_operands(*entry.map);
                                   return with(field, {scalar(*entry.key)});
                                 },
                                 [&](const expr::AgentVariable& each) { return value(*each.agent); },
                                 [](const auto&) { return Value(); },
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
  Value words;
  for (uint32_t word = 0; word < word_count(type); ++word) {
    words.push_back(service(get, with(place.operands, {integer(word)}), word_type(type))[0]);
  }
  return words;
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

void Code::assignment(const sema::stmt::Assign& assign) {
  const auto* component = std::get_if<expr::Component>(&assign.target->node);
  const Place place = place_of(component != nullptr ? *component->vector : *assign.target);
  Value result;
  if (assign.op) {
    Value old = read(place);
    if (component != nullptr) old = {old[component->axis]};
    result = arithmetic(*assign.op, old, value(*assign.value));
  } else {
    result = value(*assign.value);
  }
  if (component != nullptr) {
    // Read again: the right side may have changed the other components.
    Value whole = read(place);
    whole[component->axis] = result[0];
    result = whole;
  }
  write(place, result);
}

}  // namespace bhv::lower
