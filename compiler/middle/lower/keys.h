// Gives what has no name, or shares its name, an identity that outlasts edits elsewhere in the program.
//
// Saves hold these names and hashes, so they must never change. That is why they come from the source text,
// less its layout and comments, and not from the compiler's own structures.
#pragma once

#include <map>
#include <unordered_map>

#include "compiler/front/model/program.h"

namespace bhv::lower {

// Numbers keys that are equal, in the order in which it is shown them.
class DistinctKeys {
 public:
  uint32_t operator()(uint32_t key) { return key + counts_[key]++; }

 private:
  std::unordered_map<uint32_t, uint32_t> counts_;
};

uint32_t key_of_text(std::string_view text);

class Keys {
 public:
  struct Cooldown {
    std::string owner;
    uint32_t key = 0;
  };

  Keys(const sema::Program& program, const SourceSet& sources);

  uint32_t of(SourceRange range) const;
  uint32_t of(const sema::Activity& activity) const;

  // 0 unless it is private.
  uint32_t of(const sema::Declaration& declaration) const;

  // For a personality, a script or a task list. No two of a kind get the same, but for `tasks { ... }`.
  const std::string& name_of(const sema::Declaration& declaration) const { return names_.at(&declaration); }

  const Cooldown& cooldown(const sema::Activity& place) const { return cooldowns_.at(&place); }

 private:
  std::string words_of(SourceRange range) const;

  template <class Declaration>
  void name_all(const std::deque<Declaration>& declarations);
  void name_entries(const sema::Program& program);
  void find_cooldowns(const sema::Activity* activity, const std::string& owner);

  const SourceSet& sources_;
  std::unordered_map<const sema::Declaration*, std::string> names_;
  std::unordered_map<const sema::Activity*, Cooldown> cooldowns_;
  std::map<std::string, DistinctKeys> cooldown_keys_;
};

}  // namespace bhv::lower
