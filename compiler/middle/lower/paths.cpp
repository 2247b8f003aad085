// Finds the bytes of an indirect value, or of a part of one, without copying the value.
#include "compiler/front/model/evaluate.h"
#include "compiler/middle/lower/code.h"

namespace bhv::lower {
namespace {

namespace expr = sema::expr;
using Space = Pointer::Space;

// The record or the bounded list whose bytes include those of the expression, if any.
const sema::Expr* container_of(const sema::Expr& expression) {
  if (const auto* field = std::get_if<expr::RecordField>(&expression.node))
    return lies_in_memory(*field->record) ? field->record.get() : nullptr;
  const auto* element = std::get_if<expr::ListElement>(&expression.node);
  return element != nullptr && is_indirect(*element->list->type) ? element->list.get() : nullptr;
}

bool is_input(const sema::Expr& expression) {
  const auto* name = std::get_if<expr::VariableRef>(&expression.node);
  return name != nullptr && name->variable->storage == sema::Storage::Input;
}

}  // namespace

bool lies_in_memory(const sema::Expr& expression) {
  return is_indirect(*expression.type) || container_of(expression) != nullptr;
}

bool names_bytes(const sema::Expr& expression) {
  const auto is = [&]<class... Nodes>() { return (std::holds_alternative<Nodes>(expression.node) || ...); };
  return is.operator()<expr::LocalRef, expr::VariableRef, expr::AgentVariable, expr::Field, expr::MapEntry,
                       expr::RecordField, expr::ListElement>();
}

Code::Path Code::path_of(const sema::Expr& expression) {
  const auto* element = std::get_if<expr::ListElement>(&expression.node);
  if (const sema::Expr* container = container_of(expression)) {
    Path path = path_of(*container);
    path.steps.push_back({&expression, element != nullptr ? scalar(*element->index) : Reg()});
    return path;
  }
  const auto through = [&](Space space) { return Pointer::through(space, place_of(expression).operands); };
  const auto& node = expression.node;
  Path path{&expression};
  if (const auto* local = std::get_if<expr::LocalRef>(&node)) {
    path.start = pointer_to(*local->local);
  } else if (const auto* name = std::get_if<expr::VariableRef>(&node)) {
    path.start = pointer_to(*name->variable);
  } else if (const auto* literal = std::get_if<expr::Value>(&node)) {
    path.start = memory_.constant(*expression.type, literal->constant);
  } else if (const auto* other = std::get_if<expr::AgentVariable>(&node)) {
    path.agent = scalar(*other->agent);
  } else if (std::holds_alternative<expr::Field>(node)) {
    path.start = through(Space::BoardField);
  } else if (std::holds_alternative<expr::MapEntry>(node)) {
    path.start = through(Space::MapEntry);
  } else if (element != nullptr) {
    path.start = Pointer::through(Space::List, {scalar(*element->list), scalar(*element->index)});
  } else {
    path.start = memory_.temporary(size_of(*expression.type));
    build(expression, path.start);
  }
  return path;
}

Pointer Code::start_of(const Path& path) {
  if (!path.agent) return path.start;
  const sema::Variable& variable = *std::get<expr::AgentVariable>(path.root->node).variable;
  return Pointer::to_temporary(read_agent_variable(*path.agent, variable)[0]);
}

Pointer Code::follow(Pointer at, const Path& path) {
  for (const Path::Step& step : path.steps) {
    if (const auto* field = std::get_if<expr::RecordField>(&step.expression->node)) {
      at = at + offsets_of(field->record->type->fields)[field->index];
      continue;
    }
    const OriginScope origin(*this, step.expression->range);
    const auto& element = std::get<expr::ListElement>(step.expression->node);
    const sema::Type& list = *element.list->type;
    const Reg distance = distance_to(step.index, memory_.load_head(at, list), list, vm::Fault::OutOfRange);
    const auto* literal = std::get_if<expr::Value>(&element.index->node);
    const auto index = literal != nullptr ? uint32_t(sema::value_of<int32_t>(literal->constant)) : UINT32_MAX;
    at = (index < list.capacity ? at + index * size_of(*list.element) : memory_.advance(at, distance)) +
         offset_behind_head(list);
  }
  return at;
}

Pointer Code::locate(const sema::Expr& expression) {
  // A constant that is used whole is often small enough to be written by a few stores.
  if (const auto* literal = std::get_if<expr::Value>(&expression.node))
    return Pointer::to_temporary(constant_value(literal->constant, *expression.type)[0]);
  const Path path = path_of(expression);
  return follow(start_of(path), path);
}

// A test changes a copy of an input or of another agent's variable, and then writes all of it back.
void Code::change(const Path& path, const std::function<void(const Pointer&)>& write_there) {
  const bool is_copy = path.agent || is_input(*path.root);
  Pointer start = start_of(path);
  if (is_copy) start = memory_.with_address(start, *path.root->type);
  write_there(follow(start, path));
  if (is_copy) write({*path.root, path.agent ? Value{*path.agent} : Value()}, {memory_.address(start)});
}

// ---- Operands

Code::Source Code::source_of(const sema::Expr& expression) {
  if (!is_indirect(*expression.type)) return {expression.type, value(expression)};
  const OriginScope origin(*this, expression.range);
  return {expression.type, {}, locate(expression)};
}

void Code::put(const Pointer& to, const Source& source) {
  if (source.pointer) return memory_.copy(to, *source.pointer, *source.type);
  memory_.store(to, *source.type, source.registers);
}

// No expression can change a temporary that holds a value, not even a local's. So that needs no copy.
Value Code::read_at(const Pointer& from, const sema::Type& type) {
  if (!is_indirect(type)) return memory_.load(from, type);
  return {memory_.address(from.is_temporary() ? from : memory_.copy_to_temporary(from, type))};
}

void Code::write_at(const Pointer& to, const sema::Type& type, const Value& value) {
  if (is_indirect(type)) return memory_.copy(to, Pointer::to_temporary(value[0]), type);
  memory_.store(to, type, value);
}

void Code::assignment_in_memory(const sema::stmt::Assign& assign) {
  const Path path = path_of(*assign.target);
  const sema::Type& type = *assign.target->type;
  Source source;
  if (assign.op) {
    const Value old = memory_.load(follow(start_of(path), path), type);
    source = {&type, arithmetic(*assign.op, old, value(*assign.value))};
  } else {
    source = source_of(*assign.value);
  }
  change(path, [&](const Pointer& to) { put(to, source); });
}

}  // namespace bhv::lower
