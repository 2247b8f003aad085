// Walks every place where an agent of the old program can wait, as runtime/save/activities.cpp walks those
// where one does.
#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "compiler/front/source/spelling.h"
#include "runtime/patch/patch.h"
#include "runtime/save/save.h"
#include "tools/compat/comparison.h"

namespace bhv::compat {
namespace {

using runtime::kNothing;
using runtime::Patch;
using vm::ScopeKind;

void allocated(bool has_succeeded) {
  if (!has_succeeded) throw std::bad_alloc();
}

std::vector<const vm::Scope*> parts_of(const vm::Scope& scope) {
  std::vector<const vm::Scope*> parts;
  for (const vm::Scope* part = &scope + 1; part != scope.next(); part = part->next()) parts.push_back(part);
  return parts;
}

class Activities {
 public:
  explicit Activities(Comparison& comparison)
      : comparison_(comparison),
        old_(comparison.old.module()),
        next_(comparison.next.module()),
        patch_(&comparison.old, comparison.next, allocator_) {
    allocated(patch_.prepare());
  }

  void kind(const vm::Kind& old) {
    const uint32_t index = comparison_.next.names.find_saved(runtime::Space::Kind, 0, {}, old.name, old.key);
    if (index == kNothing) return;
    const vm::Kind& next = next_.kinds[index];
    scope({old_.frames[old.frame].scopes[0], old.name}, {next_.frames[next.frame].scopes[0], next.name}, {},
          {});
    cooldowns(old, next);
  }

 private:
  struct At {
    const vm::Scope& part;
    vm::Text owner;
    vm::ElementId outer = 0;  // for a behavior, its call
  };
  // The offsets of the slots that name another thing than before, such as another node.
  using Redefined = std::set<uint32_t>;

  void scope(At old_at, At next_at, vm::Text state, Redefined redefined) {
    const vm::Scope& old = runtime::entered(old_, old_at.part);
    const vm::Scope& next = runtime::entered(next_, next_at.part);
    if (old.kind == ScopeKind::Behavior || old.kind == ScopeKind::List) state = {};
    if (old.kind == ScopeKind::State) state = old.name;
    slots(old_at, next_at, redefined);
    const Place place{std::string(old_at.owner), std::string(state)};
    for (const vm::Hooks& hooks : next.hooks) {
      if (std::ranges::none_of(hooks.exit_reads, [&](uint32_t offset) { return redefined.contains(offset); }))
        continue;
      comparison_.add(
          {{place.owner, "", old_at.outer},
           fmt::format("the `exit` in {} depends on a value that has changed: the behavior starts again",
                       quote(old_at.owner))});
    }
    // Many calls may share one behavior.
    if (!visited_.emplace(&old, &next, redefined).second) return;

    Patch::Matches successors;
    allocated(patch_.match_parts(old, next, next_at.owner, successors));
    const std::vector<const vm::Scope*> old_parts = parts_of(old);
    const std::vector<const vm::Scope*> parts = parts_of(next);
    for (uint32_t position = 0; position < old_parts.size(); ++position) {
      const vm::Scope& part = *old_parts[position];
      if (successors[position] == kNothing) {
        lost_part(part, place, old, next, next_at.owner);
        continue;
      }
      const vm::Scope& same = *parts[successors[position]];
      scope({part, runtime::owner_in(runtime::entered(old_, part), old_at.owner), old.element},
            {same, runtime::owner_in(runtime::entered(next_, same), next_at.owner)}, state, redefined);
    }
  }

  void lost_part(const vm::Scope& part, const Place& place, const vm::Scope& old, const vm::Scope& next,
                 vm::Text owner) {
    const vm::Scope& lost = runtime::entered(old_, part);
    if (lost.kind == ScopeKind::State && !lost.name.empty()) {
      Namesakes names;
      for (const vm::Scope* each : parts_of(old)) names.old.push_back(each->name);
      for (const vm::Scope* each : parts_of(next)) names.next.push_back(each->name);
      comparison_.add_gone("state", {place.owner, std::string(lost.name), lost.element},
                           "the behavior starts again", names, {std::string(owner), "", next.element});
      return;
    }
    // The loss of the activity that a point belongs to is reported for that activity.
    if (lost.kind == ScopeKind::Restart ||
        (lost.kind == ScopeKind::Point && (part.pattern == 0 || lost.name == vm::kFailedPoint)))
      return;
    Loss loss{place};
    std::string what = lost.name.empty() || lost.name == "task" ? "an activity" : quote(lost.name);
    if (lost.kind == ScopeKind::Point) what = "the `do once`";
    if (lost.kind == ScopeKind::Handler) what = "an interrupt";
    if (!lost.variant.empty()) what = fmt::format("the variant `{} as {}`", lost.name, lost.variant);
    loss.message = fmt::format(
        "{} in {} is gone, or has changed too much to be found: an agent that is there starts again", what,
        quote(loss.name()));
    loss.place.element = lost.element;
    loss.is_whole_element = true;
    suggest_rename(loss, lost);
    comparison_.add(std::move(loss));
  }

  // For a behavior or an action whose name the new program lacks.
  void suggest_rename(Loss& loss, const vm::Scope& lost) {
    if (callees_.old.empty()) callees_ = {callees_of(old_), callees_of(next_)};
    if (std::ranges::count(callees_.old, lost.name) == 0 ||
        std::ranges::count(callees_.next, comparison_.next.names.new_name({}, lost.name)) > 0)
      return;
    if (const std::string name = comparison_.likely_successor(lost.name, callees_, {}); !name.empty())
      loss.rename = {{"", name}, std::string(lost.name)};
  }

