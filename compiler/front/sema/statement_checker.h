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
class ListChecker;
class MatchChecker;
class TestChecker;
class TypeChecker;

class StatementChecker : CheckerBase {
 public:
  StatementChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
                   ExpressionChecker& expressions, CallChecker& calls, ActivityChecker& activities,
                   TestChecker& tests, TypeChecker& written_types, ListChecker& lists, MatchChecker& matches)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        expressions_(expressions),
        calls_(calls),
        activities_(activities),
        tests_(tests),
        written_types_(written_types),
        lists_(lists),
        matches_(matches) {}

  Block block(const ast::Block& syntax);
  void add_statement(Block& block, const ast::Stmt& syntax);
  stmt::Declare local(const ast::Stmt& syntax);

  // What a `for` runs over.
  struct Iteration {
    ExprPtr source;
    ExprPtr end;  // of a range
    const Type* element;
  };
  Iteration iteration(const ast::Expr& from, const ast::Expr* to);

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
  TypeChecker& written_types_;
  ListChecker& lists_;
  MatchChecker& matches_;
};

}  // namespace bhv::sema
