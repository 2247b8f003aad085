#include "compiler/front/sema/type_checker.h"

#include <algorithm>
#include <utility>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/type_limits.h"

namespace bhv::sema {

const Type* TypeChecker::resolve(const ast::Type& written, TypeUse use) {
  const Type* resolved = nullptr;
  switch (written.kind) {
    case ast::Type::Kind::Named: resolved = names_.named_type(written.name); break;
    case ast::Type::Kind::List: resolved = list(written, use); break;
    case ast::Type::Kind::Map: {
      const Type* key = resolve(written.arguments[0]);
      if (key->kind == TypeKind::Float || is_composite(key) || is_list(key)) {
        error(Code::InvalidType, written.arguments[0].range, "a map's keys cannot be {}", quoted(key))
            .note("keys may be of any type but `float`, `vec3`, lists, structs and enums with fields");
        key = type(TypeKind::Error);
      }
      resolved = types().map(key, resolve(written.arguments[1]));
      break;
    }
    case ast::Type::Kind::Activity: {
      std::vector<const Type*> parameters;
      parameters.reserve(written.arguments.size());
      for (const ast::Type& argument : written.arguments)
        parameters.push_back(resolve(argument, TypeUse::BehaviorParameter));
      if (parameters.size() > kMaxParameters) {
        error(Code::TooLarge, written.range, "an activity can have at most {} parameters", kMaxParameters);
        return type(TypeKind::Error);
      }
      resolved = types().activity(std::move(parameters));
      break;
    }
  }
  if (resolved->kind == TypeKind::Map && use != TypeUse::BoardField) {
    error(Code::InvalidType, written.range, "only a field of a board can be a map");
  } else if (resolved->kind == TypeKind::Activity && use != TypeUse::BehaviorParameter) {
    error(Code::InvalidType, written.range, "only a parameter of a behavior can be an activity");
  } else {
    return resolved;
  }
  return type(TypeKind::Error);
}

const Type* TypeChecker::list(const ast::Type& written, TypeUse use) {
  const bool may_hold_activities = use == TypeUse::BehaviorParameter && !written.capacity &&
                                   written.arguments[0].kind == ast::Type::Kind::Named;
  const Type* element = resolve(written.arguments[0], may_hold_activities ? use : TypeUse::Value);
  if (!written.capacity) return types().list(element);
  const std::optional<Constant> stated = expressions_.constant(*written.capacity, type(TypeKind::Int));
  if (!stated) return type(TypeKind::Error);
  const int32_t capacity = value_of<int32_t>(*stated);
  if (capacity >= 1)
    return type_rules_.limit_size(types().bounded_list(element, uint32_t(capacity)), written.range);
  error(Code::InvalidValue, written.capacity->range, "a list needs a capacity of at least 1, not {}",
        capacity);
  return type(TypeKind::Error);
}

std::vector<Parameter> TypeChecker::parameters(const std::vector<ast::Parameter>& written, TypeUse use) {
  if (written.size() > kMaxParameters) {
    error(Code::TooLarge, written[kMaxParameters].name.range,
          "there can be at most {} parameters or fields of a message", kMaxParameters);
  }
  return fields(written, use);
}

std::vector<Parameter> TypeChecker::fields(const std::vector<ast::Parameter>& written, TypeUse use) {
  std::vector<Parameter> result;
  Seen seen;
  for (const ast::Parameter& it : written) {
    const bool is_new = names_.is_first(seen, it.name, "this list of parameters");
    const Type* stated = resolve(it.type, use);
    Parameter& added = result.emplace_back(Parameter{&program().locals.emplace_back(
        Local{it.name.text, it.name.range, is_new ? stated : type(TypeKind::Error)})});
    if (!it.value) continue;
    added.default_value.emplace();
    if (stated->kind == TypeKind::Activity || is_activity_list(stated)) {
      error(Code::NotConstant, it.value->range,
            "a default must be a constant, so an activity parameter cannot have one");
    } else if (std::optional<Constant> value = expressions_.constant(*it.value, stated)) {
      added.default_value = std::move(value);
    }
  }
  return result;
}

Outcome TypeChecker::outcome(const ast::Outcome& written) {
  return {written.result ? resolve(*written.result) : nullptr,
          written.reason ? resolve(*written.reason) : nullptr};
}

void TypeChecker::limit_total_size(const std::vector<Parameter>& parameters) {
  TypeSize total;
  for (const Parameter& parameter : parameters) {
    total.append(measure(*parameter.local->type));
    if (total.bytes <= kMaxValueBytes) continue;
    error(Code::TooLarge, parameter.local->range, "with {}, these take more than {} bytes together",
          quote(parameter.local->name), kMaxValueBytes);
    return;
  }
}

void TypeChecker::check_fields(Symbol& symbol) {
  if (symbol.is_unusable) return;
  if (const auto* record = std::get_if<ast::Struct>(&symbol.syntax->node)) {
    symbol.as<Struct>().fields = fields(record->fields, TypeUse::Value);
  } else {
    for (const ast::Enum::Member& member : std::get<ast::Enum>(symbol.syntax->node).members)
      symbol.as<Enum>().fields[symbol.members.at(member.name.text)] = parameters(member.fields);
  }
  const Type* completed = types().complete(*symbol.declaration);
  const auto have_error = [](const std::vector<Type::Field>& all) {
    return std::ranges::any_of(all, is_error, &Type::Field::type);
  };
  symbol.is_unusable = have_error(completed->fields) ||
                       std::ranges::any_of(completed->cases, have_error, &Type::Case::fields) ||
                       is_error(type_rules_.limit_size(completed, symbol.declaration->range));
}

}  // namespace bhv::sema
