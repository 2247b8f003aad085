// Finds what any save of one program could lose under another, by the rules that a load follows.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/program/program.h"

namespace bhv::compat {

// The first use of `name` in the element, or else in the declaration `owner`.
struct Place {
  std::string owner;  // empty for a top-level name
  std::string name;
  vm::ElementId element = 0;
};

struct Rename {
  Place place;  // of the new name, in the new program
  std::string old_name;
};

struct Loss {
  Place place;  // in the old program
  std::string message;
  std::optional<Rename> rename;   // that would avoid the loss, if it is what happened
  bool is_whole_element = false;  // the place's name only says which state the element is in

  std::string name() const {
    return place.owner + (place.owner.empty() || place.name.empty() ? "" : ".") + place.name;
  }
};

std::vector<Loss> find_losses(const bhv_program& old, const bhv_program& next);

}  // namespace bhv::compat
