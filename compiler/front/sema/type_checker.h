// Checks the types that are written in declarations, and lists of parameters and fields.
#pragma once

#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class ExpressionChecker;

// Which of the types that are not values may stand in a place.
enum class TypeUse { Value, BoardField, BehaviorParameter };

class TypeChecker : CheckerBase {
 public:
  TypeChecker(Context& context, NameLookup& names, TypeRules& type_rules, ExpressionChecker& expressions)
      : CheckerBase(context), names_(names), type_rules_(type_rules), expressions_(expressions) {}

  const Type* resolve(const ast::Type& written, TypeUse use = TypeUse::Value);
  std::vector<Parameter> parameters(const std::vector<ast::Parameter>& written, TypeUse use = TypeUse::Value);
  Outcome outcome(const ast::Outcome& written);
  // For values that pass between the program and the game.
  void limit_total_size(const std::vector<Parameter>& parameters);
  // Gives a struct or an enum its fields.
  void check_fields(Symbol& symbol);

 private:
  const Type* list(const ast::Type& written, TypeUse use);
  std::vector<Parameter> fields(const std::vector<ast::Parameter>& written, TypeUse use);

  NameLookup& names_;
  TypeRules& type_rules_;
  ExpressionChecker& expressions_;
};

}  // namespace bhv::sema
