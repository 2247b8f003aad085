#include "compiler/front/sema/builtins.h"

#include <algorithm>

#include "compiler/front/syntax/keywords.h"

namespace bhv::sema {
namespace {

using enum BuiltinInfo::Needs;
using enum TypeKind;
constexpr TypeKind kVaries = BuiltinInfo::kVaries;
constexpr int kBare = BuiltinInfo::kNoParentheses;

// clang-format off
constexpr auto kBuiltins = std::to_array<BuiltinInfo>({
    {{"min(a, b)", "The lesser of two ints, floats or durations."},
     Builtin::Min, Nothing, kVaries, 2, {kVaries, kVaries}},
    {{"max(a, b)", "The greater of two ints, floats or durations."},
     Builtin::Max, Nothing, kVaries, 2, {kVaries, kVaries}},
    {{"clamp(x, lo, hi)", "`min(max(x, lo), hi)`, for ints, floats or durations."},
     Builtin::Clamp, Nothing, kVaries, 3, {kVaries, kVaries, kVaries}},
    {{"abs(x)", "The magnitude of an int, a float or a duration."},
     Builtin::Abs, Nothing, kVaries, 1, {kVaries}},
    {{"floor(x: float) -> float", "Rounds down."},
     Builtin::Floor, Nothing, Float, 1, {Float}},
    {{"ceil(x: float) -> float", "Rounds up."},
     Builtin::Ceil, Nothing, Float, 1, {Float}},
    {{"sqrt(x: float) -> float", "The square root."},
     Builtin::Sqrt, Nothing, Float, 1, {Float}},
    {{"sin(x: float) -> float", "The sine of an angle in radians."},
     Builtin::Sin, Nothing, Float, 1, {Float}},
    {{"cos(x: float) -> float", "The cosine of an angle in radians."},
     Builtin::Cos, Nothing, Float, 1, {Float}},
    {{"atan2(y: float, x: float) -> float", "The angle of the point (x, y), in radians."},
     Builtin::Atan2, Nothing, Float, 2, {Float, Float}},
    {{"lerp(a: float, b: float, t: float) -> float", "`a + (b - a) * t`."},
     Builtin::Lerp, Nothing, Float, 3, {Float, Float, Float}},
    {{"float(i: int) -> float", "The int as a float."},
     Builtin::ToFloat, Nothing, Float, 1, {kVaries}},
    {{"int(x) -> int",
      "A float rounded toward zero, within the range of `int`; or the position of a member in its enum."},
     Builtin::ToInt, Nothing, Int, 1, {kVaries}},
    {{"seconds(d: duration) -> float", "The duration in seconds."},
     Builtin::Seconds, Nothing, Float, 1, {Duration}},
    {{"vec3(x: float, y: float, z: float) -> vec3", "Makes a vector."},
     Builtin::MakeVec3, Nothing, Vec3, 3, {Float, Float, Float}},
    {{"length(v: vec3) -> float", "The length of a vector."},
     Builtin::Length, Nothing, Float, 1, {Vec3}},
    {{"distance(v: vec3, w: vec3) -> float", "The distance between two points."},
     Builtin::Distance, Nothing, Float, 2, {Vec3, Vec3}},
    {{"dot(v: vec3, w: vec3) -> float", "The dot product."},
     Builtin::Dot, Nothing, Float, 2, {Vec3, Vec3}},
    {{"cross(v: vec3, w: vec3) -> vec3", "The cross product."},
     Builtin::Cross, Nothing, Vec3, 2, {Vec3, Vec3}},
    {{"normalize(v: vec3) -> vec3", "`v / length(v)`, or `v` if that length is 0."},
     Builtin::Normalize, Nothing, Vec3, 1, {Vec3}},
    {{"len(x) -> int", "The size of a list, a group or a map."},
     Builtin::Len, Nothing, Int, 1, {kVaries}},
    {{"capacity(list) -> int", "How many elements a list has room for."},
     Builtin::Capacity, Nothing, Int, 1, {kVaries}},
    {{"now: duration", "The world's clock."},
     Builtin::Now, World, Duration, kBare, {}},
    {{"dt: duration", "The time since this agent's previous turn, or since its spawn."},
     Builtin::Dt, Agent, Duration, kBare, {}},
    {{"time_in_state: duration", "The time since the state was entered, as `after` counts it."},
     Builtin::TimeInState, Agent, Duration, kBare, {}},
    {{"accumulate(x: float, change: float) -> float",
      "`x + change`, for a change that is added in every turn. Its rounding errors do not add up."},
     Builtin::Accumulate, Agent, Float, 2, {Float, Float}},
    {{"random() -> float", "From 0 up to, but not including, 1."},
     Builtin::Random, Agent, Float, 0, {}},
    {{"random_int(lo: int, hi: int) -> int", "From `lo` up to, but not including, `hi`."},
     Builtin::RandomInt, Agent, Int, 2, {Int, Int}},
    {{"chance(p: float) -> bool", "True with the probability `p`, from 0 to 1."},
     Builtin::Chance, Agent, Bool, 1, {Float}},
    {{"self: entity", "This agent."},
     Builtin::Self, Agent, Entity, kBare, {}},
    {{"alive(x) -> bool", "Whether an agent, a group or a board is alive. False for `none`."},
     Builtin::Alive, World, Bool, 1, {kVaries}},
    {{"here: node", "The node that this agent is at, or `none` if it has not been placed."},
     Builtin::Here, Agent, Node, kBare, {}},
    {{"position: vec3", "Where this agent is."},
     Builtin::Position, Agent, Vec3, kBare, {}},
    {{"node_of(e: entity) -> node", "The node that an entity is at, or `none`."},
     Builtin::NodeOf, World, Node, 1, {Entity}},
    {{"position_of(x) -> vec3", "Where an entity or a node is. For `none`, it is the fault `no-place`."},
     Builtin::PositionOf, World, Vec3, 1, {kVaries}},
    {{"nearest(nodes: [node], v: vec3) -> node", "The node of the list that is nearest to a point."},
     Builtin::Nearest, World, Node, 2, {kVaries, Vec3}},
    {{"next_hop(from: node, to: node) -> node",
      "The next node on a shortest path, or `none` without a path."},
     Builtin::NextHop, World, Node, 2, {Node, Node}},
    {{"path_length(from: node, to: node) -> float", "The length of a shortest path; infinite without one."},
     Builtin::PathLength, World, Float, 2, {Node, Node}},
    {{"target: entity", "This agent's most important target, or `none`."},
     Builtin::Target, Agent, Entity, kBare, {}},
    {{"targets", "This agent's targets in the order they were added, for `for e in targets`."},
     Builtin::Targets, Agent, kVaries, kBare, {}},
    {{"add_target(e: entity, importance: float)", "Adds a living entity, or changes its importance."},
     Builtin::AddTarget, Agent, Void, 2, {Entity, Float}},
    {{"remove_target(e: entity)", "Takes an entity out of this agent's targets."},
     Builtin::RemoveTarget, Agent, Void, 1, {Entity}},
    {{"join(g: group)", "Makes this agent a member of the group."},
     Builtin::Join, Agent, Void, 1, {Group}},
    {{"leave(g: group)", "Takes this agent out of the group."},
     Builtin::Leave, Agent, Void, 1, {Group}},
    {{"first_member(g: group) -> entity", "The member that has been in the group longest, or `none`."},
     Builtin::FirstMember, World, Entity, 1, {Group}},
    {{"destroy(x)", "Ends a group or a board that `new` has made."},
     Builtin::Destroy, World, Void, 1, {kVaries}},
    {{"log(values...)", "Prints the values, with a space between each two."},
     Builtin::Log, World, Void, BuiltinInfo::kAnyCount, {}},
    {{"add_node(where, key: int, at: vec3) -> node",
      "In a test, adds a node to an extern network: to the network, to one of its tags, or as a named node."},
     Builtin::AddNode, Test, Node, 3, {kVaries, Int, Vec3}},
    {{"add_link(a: node, b: node)", "In a test, links two nodes of an extern network, in both directions."},
     Builtin::AddLink, Test, Void, 2, {Node, Node}},
    {{"remove_link(a: node, b: node)", "In a test, removes the links between two nodes of an extern network."},
     Builtin::RemoveLink, Test, Void, 2, {Node, Node}},
    {{"remove_node(n: node)", "In a test, removes a node of an extern network, with its links."},
     Builtin::RemoveNode, Test, Void, 1, {Node}},
});
// clang-format on

// The checker has code of its own for each of these.
constexpr auto kSpecialNames = std::to_array<BuiltinName>({
    {"sender: entity", "Who sent the message that is being handled; `none` if the game did."},
    {"pending(message) -> int", "How many messages of that type are in the mailbox."},
    {"remaining(cooldown) -> duration", "How long a named cooldown stays active."},
    {"base(arguments...)",
     "In a variant, calls the definition that the agent would get without that variant."},
    {"starts(agent: entity, action) -> int", "In a test, how often the agent has started the action."},
    {"finish(agent: entity, action, succeeds: bool)",
     "In a test, ends the agent's oldest run of the action."},
    {"push(list, value)", "Adds the value at the end. For a list without room, it is the fault `full`.",
     BuiltinName::Role::Statement},
    {"insert(list, index: int, value)", "Adds the value before that index, which may be the length.",
     BuiltinName::Role::Statement},
    {"clear(list)", "Removes all elements of a list, or ends a named cooldown.",
     BuiltinName::Role::Statement},
    {"wait(d: duration)", "Succeeds in the first tick at which `d` has passed.", BuiltinName::Role::Activity},
    {"until(condition: bool)", "Succeeds in the first tick at which the condition holds.",
     BuiltinName::Role::Activity},
    {"check(condition: bool)", "Succeeds at once if the condition holds, and fails otherwise.",
     BuiltinName::Role::Activity},
    {"manage_tasks()", "Follows the agent's scripts and personality, and never ends.",
     BuiltinName::Role::Activity},
    {"succeed", "Ends the behavior in success. `succeed(v)` gives its result.", BuiltinName::Role::Outcome},
    {"fail", "Ends the behavior in failure. `fail(e)` gives its reason.", BuiltinName::Role::Outcome},
});

constexpr bool signature_shows_parameters(const BuiltinInfo& info) {
  if (info.role == BuiltinName::Role::Value) return info.parameter_count == kBare;
  const auto shown =
      info.signature.find("()") != std::string_view::npos ? 0 : std::ranges::count(info.signature, ',') + 1;
  return info.parameter_count == shown || info.parameter_count == BuiltinInfo::kAnyCount;
}
static_assert(std::ranges::all_of(kBuiltins, signature_shows_parameters));

const BuiltinName* find_special(std::string_view name) {
  const auto* found = std::ranges::find(kSpecialNames, name, &BuiltinName::name);
  return found != kSpecialNames.end() ? found : nullptr;
}

bool has_role(std::string_view name, BuiltinName::Role role) {
  const BuiltinName* found = find_special(name);
  return found != nullptr && found->role == role;
}

}  // namespace

std::vector<std::string_view> BuiltinName::parameters() const {
  std::vector<std::string_view> all;
  const size_t open = signature.find('(');
  if (open == std::string_view::npos) return all;
  for (std::string_view rest = signature.substr(open + 1, signature.find(')') - open - 1); !rest.empty();) {
    all.push_back(rest.substr(0, rest.find(", ")));
    rest.remove_prefix(std::min(all.back().size() + 2, rest.size()));
  }
  return all;
}

std::string_view BuiltinName::type() const {
  const std::string_view mark = signature.find('(') != std::string_view::npos ? "-> " : ": ";
  const size_t at = signature.rfind(mark);
  return at != std::string_view::npos ? signature.substr(at + mark.size()) : "";
}

std::vector<BuiltinName> builtin_names() {
  std::vector<BuiltinName> names(kBuiltins.begin(), kBuiltins.end());
  names.insert(names.end(), kSpecialNames.begin(), kSpecialNames.end());
  return names;
}

const BuiltinInfo* find_builtin(std::string_view name) {
  const auto* found = std::ranges::find(kBuiltins, name, &BuiltinInfo::name);
  return found != kBuiltins.end() ? found : nullptr;
}

std::vector<std::string_view> builtin_parameters(std::string_view name) {
  const BuiltinName* found = find_builtin(name);
  std::vector<std::string_view> names = (found != nullptr ? found : find_special(name))->parameters();
  for (std::string_view& each : names) each = each.substr(0, each.find(':'));
  return names;
}

bool is_builtin_statement(std::string_view name) { return has_role(name, BuiltinName::Role::Statement); }
bool is_builtin_activity(std::string_view name) { return has_role(name, BuiltinName::Role::Activity); }

bool starts_activity(std::string_view word) {
  // What follows these two tells the keyword from a name.
  if (word == "priority" || word == "try") return false;
  return is_builtin_activity(word) || word == "once" || syntax::can_start(syntax::Construct::Task, word);
}

}  // namespace bhv::sema
