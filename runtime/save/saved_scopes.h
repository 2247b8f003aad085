// What one agent was doing, as a save lists it.
#pragma once

#include "runtime/patch/patch.h"
#include "runtime/save/decoder.h"

namespace bhv::runtime::save {

struct SavedScope {
  // Where it is in the old program. Without one, both point to what the save itself says about the scope.
  const vm::Scope* part = nullptr;  // it may be a Frame
  const vm::Scope* scope = nullptr;
  uint32_t position = 0;  // among the parts of the scope around it
  uint32_t frame = 0;     // where its frame begins in that of the old kind
  vm::Text owner;

  uint32_t outer = kNothing;  // the saved scope around it
  uint32_t end = 0;           // of the saved scopes inside it
  uint32_t first_value = 0;

  uint32_t run = kNoRun;  // or a phase + 1
  uint32_t run_number = 0;
  bool is_kept = false;
  uint64_t scratch = 0;

  // What the load has made of it.
  bool goes_on = false;
  bool gives_back = false;
  bool has_kept_run = false;
};

class SavedScopes {
 public:
  explicit SavedScopes(Decoder& in) : in_(in) {}

  // `old_kind` is null if the save has no program. There is at least one scope, unless the decoder fails.
  void read(const vm::Kind* old_kind);

  uint32_t size() const { return scopes_.size(); }
  SavedScope& operator[](uint32_t index) { return scopes_[index]; }
  const SavedValue& value(const SavedScope& scope, uint32_t slot) const {
    return values_[scope.first_value + slot];
  }

 private:
  bool read_scope(vm::ScopeKind kind, uint32_t outer);
  void locate(const vm::Kind* old_kind);
  bool find_in_program(SavedScope& saved, const vm::Scope& listed);

  Decoder& in_;
  vm::Vector<SavedScope> scopes_;
  vm::Vector<SavedValue> values_;
  vm::Vector<vm::Scope> listed_scopes_;
  vm::Vector<vm::Slot> listed_slots_;
};

}  // namespace bhv::runtime::save
