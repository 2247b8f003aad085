// What a person can change in a world. It all goes through the C API, as if the game had done it.
#pragma once

#include <string>

#include "bhv/bhv.h"

namespace bhv::link {

struct Change {
  // "variable", "descriptor", "send", "place" or "restart" for an agent. "board" for a field such as
  // "Intel.alarms".
  std::string kind;
  uint32_t agent = 0;  // its spawn number
  std::string name;
  std::string key;    // of a map's entry
  std::string value;  // for "send", the message's fields
};

struct Changed {
  std::string error;      // empty if it has worked
  std::string statement;  // that does the same in a test
};

Changed apply(bhv_world* world, const Change& change);

}  // namespace bhv::link
