// The layout of a .bhc file, written once for both directions: `transfer` names each record's fields in
// order, and an archive reads or writes them. docs/bytecode.md describes the encoding.
#pragma once

#include <cstdint>
#include <span>

#include "vm/bytecode/module.h"

namespace bhv::vm {

inline constexpr uint8_t kMagic[4] = {0x89, 'B', 'H', 'C'};
inline constexpr uint32_t kFormatVersion = 2;

// After the magic come three little-endian 32-bit numbers.
inline constexpr uint32_t kVersionOffset = 4;
inline constexpr uint32_t kSizeOffset = 8;
inline constexpr uint32_t kChecksumOffset = 12;
inline constexpr uint32_t kFileHeaderSize = 16;

// FNV-1a. It finds damage, not malice: that is the verifier's job.
constexpr uint32_t checksum(std::span<const uint8_t> bytes) {
  uint32_t hash = 2166136261U;
  for (const uint8_t byte : bytes) hash = (hash ^ byte) * 16777619U;
  return hash;
}

// A target is stored as its distance from the instruction, with the sign in the lowest bit.
constexpr uint32_t encode_target(uint32_t from, uint32_t to) {
  return to > from ? (to - from - 1) << 1 : (from - to) << 1 | 1;
}
constexpr uint32_t decode_target(uint32_t from, uint32_t stored) {
  return (stored & 1) != 0 ? from - (stored >> 1) : from + 1 + (stored >> 1);
}

// clang-format off
template <class A> void transfer(A& a, List& v) { a(v.element, v.words, v.name, v.key, v.level, v.tag); }
template <class A> void transfer(A& a, Parameter& v) { a(v.name, v.type); }
template <class A> void transfer(A& a, Input& v) { a(v.name, v.type, v.initial, v.has_default, v.is_watched); }
template <class A> void transfer(A& a, Signature& v) { a(v.name, v.parameters, v.result, v.reason); }
template <class A> void transfer(A& a, Message& v) { a(v.name, v.is_queued, v.fields, v.key, v.defaults); }
template <class A> void transfer(A& a, Group& v) { a(v.name, v.key); }
template <class A> void transfer(A& a, BoardField& v) { a(v.name, v.type, v.key, v.initial); }
template <class A> void transfer(A& a, Board& v) { a(v.name, v.fields, v.key); }
template <class A> void transfer(A& a, Node& v) { a(v.name, v.position, v.links); }
template <class A> void transfer(A& a, Network& v) { a(v.name, v.nodes, v.key, v.is_extern, v.tags); }
template <class A> void transfer(A& a, Rename& v) { a(v.owner, v.old_name, v.name); }
template <class A> void transfer(A& a, Pattern& v) { a(v.hashes, v.names, v.outline_names); }
template <class A> void transfer(A& a, Preset& v) { a(v.field, v.value); }
template <class A> void transfer(A& a, Frame& v) { a(v.scopes); }
template <class A> void transfer(A& a, MailUse& v) { a(v.message, v.is_kept, v.is_event); }
template <class A> void transfer(A& a, WaitTag& v) { a(v.offset, v.first_point, v.point_count); }
template <class A> void transfer(A& a, WaitPoint& v) { a(v.next_tag); }
template <class A> void transfer(A& a, WaitTable& v) { a(v.tags, v.points, v.resume); }
template <class A> void transfer(A& a, Term& v) { a(v.op, v.a, v.b, v.c); }
template <class A> void transfer(A& a, Location& v) { a(v.file, v.line, v.column); }
template <class A> void transfer(A& a, Origin& v) { a(v.instruction, v.location); }
template <class A> void transfer(A& a, Test& v) { a(v.name, v.function, v.patch, v.locals); }
// clang-format on

template <class A>
void transfer(A& a, Field& v) {
  a(v.role, v.name, v.key, v.type, v.offset, v.initial, v.pattern, v.is_watched);
}

template <class A>
void transfer(A& a, Slot& v) {
  a(v.kind, v.name, v.key, v.type, v.offset, v.initial, v.compute, v.follows_definition, v.formula, v.reads,
    v.pattern);
}

template <class A>
void transfer(A& a, Hooks& v) {
  a(v.exit, v.exit_reads, v.enter_pattern, v.exit_pattern, v.take, v.give_back);
}

template <class A>
void transfer(A& a, Type& v) {
  a(v.kind, v.name, v.element);
  if (v.kind == TypeKind::Enum) a(v.members);
  if (v.kind == TypeKind::Record) a(v.fields, v.defaults);
  if (v.kind == TypeKind::Union) a(v.fields);
  if (v.kind == TypeKind::BoundedList) a(v.capacity);
}

template <class A>
void transfer(A& a, Scope& v) {
  a(v.kind, v.name, v.variant, v.key, v.id, v.offset, v.action_slot, v.tag, v.first_point, v.last_point,
    v.inner_count, v.slots, v.element, v.pattern, v.hooks);
}

template <class A>
void transfer(A& a, TracePoint& v) {
  a(v.kind, v.text, v.value_type, v.location, v.element, v.entered_state, v.state_name, v.cause_size);
}

template <class A>
void transfer(A& a, Kind& v) {
  a(v.name, v.key, v.frame_offset, v.action_slots_offset, v.action_slot_count, v.mailbox, v.spawn, v.turn,
    v.stop, v.active_list, v.on_patched, v.frame, v.fields, v.presets, v.mail, v.waits, v.parameters,
    v.initial_preset_count, v.terms, v.conditions, v.capture_count);
}

template <class A>
void transfer(A& a, Function& v) {
  a(v.name, v.parameter_count, v.result_count, v.register_count, v.origins, v.is_for_patches);
  a.code(v);
}

template <class A>
void transfer(A& a, Module& v) {
  a(v.types, v.strings, v.lists, v.inputs, v.actions, v.externs, v.messages, v.groups, v.boards, v.networks,
    v.fields, v.frames, v.kinds, v.functions, v.tests, v.files, v.trace_points, v.renames, v.patterns,
    v.name_hashes, v.temporary_words);
}

}  // namespace bhv::vm
