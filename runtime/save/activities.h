// Reads what one agent was doing, and matches as much of it as possible to the scopes of the program.
//
// If a saved scope has no match, the nearest enclosing scope that can start again does so. That is a state, a
// call of a behavior, a loop, manage_tasks, or a branch.
#pragma once

#include "runtime/save/decoder.h"
#include "runtime/state/scopes.h"

namespace bhv::runtime::save {

class ActivityLoader {
 public:
  ActivityLoader(Decoder& in, State& state, const Bindings* bindings)
      : in_(in), state_(state), bindings_(bindings) {}

  // `agent` is null if its kind is gone. Its fields must have been loaded.
  void load(AgentRef agent, const vm::AgentHeader& header);

 private:
  struct SavedSlot {
    vm::SlotKind kind;
    vm::Text name;
    uint32_t key;
    SavedValue value;
    bool is_used;
  };

  struct SavedScope {
    vm::ScopeKind kind;
    vm::Text name;
    vm::Text variant;
    uint32_t key;
    uint32_t outer;  // the scope around it, or kNothing
    uint32_t first_slot;
    uint32_t end_slot;
    uint32_t end;  // of the scopes inside it
    uint32_t run;  // kNoRun, or a phase + 1
    uint32_t run_number;
    bool is_kept;
    uint64_t scratch;
    bool is_used;
    bool is_carried;
  };

  // The name of the place, for a report.
  struct Where {
    vm::Text owner;
    vm::Text name;
  };

  // An Action or a Cooldown that has a match in the program. It is restored only if all the scopes around it
  // match too.
  struct Found {
    Cursor at;
    uint32_t saved;
  };

  void read_scopes();
  bool read_scope(vm::ScopeKind kind, uint32_t outer);
  void read_run(SavedScope& scope);

  bool attempt(uint32_t saved, const Cursor& at, Where where);
  bool fit(uint32_t saved, const Cursor& at, Where where);
  bool fit_parts(uint32_t saved, const Cursor& at, Where where);
  bool fit_slots(const SavedScope& saved, const Cursor& at, Where where);
  bool fill_slot(const vm::Slot& slot, const SavedSlot* saved, const Cursor& at, Where where);
  bool became_state(uint32_t saved, const vm::Scope& state) const;
  uint32_t find_part(uint32_t saved, const Cursor& part);
  bool give_up(const char* noun, Where where, const char* problem);
  bool give_up_on(const SavedScope& lost, Where where);
  void report_restart();

  void carry_over(const Found& found);
  void owe_cancels(const vm::AgentHeader& header);

  Decoder& in_;
  State& state_;
  const Bindings* bindings_;
  AgentRef agent_;
  int64_t now_ = 0;  // on the agent's clock, which stops while it is paused
  Reset cause_;
  bool has_restarted_ = false;
  vm::Vector<SavedScope> scopes_;
  vm::Vector<SavedSlot> slots_;
  vm::Vector<Found> found_;
  vm::ValueBuffer buffer_;
};

}  // namespace bhv::runtime::save
