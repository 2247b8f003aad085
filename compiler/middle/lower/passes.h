// Writes the code that a turn needs only if it has events, and so may pass over its activity several times.
// runtime/exec/event_passes.h has the other half.
//
// All of this code stands behind IfMail, so a turn without mail calls none of the services. For a kind that
// has no rule for an event, there is no such code at all.
#pragma once

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

class PassWriter {
 public:
  PassWriter(Code& code, bool is_enabled) : code_(code), is_enabled_(is_enabled) {}

  bool is_enabled() const { return is_enabled_; }

  // ---- Waiting for the next tick. The node is a Loop, a Behavior, a Manager or a kind's root.

  void note_start(const Node& node);
  // The node has done all that it may do in this tick, unless it has used the event up.
  void wait_for_tick(const Node& node);
  void branch_if_waiting(const Node& node, Label yes, Label no);

  void branch_if_later_pass(Label yes, Label no) { branch_on(Service::IsLaterPass, {}, yes, no); }
  void branch_if_event_is_unused(Label yes, Label no) { branch_on(Service::HasUnusedEvent, {}, yes, no); }

  // ---- The parts of an `all` or a `race`

  void enter_part(const Node& branch, uint32_t position);
  void exit_part(const Node& branch);
  void leave_parts(const Node& whole);

  // A fault can leave parts without their `exit_part`. So a `try` notes how many are open around its body,
  // and closes the others after a fault.
  Reg count_open_parts(const Node& body);
  void close_parts(const Node& body, Reg count);

  // Uses up the events for which the message block with this key has run.
  void leave_block(uint32_t key) { call(Service::UseHeardEvents, {key}); }

 private:
  using Constants = std::initializer_list<uint32_t>;

  void call(Service which, Constants arguments);
  void branch_on(Service which, Constants arguments, Label yes, Label no);
  uint32_t key_of(const Node& node);

  Code& code_;
  bool is_enabled_;
};

}  // namespace bhv::lower
