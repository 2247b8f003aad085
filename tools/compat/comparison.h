// What the parts of `find_losses` share: the two programs, and the losses so far.
#pragma once

#include <map>
#include <set>

#include "tools/compat/losses.h"

namespace bhv::compat {

// The names in one place of each program, such as the members of an enum.
struct Namesakes {
  std::vector<vm::Text> old;
  std::vector<vm::Text> next;
};

template <class Records>
std::vector<vm::Text> names_of(const Records& records) {
  std::vector<vm::Text> names;
  names.reserve(records.size());
  for (const auto& each : records) names.push_back(each.name);
  return names;
}

class Comparison {
 public:
  Comparison(const bhv_program& old_program, const bhv_program& next_program)
      : old(old_program), next(next_program) {}

  // Each loss is listed once, however often it is found.
  void add(Loss loss);
  // `effect` says what becomes of a save that has it. `next_owner` is the owner in the new program.
  void add_gone(std::string_view noun, Place place, std::string_view effect, const Namesakes& names,
                Place next_owner = {});
  // Empty if no new name is likely to be this old one's.
  std::string likely_successor(vm::Text name, const Namesakes& names, vm::Text next_owner) const;
  // `holder` is what has the type: "the variable `gold`".
  void compare_types(uint32_t old_type, uint32_t type, const Place& place, const std::string& holder);

  std::vector<Loss> take_losses() { return std::move(losses_); }

  const bhv_program& old;
  const bhv_program& next;

 private:
  bool can_convert(uint32_t old_type, uint32_t type, const Place& place, const std::string& holder);
  bool can_convert_named(const vm::Type& before, uint32_t type, vm::Text holder);
  // Gives how many of the fields are still there. The owners are the struct or the enum.
  size_t compare_fields(const vm::Type& before, const vm::Type& after, vm::Text old_owner, vm::Text owner);
  void compare_members(const vm::Type& before, uint32_t type, vm::Text holder);

  std::vector<Loss> losses_;
  std::set<std::pair<std::string, vm::ElementId>> known_;
  std::map<std::pair<uint32_t, uint32_t>, bool> conversions_;
};

// The states, locals, cooldowns and other places of each kind.
void compare_activities(Comparison& comparison);

}  // namespace bhv::compat
