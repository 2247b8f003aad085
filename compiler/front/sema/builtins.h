// The names that need no declaration.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "compiler/front/model/code.h"

namespace bhv::sema {

struct BuiltinInfo {
  enum class Needs { Nothing, World, Agent };  // only the first may stand in a constant
  static constexpr int kNoParentheses = -1;
  static constexpr int kAnyCount = -2;
  // Stands for a type that depends on the call.
  static constexpr TypeKind kVaries = TypeKind::Error;

  std::string_view name;
  Builtin builtin;
  Needs needs;
  TypeKind result;
  int parameter_count;
  std::array<TypeKind, 3> parameters;
};

std::span<const BuiltinInfo> builtins();
const BuiltinInfo* find_builtin(std::string_view name);

// `wait`, `until`, `check` and `manage_tasks`: the activities that are written as calls.
std::span<const std::string_view> builtin_activities();
bool is_builtin_activity(std::string_view name);
bool starts_activity(std::string_view word);

}  // namespace bhv::sema
