// Checks calls of functions and built-ins, and those that make a struct or a member of an enum. Every list of
// arguments is checked in arguments.cpp.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/front/sema/builtins.h"
#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class ActivityChecker;
class ExpressionChecker;
class Instantiator;
class TestChecker;
class VariantChecker;

// The argument that a call gives for one parameter.
struct WrittenArgument {
  const ast::Expr* syntax = nullptr;  // null if the default applies
  uint32_t rank = 0;                  // see Expr::rank
};
// One for each parameter.
using WrittenArguments = std::vector<WrittenArgument>;

class CallChecker : CheckerBase {
 public:
  CallChecker(Context& context, NameLookup& names, TypeRules& type_rules, PlacementRules& placement,
              ExpressionChecker& expressions, ActivityChecker& activities, TestChecker& tests,
              Instantiator& instances, VariantChecker& variants)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        placement_(placement),
        expressions_(expressions),
        activities_(activities),
        tests_(tests),
        instances_(instances),
        variants_(variants) {}

  ExprPtr call(const ast::Expr& syntax, const Type* expected);
  ExprPtr case_call(const ast::Expr& syntax);

  // For a callee whose parameters have no names.
  bool check_count(const ast::Word& callee, std::span<const ast::Expr> given, size_t count);
  // These two give nothing after an error.
  std::optional<WrittenArguments> match_arguments(const ast::Word& callee, std::span<const ast::Expr> given,
                                                  std::span<const Parameter> expected, SourceRange declared);
  std::optional<WrittenArguments> builtin_arguments(const ast::Expr& call);
  // With `may_instantiate`, a `[T; N]` for a `[T]` keeps its type.
  ExprPtr argument(const WrittenArgument& written, const Type* wanted, bool may_instantiate = false);
  // Empty after an error in their number or names.
  Arguments arguments(const ast::Word& callee, std::span<const ast::Expr> given,
                      std::span<const Parameter> expected, SourceRange declared,
                      bool may_instantiate = false);
  void check_alone(std::span<const ast::Expr> given);
  const ast::Word* name_argument(const ast::Expr& syntax, std::string_view what);
  std::vector<const Local*> bindings(const ast::Word& owner, std::span<const ast::Word> names,
                                     const std::vector<Parameter>* fields);

 private:
  // A parameter, as far as matching needs it.
  struct Formal {
    std::string_view name;
    std::optional<SourceRange> range;  // empty for a built-in
    bool has_default = false;
  };

  std::optional<WrittenArguments> match(const ast::Word& callee, std::span<const ast::Expr> given,
                                        std::span<const Formal> formals, std::optional<SourceRange> declared);
  bool match_label(const ast::Word& callee, WrittenArgument argument, std::span<const Formal> formals,
                   WrittenArguments& result);
  Diagnostic& report_count(const ast::Word& callee, std::span<const ast::Expr> given, size_t least,
                           size_t most);
  ExprPtr construction(const ast::Expr& syntax, const ast::Word& name, const Symbol& owner,
                       uint32_t case_index);
  ExprPtr function_call(const ast::Expr& syntax, const Symbol& symbol);
  ExprPtr base_call(const ast::Expr& syntax);
  ExprPtr call_of_choice(const ast::Expr& syntax, const Symbol& symbol, uint32_t choice);
  ExprPtr builtin_call(const ast::Expr& syntax, const BuiltinInfo& info);
  ExprPtr numeric_call(const ast::Expr& syntax, const WrittenArguments& written, Builtin builtin);
  ExprPtr overloaded_argument(const ast::Expr& syntax, Builtin builtin);
  ExprPtr pending(const ast::Expr& syntax);
  ExprPtr remaining(const ast::Expr& syntax);
  const Symbol* named_by_argument(const ast::Expr& syntax, DeclarationKind kind);

  NameLookup& names_;
  TypeRules& type_rules_;
  PlacementRules& placement_;
  ExpressionChecker& expressions_;
  ActivityChecker& activities_;
  TestChecker& tests_;
  Instantiator& instances_;
  VariantChecker& variants_;
};

}  // namespace bhv::sema
