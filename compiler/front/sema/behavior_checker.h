// Checks the variants of behaviors, and `precedence`.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"

namespace bhv::sema {

class StateChecker;
class TypeChecker;

class BehaviorChecker : CheckerBase {
 public:
  BehaviorChecker(Context& context, NameLookup& names, TypeChecker& written_types, StateChecker& states)
      : CheckerBase(context), names_(names), written_types_(written_types), states_(states) {}

  void check_precedence(const ast::Declaration& syntax);
  void check_behavior(Symbol& symbol);
  void check_instance(Behavior& instance, const Symbol& symbol);

 private:
  void check_variant_signature(const ast::Declaration& syntax, std::span<const Parameter> own,
                               const Behavior& behavior);
  void check_variant(Variant& variant, const ast::Declaration& syntax);

  NameLookup& names_;
  TypeChecker& written_types_;
  StateChecker& states_;
  std::vector<const Descriptor*> precedence_;
  std::optional<SourceRange> precedence_range_;
  bool is_precedence_known_ = true;
};

}  // namespace bhv::sema
