// When two texts spell the same declaration. Spaces do not matter, nor does an empty pair of parentheses at
// the end.
#pragma once

#include "bhv/ids.h"

namespace bhv::runtime {

const char* skip_spaces(const char* text);
bool is_spelled_like(const char* a, const char* b);

// Games store ids, so this must never change.
bhv_id id_of(const char* declaration);

}  // namespace bhv::runtime
