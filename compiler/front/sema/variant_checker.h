// Orders the variants of functions and behaviors, and checks that each agent gets exactly one.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/name_lookup.h"

namespace bhv::sema {

class VariantChecker : CheckerBase {
 public:
  VariantChecker(Context& context, NameLookup& names) : CheckerBase(context), names_(names) {}

  void check_precedence(const ast::Declaration& syntax);
  // Fills Symbol::choices.
  void order(Symbol& symbol);
  void check_parameters(const ast::Word& name, std::span<const ast::Parameter> written,
                        std::span<const Parameter> own, const Declaration& owner,
                        std::span<const Parameter> expected);
  // Reports a type after `->` or `fails` that is not the default's. `expected` is null if the default has
  // none.
  void check_type(const ast::Type& written, const Type* own, const Declaration& owner, const Type* expected);
  // Whether this is a call of the built-in `base`.
  bool is_base(const ast::Word& callee) const;
  // The choice from which such a call goes on, unless it cannot stand here in a declaration of this kind.
  std::optional<uint32_t> base_choice(const ast::Word& callee, DeclarationKind kind);

 private:
  void remove_duplicates(Symbol& symbol);
  bool is_order_known(const Symbol& symbol) const;
  void report_ambiguous(const Symbol& symbol);
  void check_without(const Symbol& symbol, uint32_t choice, const ast::Word& base);

  NameLookup& names_;
  std::vector<const Descriptor*> precedence_;
  std::optional<SourceRange> precedence_range_;
  bool is_precedence_known_ = true;
  std::set<std::pair<const Symbol*, uint32_t>> with_base_;  // the choices that call it
};

}  // namespace bhv::sema
