// Checks tests, and the statements and expressions that exist only in them.
#pragma once

#include <optional>
#include <span>
#include <utility>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class CallChecker;
class ExpressionChecker;
class StatementChecker;

class TestChecker : CheckerBase {
 public:
  TestChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
              ExpressionChecker& expressions, CallChecker& calls, StatementChecker& statements)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        expressions_(expressions),
        calls_(calls),
        statements_(statements) {}

  void check_tests(const Module& module);
  std::optional<Stmt> test_statement(const ast::Stmt& syntax);
  ExprPtr spawn(const ast::Expr& syntax);
  ExprPtr agent_variable(const ast::Expr& syntax, ExprPtr agent);
  ExprPtr in_behavior(const ast::Expr& syntax, const Symbol& symbol, const ast::Word* state);
  ExprPtr doing(const ast::Expr& syntax);
  ExprPtr starts(const ast::Expr& syntax);
  ExprPtr finish(const ast::Expr& syntax);
  ExprPtr extern_value(const ast::Expr& syntax, const Declaration& extern_type);
  void check_added_node(const Expr& where, const Expr& key);

 private:
  const Action* action_of_agent(const ast::Expr& syntax, size_t count, ExprPtr& agent);
  stmt::Seed seed(const ast::Stmt& syntax);
  std::pair<ExprPtr, const Network*> location(const ast::Expr& where, const ast::Word& network);
  stmt::ExpectFault expect_fault(const ast::Stmt& syntax);
  std::optional<Stmt> stub(const ast::Stmt& syntax);
  ExprPtr stub_value(const ast::Expr& syntax, const Action& action, StubEnd end);
  stmt::StubFunction function_stub(const ast::Stmt& syntax, const Function& function);
  bool report_lasting_local(const ast::Word& name);

  // test_patches.cpp
  Test test_part(const ast::Test& test, std::span<const ast::Stmt> statements);
  void continue_test(const ast::Test& test, const ContinuedTest& continued);
  void report_nested_stubs(const ast::Stmt& statement);
  const Type* carried_type(const Type& old, uint32_t file) const;

  NameLookup& names_;
  TypeRules& type_rules_;
  PlacementRules& placement_;
  ExpressionChecker& expressions_;
  CallChecker& calls_;
  StatementChecker& statements_;
  std::optional<SourceRange> first_spawn_;  // of the current test
};

}  // namespace bhv::sema
