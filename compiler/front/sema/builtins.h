// The names that need no declaration.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "compiler/front/model/code.h"

namespace bhv::sema {

// How a built-in name is used, and what an editor shows for it.
struct BuiltinName {
  enum class Role { Value, Function, Statement, Activity, Outcome };  // an Outcome is a target of a rule

  constexpr BuiltinName(std::string_view shown, std::string_view explanation, Role use)
      : name(shown.substr(0, shown.find_first_of("(:"))),
        signature(shown),
        documentation(explanation),
        role(use) {}
  // A function if the signature has parentheses, and otherwise a value.
  constexpr BuiltinName(std::string_view shown, std::string_view explanation)
      : BuiltinName(shown, explanation,
                    shown.find('(') != std::string_view::npos ? Role::Function : Role::Value) {}

  // As the signature has them, such as "v: vec3".
  std::vector<std::string_view> parameters() const;
  // Of the value or the result. Empty if the signature names none.
  std::string_view type() const;

  std::string_view name;
  std::string_view signature;
  std::string_view documentation;
  Role role;
};

// A name that becomes an expr::BuiltinCall.
struct BuiltinInfo : BuiltinName {
  enum class Needs { Nothing, World, Agent, Test };  // only the first may stand in a constant
  static constexpr int kNoParentheses = -1;
  static constexpr int kAnyCount = -2;
  // Stands for a type that depends on the call.
  static constexpr TypeKind kVaries = TypeKind::Error;

  Builtin builtin;
  Needs needs;
  TypeKind result;
  int parameter_count;
  std::array<TypeKind, 3> parameters;
};

std::vector<BuiltinName> builtin_names();
const BuiltinInfo* find_builtin(std::string_view name);

// The names of the parameters of a built-in that is called.
std::vector<std::string_view> builtin_parameters(std::string_view name);

// `push`, `insert` and `clear`: the statements that are written as calls.
bool is_builtin_statement(std::string_view name);
// `wait`, `until`, `check` and `manage_tasks`: the activities that are written as calls.
bool is_builtin_activity(std::string_view name);
// Whether an activity that begins with this word is built in, so that no declared one can have the name.
bool starts_activity(std::string_view word);

}  // namespace bhv::sema
