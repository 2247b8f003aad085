// Checks the bodies of functions, and chains their variants.
#pragma once

#include "compiler/front/sema/context.h"

namespace bhv::sema {

class StatementChecker;
class TypeChecker;
class VariantChecker;

class FunctionChecker : CheckerBase {
 public:
  FunctionChecker(Context& context, TypeChecker& written_types, VariantChecker& variants,
                  StatementChecker& statements)
      : CheckerBase(context), written_types_(written_types), variants_(variants), statements_(statements) {}

  // The default must have its signature.
  void declare_variants(Symbol& symbol);
  void check_bodies(const Symbol& symbol);
  // `function` is the definition itself, or an instance of it.
  void check_body(Function& function, const Symbol& symbol, const ast::Declaration& syntax);

 private:
  Function variant_of(const Function& base, const ast::Declaration& syntax);

  TypeChecker& written_types_;
  VariantChecker& variants_;
  StatementChecker& statements_;
};

}  // namespace bhv::sema
