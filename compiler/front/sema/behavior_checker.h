// Checks a behavior: its signature, and each of its variants.
#pragma once

#include "compiler/front/sema/context.h"

namespace bhv::sema {

class StateChecker;
class TypeChecker;
class VariantChecker;

class BehaviorChecker : CheckerBase {
 public:
  BehaviorChecker(Context& context, TypeChecker& written_types, VariantChecker& variants,
                  StateChecker& states)
      : CheckerBase(context), written_types_(written_types), variants_(variants), states_(states) {}

  void check_signature(Symbol& symbol);
  void check_behavior(Symbol& symbol);
  void check_instance(Behavior& instance, const Symbol& symbol);

 private:
  void check_variant(Variant& variant, const Symbol& symbol, const ast::Declaration& syntax);

  TypeChecker& written_types_;
  VariantChecker& variants_;
  StateChecker& states_;
};

}  // namespace bhv::sema
