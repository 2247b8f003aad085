// Fills the slots of one agent's scopes from a save, and notes those that a patch has added or redefined.
#pragma once

#include "runtime/save/saved_scopes.h"
#include "runtime/state/scopes.h"
#include "vm/abi/values.h"

namespace bhv::runtime::save {

// A scope of the program that a saved one has been matched with.
struct Match {
  uint32_t saved;
  const vm::Scope* part;  // as its parent lists it
  uint8_t* outer_frame;   // the parent's
  Cursor at;
  vm::Text owner;
  bool has_new_value = false;  // a slot follows a changed definition
  bool takes_again = false;    // see vm::Hooks
};

// Turns a length of time into the value of a timer that starts now.
int64_t start_timer(int64_t length, int64_t now, bool is_suspended);

class SlotLoader {
 public:
  // How much a changed value matters to an `exit` that depends on it.
  enum class Change : uint8_t { None, Amount, Identity };

  SlotLoader(Decoder& in, Patch& patch, SavedScopes& saved, State& state)
      : in_(in), patch_(patch), saved_(saved), state_(state) {}

  void begin(AgentRef agent);
  // Gives false, and sets `cause`, if a slot can get no value.
  bool fill(Match& match, Reset& cause);
  Change change_among(vm::Table<uint32_t> offsets, const uint8_t* frame) const;

  // A changed slot keeps its old value until its step is done.
  struct Update {
    PatchStep step;
    const uint8_t* address;
    Change change;
  };
  vm::Vector<Update>& updates() { return updates_; }

 private:
  // One slot of a Match, with its old self if it has one.
  struct Pair {
    const vm::Slot& slot;
    const vm::Slot& definition;
    uint8_t* frame;  // of the definition
    const vm::Slot* old_definition;
    const SavedValue* saved;
  };

  bool fill(Match& match, const Pair& pair, Reset& cause);
  bool is_redefined(const Pair& pair, vm::Value value) const;
  void update(Match& match, const Pair& pair);
  int64_t adjust_timer(const Pair& pair, int64_t timer, bool is_suspended) const;
  void report_lost(const Match& match, const SavedScope& saved, uint32_t slot);

  Decoder& in_;
  Patch& patch_;
  SavedScopes& saved_;
  State& state_;
  AgentRef agent_;
  int64_t now_ = 0;  // on the agent's clock, which stops while it is paused
  vm::Vector<Update> updates_;
  vm::Vector<bool> is_used_;
  vm::ValueBuffer buffer_;
};

}  // namespace bhv::runtime::save
