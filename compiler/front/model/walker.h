// The one walk over the checked model. Only walker.cpp knows which children each node has.
#pragma once

#include <vector>

#include "compiler/front/model/program.h"

namespace bhv::sema {

// Each virtual function visits the children of its node. Override it to look at such nodes, and call the base
// function where the walk should continue into the children. The model may come from a program with errors.
class Walker {
 public:
  virtual ~Walker() = default;

  void declaration(const Declaration& declaration);
  void block(const Block& block);

  virtual void expression(const Expr& expression);
  virtual void statement(const Stmt& statement);
  virtual void activity(const Activity& activity);
  virtual void variant(const Variant& variant);
  virtual void state(const State& state);
  virtual void rule(const Rule& rule);
  virtual void agent(const AgentKind& kind);
  virtual void handler(const AgentKind::Handler& handler);
  virtual void every(const Every& every);
  virtual void task(const Task& task);
  virtual void personality_entry(const Personality::Entry& entry);
  virtual void script_entry(const Script::Entry& entry);

  // Called for each action, behavior or task list that the code starts or passes by name. The walk does not
  // enter it, even if it is a list that is written in place. To enter it, call `declaration`.
  virtual void starts(const Declaration& /*callee*/) {}
};

// Whether this is a task list without a name: a `tasks { ... }`, or an entry of a personality or a script.
inline bool is_inline_list(const Declaration& declaration) {
  return declaration.kind == DeclarationKind::TaskList && declaration.name.empty();
}

// The activities that are written directly inside this one, in the order of the text. These include the
// arguments of a call and the tasks of a `tasks { ... }`.
std::vector<const Activity*> child_activities(const Activity& activity);

}  // namespace bhv::sema
