// The part of a C header that binds actions, as callbacks or as events, and that takes their events.
#pragma once

#include "tools/bind/c_types.h"

namespace bhv::bind {

// What the header has written for the bindings so far.
struct CBindings {
  struct Action {
    std::string word;
    std::string adapter;  // its bhv_callback
    std::string cancel;   // these two are members of the options
    std::string flags;
  };

  std::vector<Action> actions;  // as in the interface
  std::string function_steps;
};

enum class ActionStyle { Callbacks, Events };

// The parameters and the body of a function that binds everything.
std::string spell_bind(const Interface& interface, const CBindings& bindings, const CFile& file,
                       ActionStyle style);

void write_c_events(const Interface& interface, const CTypes& types, const CBindings& bindings, CFile& file);

}  // namespace bhv::bind
