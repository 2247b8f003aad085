// Decides where an item goes that is dropped on a node, and what it becomes there. An activity on a state
// becomes its `do`, on a task list a task, and beside a lone activity a `sequence` with it.
#pragma once

#include "tools/edit/splicing.h"

namespace bhv::edit {

enum class Where { Into, Before, After };

// An empty `target` is the file. Throws Refusal if the item fits nowhere near.
void place(Draft& draft, Path target, Where where, const Item& item);

// Finds out what pasted text is, and prefers what fits the target. Throws Refusal.
Item read_item(std::string text, const Path& target);

}  // namespace bhv::edit
