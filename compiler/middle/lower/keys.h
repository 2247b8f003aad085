// Gives what has no name, or shares its name, an identity that outlasts edits elsewhere in the program.
//
// Saves hold these names and hashes, so they must never change. That is why they come from the source text,
// less its layout and comments, and not from the compiler's own structures.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <unordered_map>

#include "compiler/front/model/program.h"
#include "vm/bytecode/module.h"

namespace bhv::lower {

// Numbers keys that are equal, in the order in which it is shown them.
class DistinctKeys {
 public:
  uint32_t operator()(uint32_t key) { return key + counts_[key]++; }

 private:
  std::unordered_map<uint32_t, uint32_t> counts_;
};

uint32_t key_of_text(std::string_view text);

struct Node;

class Keys {
 public:
  // The name and key of a cooldown's timer in saves.
  struct Cooldown {
    std::string name;
    uint32_t key = 0;
    // What it guards, and then the calls that lead to it, if it has a timer for each use. A named cooldown
    // has none.
    std::vector<const sema::Activity*> sources;

    bool operator<(const Cooldown& other) const {
      return std::tie(name, key) < std::tie(other.name, other.key);
    }
  };

  Keys(const sema::Program& program, const SourceSet& sources);

  uint32_t of(SourceRange range) const;
  uint32_t of(const sema::Activity& activity) const;

  // 0 unless it is private.
  uint32_t of(const sema::Declaration& declaration) const;

  // For a personality, a script or a task list. No two of a kind get the same, but for `tasks { ... }`.
  const std::string& name_of(const sema::Declaration& declaration) const { return names_.at(&declaration); }

  // A `cooldown` has one timer. But in a behavior that takes activities, it has one for each use of that
  // behavior, and the timer's name also identifies the calls that lead to it.
  Cooldown cooldown(const Node& node) const;
  Cooldown cooldown(const sema::NamedCooldown& named) const { return {named.name, of(named)}; }
  // For the field that has the length with which a named cooldown is held.
  Cooldown length_of(const sema::NamedCooldown& named) const {
    return {named.name + std::string(vm::kLengthSuffix), of(named)};
  }

 private:
  // The declaration that some code is written in.
  struct Owner {
    std::string name;
    bool takes_activities = false;
    bool is_instance = false;
  };
  // A `cooldown`, or a call that passes activities.
  struct Site {
    Owner owner;
    uint32_t key = 0;
    const sema::Activity* activity = nullptr;  // of a call
  };

  std::string words_of(SourceRange range) const;

  template <class Declaration>
  void name_all(const std::deque<Declaration>& declarations);
  void name_entries(const sema::Program& program);
  void find_sites(const sema::Behavior& behavior);
  void find_sites(const sema::Activity* activity, const Owner& owner);
  std::string passed_activities(const sema::activity::Call& call) const;

  const SourceSet& sources_;
  std::unordered_map<const sema::Declaration*, std::string> names_;
  std::unordered_map<const sema::Activity*, Site> cooldowns_;
  std::unordered_map<const sema::activity::Call*, Site> calls_;
  std::map<std::string, DistinctKeys> cooldown_keys_;
  std::map<std::string, DistinctKeys> call_keys_;
  std::unordered_map<sema::ElementId, uint32_t> site_keys_;  // for the instances
};

}  // namespace bhv::lower
