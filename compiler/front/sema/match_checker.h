// Checks `match` in each of its forms: the patterns, and that they cover the enum.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class ActivityChecker;
class CallChecker;
class ExpressionChecker;
class StatementChecker;

class MatchChecker : CheckerBase {
 public:
  MatchChecker(Context& context, NameLookup& names, TypeRules& type_rules, ExpressionChecker& expressions,
               CallChecker& calls, StatementChecker& statements, ActivityChecker& activities)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        expressions_(expressions),
        calls_(calls),
        statements_(statements),
        activities_(activities) {}

  ExprPtr expression(const ast::Expr& syntax, const Type* expected);
  stmt::Match statement(const ast::Stmt& syntax);
  activity::Match activity(const ast::Expr& syntax);

 private:
  // Which arm has each member of the enum so far.
  using Coverage = std::vector<std::optional<SourceRange>>;

  // `check_body` gets the number of an arm, while that arm's names are in scope.
  template <class Body, class CheckBody>
  std::vector<Arm<Body>> arms(const ast::Word& keyword, const Expr& subject,
                              std::span<const ast::Pattern> patterns, CheckBody check_body);
  bool add_case(const ast::QualifiedName& name, const Symbol& owner, Pattern& pattern, Coverage& coverage);
  void bind_fields(const ast::Pattern& syntax, const Symbol* owner, Pattern& pattern);
  void report_missing(const ast::Word& keyword, const Enum& declared, const Coverage& coverage);

  NameLookup& names_;
  TypeRules& type_rules_;
  ExpressionChecker& expressions_;
  CallChecker& calls_;
  StatementChecker& statements_;
  ActivityChecker& activities_;
};

}  // namespace bhv::sema