  static std::vector<vm::Text> callees_of(const vm::Module& module) {
    std::vector<vm::Text> names = names_of(module.actions);
    std::set<vm::Text> seen;
    for (const vm::Frame& frame : module.frames) {
      for (const vm::Scope& each : frame.scopes) {
        const bool is_declared = runtime::owner_in(each, {}) == each.name && !each.name.empty();
        if (is_declared && seen.insert(each.name).second) names.push_back(each.name);
      }
    }
    return names;
  }

  void slots(At old_at, At next_at, Redefined& redefined) {
    const vm::Scope& old = runtime::entered(old_, old_at.part);
    const vm::Scope& next = runtime::entered(next_, next_at.part);
    Patch::Matches predecessors;
    allocated(patch_.match_slots(old, next, next_at.owner, predecessors));
    const Redefined outer = redefined;
    if (&next != &next_at.part) redefined.clear();
    std::vector<bool> is_kept(old.slots.size());
    for (uint32_t index = 0; index < next.slots.size(); ++index) {
      const uint32_t position = predecessors[index];
      if (position == kNothing || next.slots[index].kind != vm::SlotKind::Local) {
        if (position != kNothing) is_kept[position] = true;
        continue;
      }
      is_kept[position] = true;
      const vm::Slot& before = runtime::definition_of(old_at.part, old, position);
      const vm::Slot& after = runtime::definition_of(next_at.part, next, index);
      if (is_redefined(before, after,
                       index < next_at.part.slots.size() && &next != &next_at.part ? outer : redefined))
        redefined.insert(next.slots[index].offset);
      const Place place{std::string(old_at.owner), std::string(old.slots[position].name), old.element};
      if (!before.follows_definition)
        comparison_.compare_types(before.type, after.type, place,
                                  fmt::format("the local `{}.{}`", place.owner, place.name));
    }
    for (uint32_t position = 0; position < old.slots.size(); ++position) {
      const vm::Slot& slot = old.slots[position];
      if (is_kept[position]) continue;
      if (slot.kind == vm::SlotKind::Local &&
          !runtime::definition_of(old_at.part, old, position).follows_definition) {
        comparison_.add_gone("local", {std::string(old_at.owner), std::string(slot.name), old.element},
                             "its value is dropped", {locals_of(old), locals_of(next)},
                             {std::string(next_at.owner), "", next.element});
      } else if (slot.kind == vm::SlotKind::Hidden && old.kind == ScopeKind::Behavior) {
        comparison_.add({{std::string(old_at.owner), "", old.element},
                         fmt::format("a rule of {} that holds only once is gone, or has changed too much to "
                                     "be found: that it has held is forgotten",
                                     quote(old_at.owner))});
      }
    }
  }

  static std::vector<vm::Text> locals_of(const vm::Scope& scope) {
    std::vector<vm::Text> names;
    for (const vm::Slot& slot : scope.slots) {
      if (slot.kind == vm::SlotKind::Local) names.push_back(slot.name);
    }
    return names;
  }

  bool is_redefined(const vm::Slot& before, const vm::Slot& after, const Redefined& redefined) const {
    if (!after.follows_definition || !runtime::identifies(next_.types[after.type])) return false;
    if (!after.has_initial()) {
      return patch_.differ(before.formula, after.formula) ||
             std::ranges::any_of(after.reads, [&](uint32_t offset) { return redefined.contains(offset); });
    }
    std::vector<uint64_t> value(after.initial.size());
    return !before.has_initial() ||
           !runtime::translate({comparison_.old, before.type, before.initial},
                               {comparison_.next, after.type, value}, allocator_) ||
           !std::ranges::equal(value, after.initial);
  }

  void cooldowns(const vm::Kind& old, const vm::Kind& next) {
    Patch::Matches successors;
    if (patch_.has_patterns()) allocated(patch_.match_cooldowns(old, next, successors));
    for (uint32_t position = 0; position < old.fields.size(); ++position) {
      const vm::Field& field = old_.fields[old.fields[position]];
      const auto shares = [&](uint32_t index) {
        return patch_.inherits_cooldown(next_.fields[index], field.name, field.key);
      };
      if (field.role != vm::FieldRole::Cooldown ||
          (patch_.has_patterns() ? successors[position] != kNothing
                                 : std::ranges::any_of(next.fields, shares)))
        continue;
      const vm::Text owner = Patch::owner_of_cooldown(field.name);
      comparison_.add(
          {{std::string(owner.substr(0, owner.find_first_of(" :"))), "cooldown"},
           fmt::format(
               "a cooldown in {} is gone, or guards something else: the time that is left of it is forgotten",
               quote(owner))});
    }
  }

  Comparison& comparison_;
  const vm::Module& old_;
  const vm::Module& next_;
  vm::Allocator allocator_ = vm::system_allocator();
  Patch patch_;
  Namesakes callees_;
  std::set<std::tuple<const vm::Scope*, const vm::Scope*, Redefined>> visited_;
};

}  // namespace

void compare_activities(Comparison& comparison) {
  Activities activities(comparison);
  for (const vm::Kind& kind : comparison.old.module().kinds) activities.kind(kind);
}

}  // namespace bhv::compat
