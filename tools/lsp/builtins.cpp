#include "tools/lsp/builtins.h"

#include <algorithm>
#include <array>

#include "compiler/front/sema/builtins.h"

namespace bhv::lsp {
namespace {

struct Entry {
  std::string_view signature;
  std::string_view documentation;
};

constexpr auto kEntries = std::to_array<Entry>({
    {"min(a, b)", "The lesser of two ints, floats or durations."},
    {"max(a, b)", "The greater of two ints, floats or durations."},
    {"clamp(x, lo, hi)", "`min(max(x, lo), hi)`, for ints, floats or durations."},
    {"abs(x)", "The magnitude of an int, a float or a duration."},
    {"floor(x: float) -> float", "Rounds down."},
    {"ceil(x: float) -> float", "Rounds up."},
    {"sqrt(x: float) -> float", "The square root."},
    {"sin(x: float) -> float", "The sine of an angle in radians."},
    {"cos(x: float) -> float", "The cosine of an angle in radians."},
    {"atan2(y: float, x: float) -> float", "The angle of the point (x, y), in radians."},
    {"lerp(a: float, b: float, t: float) -> float", "`a + (b - a) * t`."},
    {"float(i: int) -> float", "The int as a float."},
    {"int(f: float) -> int", "Rounds toward zero, and stops at the ends of the range. NaN gives 0."},
    {"seconds(d: duration) -> float", "The duration in seconds."},
    {"vec3(x: float, y: float, z: float) -> vec3", "Makes a vector."},
    {"length(v: vec3) -> float", "The length of a vector."},
    {"distance(v: vec3, w: vec3) -> float", "The distance between two points."},
    {"dot(v: vec3, w: vec3) -> float", "The dot product."},
    {"cross(v: vec3, w: vec3) -> vec3", "The cross product."},
    {"normalize(v: vec3) -> vec3", "`v / length(v)`, or `v` if that length is 0."},
    {"len(x) -> int", "The size of a list, a group or a map."},
    {"now: duration", "The world's clock."},
    {"dt: duration", "The time since this agent's previous turn, or since its spawn."},
    {"random() -> float", "From 0 up to, but not including, 1."},
    {"random_int(lo: int, hi: int) -> int", "From `lo` up to, but not including, `hi`."},
    {"chance(p: float) -> bool", "True with the probability `p`, from 0 to 1."},
    {"self: entity", "This agent."},
    {"alive(x) -> bool", "Whether an agent, a group or a board is alive. False for `none`."},
    {"here: node", "The node that this agent is at, or `none` if it has not been placed."},
    {"position: vec3", "Where this agent is."},
    {"node_of(e: entity) -> node", "The node that an entity is at, or `none`."},
    {"position_of(x) -> vec3", "Where an entity or a node is. For `none`, it is the fault `no-place`."},
    {"nearest(nodes: [node], v: vec3) -> node", "The node of the list that is nearest to a point."},
    {"next_hop(from: node, to: node) -> node", "The next node on a shortest path, or `none` without a path."},
    {"path_length(from: node, to: node) -> float", "The length of a shortest path; infinite without one."},
    {"target: entity", "This agent's most important target, or `none`."},
    {"targets", "This agent's targets in the order they were added, for `for e in targets`."},
    {"add_target(e: entity, importance: float)", "Adds a living entity, or changes its importance."},
    {"remove_target(e: entity)", "Takes an entity out of this agent's targets."},
    {"join(g: group)", "Makes this agent a member of the group."},
    {"leave(g: group)", "Takes this agent out of the group."},
    {"destroy(x)", "Ends a group or a board that `new` has made."},
    {"log(values...)", "Prints the values, with a space between each two."},
    {"sender: entity", "Who sent the message that is being handled; `none` if the game did."},
    {"pending(message) -> int", "How many messages of that type are in the mailbox."},
    {"starts(agent: entity, action) -> int", "In a test, how often the agent has started the action."},
    {"wait(d: duration)", "Succeeds in the first tick at which `d` has passed."},
    {"until(condition: bool)", "Succeeds in the first tick at which the condition holds."},
    {"check(condition: bool)", "Succeeds at once if the condition holds, and fails otherwise."},
    {"manage_tasks()", "Follows the agent's scripts and personality, and never ends."},
    {"succeed", "Ends the behavior in success."},
    {"fail", "Ends the behavior in failure."},
});

Definition definition_of(const Entry& entry) {
  static const sema::Type kVector{sema::TypeKind::Vec3};
  static const sema::Type kEntity{sema::TypeKind::Entity};
  const std::string_view signature = entry.signature;
  Definition result{.kind = Kind::Variable,
                    .name = std::string(signature.substr(0, signature.find_first_of("(:"))),
                    .signature = std::string(signature),
                    .documentation = std::string(entry.documentation)};
  if (signature.ends_with("vec3")) result.type = &kVector;
  if (signature.ends_with("entity")) result.type = &kEntity;
  if (result.name == "succeed" || result.name == "fail") result.kind = Kind::Keyword;
  const size_t open = signature.find('(');
  if (open == std::string_view::npos) return result;
  result.kind = sema::is_builtin_activity(result.name) ? Kind::Action : Kind::Function;
  for (std::string_view rest = signature.substr(open + 1, signature.find(')') - open - 1); !rest.empty();) {
    const std::string& parameter = result.parameters.emplace_back(rest.substr(0, rest.find(", ")));
    rest.remove_prefix(std::min(parameter.size() + 2, rest.size()));
  }
  return result;
}

}  // namespace

std::span<const Definition> builtin_definitions() {
  static const std::vector<Definition> kAll = [] {
    std::vector<Definition> all(kEntries.size());
    std::ranges::transform(kEntries, all.begin(), definition_of);
    return all;
  }();
  return kAll;
}

const Definition* find_builtin_definition(std::string_view name) {
  const std::span<const Definition> all = builtin_definitions();
  const auto found = std::ranges::find(all, name, &Definition::name);
  return found != all.end() ? &*found : nullptr;
}

std::span<const Definition> vector_fields() {
  static const std::vector<Definition> kFields{{.kind = Kind::Field, .name = "x", .signature = "x: float"},
                                               {.kind = Kind::Field, .name = "y", .signature = "y: float"},
                                               {.kind = Kind::Field, .name = "z", .signature = "z: float"}};
  return kFields;
}

}  // namespace bhv::lsp
