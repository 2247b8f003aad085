// Checks blocks and statements, except the statements that exist only in tests.
#pragma once

#include <optional>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class ActivityChecker;
class CallChecker;
class ExpressionChecker;
class TestChecker;

class StatementChecker : CheckerBase {
 public:
  StatementChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
                   ExpressionChecker& expressions, CallChecker& calls, ActivityChecker& activities,
                   TestChecker& tests)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        expressions_(expressions),
        calls_(calls),
        activities_(activities),
        tests_(tests) {}

  Block block(const ast::Block& syntax);
  void add_statement(Block& block, const ast::Stmt& syntax);
  stmt::Declare local(const ast::Stmt& syntax);

 private:
  stmt::Assign assignment(const ast::Stmt& syntax);
  std::optional<Stmt> statement(const ast::Stmt& syntax);
  stmt::Evaluate evaluation(const ast::Expr& syntax);
  Stmt for_loop(const ast::Stmt& syntax);
  stmt::Return return_statement(const ast::Stmt& syntax);
  std::optional<Stmt> send(const ast::Stmt& syntax);
  std::optional<Stmt> use(const ast::Stmt& syntax);

  NameLookup& names_;
  TypeRules& type_rules_;
  PlacementRules& placement_;
  ExpressionChecker& expressions_;
  CallChecker& calls_;
  ActivityChecker& activities_;
  TestChecker& tests_;
};

}  // namespace bhv::sema
