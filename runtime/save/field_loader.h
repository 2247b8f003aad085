// Loads what one agent holds outside its frame: variables, descriptors, scripts and cooldowns.
#pragma once

#include "runtime/patch/patch.h"
#include "runtime/save/decoder.h"
#include "vm/abi/values.h"

namespace bhv::runtime::save {

class FieldLoader {
 public:
  FieldLoader(Decoder& in, Patch& patch, State& state)
      : in_(in), patch_(patch), state_(state), module_(state.module()) {}

  // `agent` is null if its kind is gone, and `old_kind` if the save has no program.
  void load(AgentRef agent, const vm::Kind* old_kind);
  // These two go on with the same agent, and load what a restart needs. The second is for a stopped agent.
  void load_spawn_values();
  void load_arguments(bool are_saved);

 private:
  // The saved name that has given a field its value.
  struct Source {
    bhv_agent agent = 0;
    vm::Text name;
  };

  void set_initial_values();
  void load_field(const SavedName& name, const SavedValue& saved);
  bool is_merged_away(const SavedName& name, const char* noun);
  void load_cooldown(const SavedName& name, const SavedValue& saved, const vm::Kind* old_kind,
                     uint32_t position);
  bool share_cooldown(const SavedName& name, uint64_t end);

  Decoder& in_;
  Patch& patch_;
  State& state_;
  const vm::Module& module_;
  AgentRef agent_;
  vm::Vector<Source> sources_;  // by field, if the program has renames
  vm::ValueBuffer buffer_;
};

}  // namespace bhv::runtime::save
