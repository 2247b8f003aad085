// Checks constants, types, signatures, boards and networks.
#pragma once

#include <utility>
#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/type_rules.h"

namespace bhv::sema {

class ExpressionChecker;
class TypeChecker;

class DeclarationChecker : CheckerBase {
 public:
  DeclarationChecker(Context& context, NameLookup& names, TypeRules& type_rules,
                     ExpressionChecker& expressions, TypeChecker& written_types)
      : CheckerBase(context),
        names_(names),
        type_rules_(type_rules),
        expressions_(expressions),

        written_types_(written_types) {}

  void check_constants_and_types();
  void check_signature(Symbol& symbol);

 private:
  void report_cycle(const std::vector<Symbol*>& cycle);
  void check_repeats(Symbol& symbol);
  std::pair<const Type*, Constant> initial_value(const ast::Word& name, const ast::Data& syntax);
  void signature(Variable& variable, const ast::Declaration& syntax);
  void signature(Function& function, const ast::Declaration& syntax);
  void signature(Action& action, const ast::Declaration& syntax);
  void signature(Message& message, const ast::Declaration& syntax);
  template <typename Kind>
  bool repeats_identically(const Symbol& symbol, const ast::Declaration& syntax);
  void check_board(Symbol& symbol);
  void check_network(Symbol& symbol);
  void check_extern_network(const Network& network, const ast::Network& syntax);

  NameLookup& names_;
  TypeRules& type_rules_;
  ExpressionChecker& expressions_;
  TypeChecker& written_types_;
  size_t extern_networks_ = 0;
};

}  // namespace bhv::sema
