// What follows from an edit, so that no gesture has to think of it.
#pragma once

#include "tools/outline/document.h"

namespace bhv::edit {

// `changed` are the spans of the new text in `after`.
//
// The percentages of each list that has changed are brought to a total of 100, and those that are new stay as
// they are. Then each changed declaration that was laid out as by `bhv fmt` is laid out so again, unless that
// would change more than the indentation of a line that the edit has left alone.
void tidy(const outline::Document& before, outline::Document& after,
          const std::vector<outline::Span>& changed);

}  // namespace bhv::edit
