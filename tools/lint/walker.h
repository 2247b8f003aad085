// Visits the code of a declaration. Each member goes on into the parts, and an override may call it to do so.
#pragma once

#include "compiler/front/model/program.h"

namespace bhv::lint {

// Tests are not visited.
class Walker {
 public:
  virtual ~Walker() = default;

  void declaration(const sema::Declaration& declaration);
  void block(const sema::Block& block);
  // Takes null too.
  void optional(const sema::ExprPtr& expression);

  virtual void expression(const sema::Expr& expression);
  virtual void statement(const sema::Stmt& statement);
  virtual void activity(const sema::Activity& activity);
  virtual void variant(const sema::Variant& variant);
  virtual void state(const sema::State& state);
  virtual void rule(const sema::Rule& rule);
  virtual void handler(const sema::AgentKind::Handler& handler);
  virtual void task(const sema::Task& task);
  // A behavior or task list that the code starts. Even a list that is written in place is not entered.
  virtual void starts(const sema::Declaration& /*callee*/) {}

 private:
  void call(const sema::activity::Call& call);
  void agent(const sema::AgentKind& kind);
};

// Null for what is not an assignment or a `remove`. Otherwise the LocalRef, VariableRef or Field.
const sema::Expr* written_by(const sema::Stmt& statement);

}  // namespace bhv::lint
