// What a program says about itself so that saves of other versions of it fit. docs/saves.md has the rules.
#pragma once

#include <array>
#include <cstdint>

#include "vm/bytecode/types.h"

namespace bhv::vm {

// One old name from a `was`.
struct Rename {
  Text owner;  // the declaration that the name belongs to; empty for a top-level name
  Text old_name;
  Text name;
};

// The fingerprints of some source text that has no name, from the closest to the loosest. The names in the
// text are kept out of the hashes, so that a load can apply renames to them first. The first pattern of a
// module stands for none.
struct Pattern {
  enum Level : uint8_t {
    Exact,
    WithoutNumbers,
    WithoutLiterals,
    Outline,  // only which activities it runs, and how they are combined
    kLevels
  };

  std::array<uint32_t, kLevels> hashes{};
  Table<uint32_t> names;       // indices in Module::name_hashes
  uint32_t outline_names = 0;  // the outline has only so many of them
};

// A function's index plus 1, or 0 for none.
using OptionalFunction = uint32_t;

// The `enter` and `exit` blocks of a behavior or a state, as a patch needs them. The functions work on the
// frame that contains the scope.
struct Hooks {
  OptionalFunction exit = 0;
  Table<uint32_t> exit_reads;  // the offsets of the unchangeable locals that it depends on
  uint32_t enter_pattern = 0;  // these two leave out `log`
  uint32_t exit_pattern = 0;
  // The statements of `enter` and of `exit` that change the same things, such as one counter.
  OptionalFunction take = 0;
  OptionalFunction give_back = 0;
};

}  // namespace bhv::vm
