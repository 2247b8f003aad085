// All that the runtime knows about format version 1. The reader converts such a file as it reads it, so the
// verifier and everything after it see only the current format.
//
// To change a record in the current format, first copy its `transfer` from format.h to here, under the name
// `transfer_version1`. The reader prefers that for a file of version 1. It may read into local variables, and
// fill in the record from them. A conversion that needs other tables goes into `finish_version1`.
#pragma once

#include "vm/bytecode/module.h"
#include "vm/support/memory.h"

namespace bhv::vm {

// Version 1 has three words for every initial value. `finish_version1` drops those that the type lacks.
template <class A>
void transfer_initial_version1(A& a, Table<uint64_t>& initial) {
  a.fixed_table(initial, std::size(kVec3Fields));
}

template <class A>
void transfer_version1(A& a, Type& v) {
  a(v.kind, v.name, v.element, v.members);
}

template <class A>
void transfer_version1(A& a, Input& v) {
  a(v.name, v.type);
  transfer_initial_version1(a, v.initial);
}

template <class A>
void transfer_version1(A& a, Signature& v) {
  a(v.name, v.parameters, v.result);
}

template <class A>
void transfer_version1(A& a, BoardField& v) {
  a(v.name, v.type, v.key);
  transfer_initial_version1(a, v.initial);
}

template <class A>
void transfer_version1(A& a, Field& v) {
  a(v.role, v.name, v.key, v.type, v.offset);
  transfer_initial_version1(a, v.initial);
}

template <class A>
void transfer_version1(A& a, Slot& v) {
  bool has_initial = false;
  a(v.kind, v.name, v.key, v.type, v.offset, has_initial);
  if (has_initial) transfer_initial_version1(a, v.initial);
}

// It has no events: its rules search the mailbox for a plain message, as they do for a queued one.
template <class A>
void transfer_version1(A& a, MailUse& v) {
  a(v.message, v.is_kept);
}

template <class A>
void transfer_version1(A& a, Scope& v) {
  a(v.kind, v.name, v.variant, v.key, v.id, v.offset, v.action_slot, v.tag, v.first_point, v.last_point,
    v.inner_count, v.slots);
}

// Only the viewer needs what these points lack. It adds that when it reads a recording.
template <class A>
void transfer_version1(A& a, TracePoint& v) {
  a(v.kind, v.text, v.value_type, v.location);
}

template <class A>
void transfer_version1(A& a, Kind& v) {
  a(v.name, v.key, v.frame_offset, v.action_slots_offset, v.action_slot_count, v.mailbox, v.spawn, v.turn,
    v.stop, v.active_list, v.frame, v.fields, v.presets, v.mail);
}

template <class A>
void transfer_version1(A& a, List& v) {
  a(v.element, v.words);
}

template <class A>
void transfer_version1(A& a, Network& v) {
  a(v.name, v.nodes, v.key);
}

template <class A>
void transfer_version1(A& a, Message& v) {
  a(v.name, v.is_queued, v.fields, v.key);
}

template <class A>
void transfer_version1(A& a, Test& v) {
  a(v.name, v.function);
}

template <class A>
void transfer_version1(A& a, Function& v) {
  a(v.name, v.parameter_count, v.result_count, v.register_count, v.origins);
  a.code(v);
}

template <class A>
void transfer_version1(A& a, Module& v) {
  a(v.types, v.strings, v.lists, v.inputs, v.actions, v.externs, v.messages, v.groups, v.boards, v.networks,
    v.fields, v.frames, v.kinds, v.functions, v.tests, v.files, v.trace_points);
}

// Runs when all tables have been read, and before any is verified. Gives false if memory ran out.
bool finish_version1(Module& module, Arena& arena);

}  // namespace bhv::vm
