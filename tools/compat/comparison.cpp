#include "tools/compat/comparison.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/front/source/spelling.h"

namespace bhv::compat {

using runtime::kNothing;
using vm::TypeKind;

static std::vector<vm::Text> members_of(const vm::Type& type) {
  return type.kind == TypeKind::Union ? names_of(type.fields)
                                      : std::vector(type.members.begin(), type.members.end());
}

void Comparison::add(Loss loss) {
  if (known_.emplace(loss.message, loss.place.element).second) losses_.push_back(std::move(loss));
}

void Comparison::add_gone(std::string_view noun, Place place, std::string_view effect, const Namesakes& names,
                          Place next_owner) {
  Loss loss{std::move(place)};
  loss.message = fmt::format("the {} {} is gone: {}", noun, quote(loss.name()), effect);
  next_owner.name = likely_successor(loss.place.name, names, next_owner.owner);
  if (!next_owner.name.empty()) loss.rename = {std::move(next_owner), loss.place.name};
  add(std::move(loss));
}

// A similar name is the best guess, then one at the same position, and then the only new one.
std::string Comparison::likely_successor(vm::Text name, const Namesakes& names, vm::Text next_owner) const {
  // Each guess looks at all the names.
  constexpr size_t kMostGuesses = 200;
  if (losses_.size() >= kMostGuesses) return {};
  std::set<vm::Text> taken{""};
  for (const vm::Text each : names.old) taken.insert({each, next.names.new_name(next_owner, each)});
  std::vector<vm::Text> added;
  std::ranges::copy_if(names.next, std::back_inserter(added),
                       [&](vm::Text each) { return !taken.contains(each); });
  NearestWord nearest(name);
  for (const vm::Text each : added) nearest.consider(each);
  if (!nearest.best().empty()) return std::string(nearest.best());
  const auto position = size_t(std::ranges::find(names.old, name) - names.old.begin());
  if (position < names.next.size() && !taken.contains(names.next[position]))
    return std::string(names.next[position]);
  return std::string(added.size() == 1 ? added[0] : "");
}

void Comparison::compare_types(uint32_t old_type, uint32_t type, const Place& place,
                               const std::string& holder) {
  if (can_convert(old_type, type, place, holder)) return;
  add({place, fmt::format("{} has changed from {} to {}: its value is lost", holder,
                          quote(old.module().types[old_type].name), quote(next.module().types[type].name))});
}

// It follows runtime/save/conversion.cpp.
bool Comparison::can_convert(uint32_t old_type, uint32_t type, const Place& place,
                             const std::string& holder) {
  const vm::Type& before = old.module().types[old_type];
  const vm::Type& after = next.module().types[type];
  const auto is_list = [](const vm::Type& it) {
    return it.kind == TypeKind::List || it.kind == TypeKind::BoundedList;
  };
  if (is_list(before) && is_list(after)) {
    if (!can_convert(before.element, after.element, place, holder)) return false;
    if (after.kind == TypeKind::BoundedList &&
        (before.kind == TypeKind::List || before.capacity > after.capacity)) {
      add({place, fmt::format("{} has changed from {} to {}: items beyond that are lost", holder,
                              quote(before.name), quote(after.name))});
    }
    return true;
  }
  const auto [known, is_new] = conversions_.try_emplace({old_type, type}, true);
  if (is_new) known->second = can_convert_named(before, type, place.name);
  return known->second;
}

bool Comparison::can_convert_named(const vm::Type& before, uint32_t type, vm::Text holder) {
  const vm::Type& after = next.module().types[type];
  if (before.member_count() != 0 && after.member_count() != 0) {
    compare_members(before, type, holder);
    return true;
  }
  if (before.kind != after.kind) return before.kind == TypeKind::Int && after.kind == TypeKind::Float;
  if (after.kind == TypeKind::Record) return compare_fields(before, after, before.name, after.name) > 0;
  if (after.kind == TypeKind::Board || after.kind == TypeKind::Extern)
    return before.name == after.name || next.names.was({}, before.name, after.name);
  return true;
}

size_t Comparison::compare_fields(const vm::Type& before, const vm::Type& after, vm::Text old_owner,
                                  vm::Text owner) {
  size_t kept = 0;
  for (const vm::Parameter& field : before.fields) {
    const Place place{std::string(old_owner), std::string(field.name)};
    auto found = std::ranges::find(after.fields, field.name, &vm::Parameter::name);
    if (found == after.fields.end()) {
      found = std::ranges::find_if(after.fields, [&](const vm::Parameter& each) {
        return next.names.was(owner, field.name, each.name);
      });
    }
    if (found == after.fields.end()) {
      add_gone("field", place, "its value is lost", {names_of(before.fields), names_of(after.fields)},
               {std::string(owner)});
      continue;
    }
    ++kept;
    compare_types(field.type, found->type, place,
                  "the field " + quote(fmt::format("{}.{}", old_owner, field.name)));
  }
  return kept;
}

// A type without a name has the values of a descriptor, or top-level names such as personalities.
void Comparison::compare_members(const vm::Type& before, uint32_t type, vm::Text holder) {
  const vm::Type& after = next.module().types[type];
  const bool is_descriptor = after.name.empty() && !before.members.empty() && before.members[0] == holder;
  const bool is_top_level = after.name.empty() && !is_descriptor;
  const std::string old_owner(is_top_level ? "" : (is_descriptor ? holder : before.name));
  const std::string owner(is_top_level ? "" : (is_descriptor ? next.names.new_name({}, holder) : after.name));
  const Namesakes names{members_of(before), members_of(after)};
  for (size_t index = 0; index < names.old.size(); ++index) {
    const vm::Text member = names.old[index];
    uint32_t found = next.names.find_saved(runtime::Space::Member, type, owner, member);
    if (found == kNothing && after.name.empty())
      found = next.names.find_saved(runtime::Space::Member, type, {}, member);
    if (found != kNothing) {
      if (before.kind == TypeKind::Union) {
        compare_fields(*before.parts[index].type, after.parts.empty() ? vm::Type() : *after.parts[found].type,
                       old_owner, owner);
      }
      continue;
    }
    add_gone(is_top_level ? holder : (is_descriptor ? "value" : "member"), {old_owner, std::string(member)},
             "whatever holds it is reset or dropped", names, {owner});
  }
}

}  // namespace bhv::compat
