// Puts what one agent was doing into the scopes of the program, as far as they still match.
//
// If a saved scope has no match, the nearest enclosing scope that can start again does so. That is a state, a
// call of a behavior, a loop, manage_tasks, or a branch. The scopes that end in this way owe their `exit`.
#pragma once

#include "runtime/save/slot_loader.h"

namespace bhv::runtime::save {

class ActivityLoader {
 public:
  ActivityLoader(Decoder& in, Patch& patch, State& state, const Bindings* bindings)
      : in_(in),
        patch_(patch),
        state_(state),
        bindings_(bindings),
        saved_(in),
        slots_(in, patch, saved_, state) {}

  // `agent` is null if its kind is gone. Its fields must have been loaded.
  void load(AgentRef agent, const vm::AgentHeader& header, const vm::Kind* old_kind);

 private:
  // The name of the place, for a report.
  struct Where {
    vm::Text owner;
    vm::Text name;
  };

  bool attempt(Match match, Where where);
  bool fit(Match match, Where where);
  bool fit_hooks(Match& match);
  bool fit_parts(const Match& match, Where where);
  bool give_up(const char* noun, Where where, const char* problem);
  void give_up_on(const vm::Scope& lost, Where where);
  void add_step(const Match& match, vm::OptionalFunction function);

  void end_cooldowns(const vm::Kind* old_kind);
  void carry_over(const Match& match);
  void owe_exits(bhv_agent agent);
  void owe_cancels(const vm::AgentHeader& header);

  Decoder& in_;
  Patch& patch_;
  State& state_;
  const Bindings* bindings_;
  SavedScopes saved_;
  SlotLoader slots_;
  AgentRef agent_;
  Reset cause_;
  vm::Vector<Match> matches_;  // in preorder; one stays only if all the scopes around it match too
};

}  // namespace bhv::runtime::save
