// What each declaration's code starts, sends, reads and changes.
#pragma once

#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/front/model/program.h"

namespace bhv::lint {

// What running some code may change, with the functions that it calls.
struct Effects {
  std::set<const sema::Local*> locals;
  std::set<const void*> data;     // Variables and BoardFields
  bool changes_world = false;     // mail, groups, targets, descriptors or scripts
  bool changes_anything = false;  // but locals: it gives the game a command
  bool is_unrepeatable = false;   // it draws a number, or asks the game

  bool changes_nothing() const {
    return locals.empty() && data.empty() && !changes_world && !changes_anything;
  }
  void add(const Effects& other);
};

Effects effects_of(sema::Builtin builtin);

// Of one declaration, without those that it calls.
struct Uses {
  struct Start {
    const sema::Declaration* callee;
    bool can_be_cancelled;  // by a rule, a time limit or a rival around it
    bool is_in_atomic;
    const sema::Rule* interrupt;  // one that can suspend it, with no `atomic` between them; or null
  };
  std::vector<Start> starts;
  std::vector<const sema::Declaration*> calls;     // of functions
  std::vector<const sema::Declaration*> switches;  // to personalities and scripts
  bool manages_tasks = false;
  std::vector<const sema::Stmt*> sends;
  std::vector<const sema::Message*> noticed;  // by a handler, a rule or `pending`
  std::vector<const sema::Message*> taken;    // by a rule or `discard`
  std::vector<const sema::Expr*> fields;      // each mention of one
  std::vector<const sema::BoardField*> written_fields;
  std::vector<sema::DescriptorValue> becomes;
};

class Survey {
 public:
  using Declarations = std::unordered_set<const sema::Declaration*>;

  explicit Survey(const sema::Program& program);

  // All that have code, each after those that it calls or starts.
  const std::vector<const sema::Declaration*>& order() const { return order_; }
  const Uses& uses_of(const sema::Declaration& declaration) const { return uses_.at(&declaration); }
  // The roots, and all that they call, start or switch to, directly or not.
  Declarations reached_from(std::vector<const sema::Declaration*> roots) const;

  const Effects& effects_of(const sema::Function& function) const { return effects_[function.index]; }
  Effects effects_of(const sema::Block& block) const;
  Effects effects_of(const sema::Expr& expression) const;
  Effects effects_of(const sema::Arguments& arguments) const;

 private:
  std::vector<const sema::Declaration*> order_;
  std::unordered_map<const sema::Declaration*, Uses> uses_;
  std::vector<Effects> effects_;
};

// The LocalRef, VariableRef or Field that the statement itself writes, or null.
const sema::Expr* place_written_by(const sema::Stmt& statement);
// Whether it changes the state or ends the behavior.
bool is_transition(const sema::Rule& rule);
// Whether it waits for a message that is not `queued`.
bool takes_plain_message(const sema::Rule& rule);

}  // namespace bhv::lint
