#include "compiler/front/sema/builtins.h"

#include <algorithm>

namespace bhv::sema {
namespace {

using enum BuiltinInfo::Needs;
using enum TypeKind;
constexpr TypeKind kVaries = BuiltinInfo::kVaries;
constexpr int kBare = BuiltinInfo::kNoParentheses;

constexpr auto kBuiltins = std::to_array<BuiltinInfo>({
    {"min", Builtin::Min, Nothing, kVaries, 2, {kVaries, kVaries}},
    {"max", Builtin::Max, Nothing, kVaries, 2, {kVaries, kVaries}},
    {"clamp", Builtin::Clamp, Nothing, kVaries, 3, {kVaries, kVaries, kVaries}},
    {"abs", Builtin::Abs, Nothing, kVaries, 1, {kVaries}},
    {"floor", Builtin::Floor, Nothing, Float, 1, {Float}},
    {"ceil", Builtin::Ceil, Nothing, Float, 1, {Float}},
    {"sqrt", Builtin::Sqrt, Nothing, Float, 1, {Float}},
    {"sin", Builtin::Sin, Nothing, Float, 1, {Float}},
    {"cos", Builtin::Cos, Nothing, Float, 1, {Float}},
    {"atan2", Builtin::Atan2, Nothing, Float, 2, {Float, Float}},
    {"lerp", Builtin::Lerp, Nothing, Float, 3, {Float, Float, Float}},
    {"float", Builtin::ToFloat, Nothing, Float, 1, {kVaries}},
    {"int", Builtin::ToInt, Nothing, Int, 1, {kVaries}},
    {"seconds", Builtin::Seconds, Nothing, Float, 1, {Duration}},
    {"vec3", Builtin::MakeVec3, Nothing, Vec3, 3, {Float, Float, Float}},
    {"length", Builtin::Length, Nothing, Float, 1, {Vec3}},
    {"distance", Builtin::Distance, Nothing, Float, 2, {Vec3, Vec3}},
    {"dot", Builtin::Dot, Nothing, Float, 2, {Vec3, Vec3}},
    {"cross", Builtin::Cross, Nothing, Vec3, 2, {Vec3, Vec3}},
    {"normalize", Builtin::Normalize, Nothing, Vec3, 1, {Vec3}},
    {"len", Builtin::Len, Nothing, Int, 1, {kVaries}},
    {"now", Builtin::Now, World, Duration, kBare, {}},
    {"dt", Builtin::Dt, Agent, Duration, kBare, {}},
    {"random", Builtin::Random, Agent, Float, 0, {}},
    {"random_int", Builtin::RandomInt, Agent, Int, 2, {Int, Int}},
    {"chance", Builtin::Chance, Agent, Bool, 1, {Float}},
    {"self", Builtin::Self, Agent, Entity, kBare, {}},
    {"alive", Builtin::Alive, World, Bool, 1, {kVaries}},
    {"here", Builtin::Here, Agent, Node, kBare, {}},
    {"position", Builtin::Position, Agent, Vec3, kBare, {}},
    {"node_of", Builtin::NodeOf, World, Node, 1, {Entity}},
    {"position_of", Builtin::PositionOf, World, Vec3, 1, {kVaries}},
    {"nearest", Builtin::Nearest, World, Node, 2, {kVaries, Vec3}},
    {"next_hop", Builtin::NextHop, World, Node, 2, {Node, Node}},
    {"path_length", Builtin::PathLength, World, Float, 2, {Node, Node}},
    {"target", Builtin::Target, Agent, Entity, kBare, {}},
    {"targets", Builtin::Targets, Agent, kVaries, kBare, {}},
    {"add_target", Builtin::AddTarget, Agent, Void, 2, {Entity, Float}},
    {"remove_target", Builtin::RemoveTarget, Agent, Void, 1, {Entity}},
    {"join", Builtin::Join, Agent, Void, 1, {Group}},
    {"leave", Builtin::Leave, Agent, Void, 1, {Group}},
    {"destroy", Builtin::Destroy, World, Void, 1, {kVaries}},
    {"log", Builtin::Log, World, Void, BuiltinInfo::kAnyCount, {}},
});

constexpr auto kActivities = std::to_array<std::string_view>({"wait", "until", "check", "manage_tasks"});
constexpr auto kActivityKeywords = std::to_array<std::string_view>(
    {"run", "sequence", "fallback", "all", "race", "tasks", "loop", "atomic", "once", "interruptible"});

}  // namespace

std::span<const BuiltinInfo> builtins() { return kBuiltins; }

const BuiltinInfo* find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltins, name, &BuiltinInfo::name);
  return found != kBuiltins.end() ? found : nullptr;
}

std::span<const std::string_view> builtin_activities() { return kActivities; }
bool is_builtin_activity(std::string_view name) {
  return std::ranges::find(kActivities, name) != kActivities.end();
}

bool starts_activity(std::string_view word) {
  return is_builtin_activity(word) || std::ranges::find(kActivityKeywords, word) != kActivityKeywords.end();
}

}  // namespace bhv::sema
