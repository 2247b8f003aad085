// Which task list an agent's scripts and personality give it, and switching them.
#pragma once

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

// Jumps to the label of the active list, or of null if there is none. With `explain`, it traces where the
// list came from.
void dispatch_on_active_list(Code& code, const std::function<Label(const sema::TaskList*)>& label_of,
                             bool explain);

// A number that is the same exactly for the same list.
uint32_t list_number(const sema::TaskList* list);
Reg active_list_number(Code& code);

// The function for Kind::active_list. Without a manager nothing depends on the list, and it does nothing.
uint32_t active_list_query(Lowering& lowering, bool has_manager);

// Counts the switch in Fields::OwnSwitches if it changes the active list.
void use(Code& code, const sema::stmt::Use& statement);

}  // namespace bhv::lower
