// All that the runtime knows about format version 1. The reader converts such a file as it reads it, so the
// verifier and everything after it see only the current format.
//
// To change a record in the current format, first copy its `transfer` from format.h to here, under the name
// `transfer_version1`. The reader prefers that for a file of version 1. It may read into local variables, and
// fill in the record from them. A conversion that needs other tables goes into `finish_version1`.
#pragma once

#include "vm/bytecode/module.h"
#include "vm/bytecode/wait_table_builder.h"

namespace bhv::vm {

template <class A>
void transfer_version1(A& a, Kind& v) {
  a(v.name, v.key, v.frame_offset, v.action_slots_offset, v.action_slot_count, v.mailbox, v.spawn, v.turn,
    v.stop, v.active_list, v.frame, v.fields, v.presets, v.mail);
}

// Runs when all tables have been read, and before any is verified. Gives false if memory ran out.
inline bool finish_version1(Module& module, Arena& arena) { return build_wait_tables(module, arena); }

}  // namespace bhv::vm
