#include "compiler/front/sema/behavior_checker.h"

#include <algorithm>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/sema/limits.h"
#include "compiler/front/sema/state_checker.h"
#include "compiler/front/sema/type_checker.h"
#include "compiler/front/sema/variants.h"

namespace bhv::sema {

void BehaviorChecker::check_precedence(const ast::Declaration& syntax) {
  if (const auto* unparsed = std::get_if<ast::Unparsed>(&syntax.node))
    is_precedence_known_ &= !unparsed->keyword.empty() && unparsed->keyword != "precedence";
  const auto* precedence = std::get_if<ast::Precedence>(&syntax.node);
  if (precedence == nullptr) return;
  if (precedence_range_) {
    error(Code::Duplicate, syntax.range, "a program has only one `precedence`")
        .note(*precedence_range_, "the first is here");
    is_precedence_known_ = false;
    return;
  }
  precedence_range_ = syntax.range;
  Seen seen;
  for (const ast::Word& descriptor : precedence->descriptors) {
    const Symbol* symbol = names_.resolve(descriptor, DeclarationKind::Descriptor);
    is_precedence_known_ &= symbol != nullptr;
    if (symbol != nullptr && names_.is_first(seen, descriptor, "`precedence`"))
      precedence_.push_back(&symbol->as<Descriptor>());
  }
}

void BehaviorChecker::check_behavior(Symbol& symbol) {
  auto& behavior = symbol.as<Behavior>();
  std::vector<const ast::Declaration*> declarations{symbol.syntax};
  declarations.insert(declarations.end(), symbol.others.begin(), symbol.others.end());
  bool are_all_known = !symbol.is_incomplete && is_precedence_known_ && !symbols().is_incomplete();
  if (declarations.size() > kMaxVariants) {
    error(Code::TooLarge, declarations[kMaxVariants]->name.range,
          "a behavior can have at most {} variants, its default included", kMaxVariants);
    are_all_known = false;
  }
  for (const ast::Declaration* syntax : declarations) {
    const auto& written = std::get<ast::Behavior>(syntax->node);
    const bool is_default = syntax == symbol.syntax;
    const std::vector<Parameter> own =
        is_default ? behavior.parameters
                   : written_types_.parameters(written.parameters, TypeUse::BehaviorParameter);
    if (!is_default) check_variant_signature(*syntax, own, behavior);
    const auto when = names_.selection(written.selection);
    Variant variant{.behavior = &behavior,
                    .range = syntax->name.range,
                    .when = when.value_or(std::vector<DescriptorValue>())};
    for (const Parameter& parameter : own) variant.parameters.push_back(parameter.local);
    check_variant(variant, *syntax);
    are_all_known &= when.has_value();
    if (when) behavior.variants.push_back(std::move(variant));
  }
  if (behavior.variants.size() < 2) return;
  remove_duplicate_variants(behavior.variants, diagnostics());
  if (are_all_known) report_ambiguous_variants(behavior.variants, precedence_, diagnostics());
  sort_variants(behavior.variants, precedence_);
}

void BehaviorChecker::check_instance(Behavior& instance, const Symbol& symbol) {
  for (const Variant& original : instance.instance_of->variants) {
    Variant& variant = instance.variants.emplace_back(
        Variant{.behavior = &instance, .range = original.range, .when = original.when});
    for (size_t index = 0; index < original.parameters.size(); ++index) {
      Local& parameter = program().locals.emplace_back(*original.parameters[index]);
      parameter.type = instance.parameters[index].local->type;
      variant.parameters.push_back(&parameter);
    }
    check_variant(variant, symbol.syntax_at(original.range));
  }
}

void BehaviorChecker::check_variant_signature(const ast::Declaration& syntax, std::span<const Parameter> own,
                                              const Behavior& behavior) {
  const std::vector<ast::Parameter>& written = std::get<ast::Behavior>(syntax.node).parameters;
  if (own.size() != behavior.parameters.size()) {
    error(Code::VariantSignature, syntax.name.range,
          "a variant has as many parameters as its default: {}, not {}", behavior.parameters.size(),
          own.size())
        .note(behavior.range, "the default is here");
    return;
  }
  for (size_t i = 0; i < own.size(); ++i) {
    const Parameter& base = behavior.parameters[i];
    const Type* wanted = base.local->type;
    if (is_error(wanted) || is_error(own[i].local->type)) continue;
    if (own[i].local->type != wanted) {
      error(Code::VariantSignature, written[i].type.range,
            "a variant has the parameter types of its default: {}, not {}", quoted(wanted),
            quoted(own[i].local->type))
          .note(base.local->range, "the default's parameter is here");
    } else if (own[i].default_value &&
               !(base.default_value && are_identical(*own[i].default_value, *base.default_value, *wanted))) {
      error(Code::VariantSignature, written[i].value->range,
            "a variant takes the default arguments of its default, and cannot have others")
          .note(base.local->range, "the default's parameter is here");
    }
  }
}

void BehaviorChecker::check_variant(Variant& variant, const ast::Declaration& syntax) {
  const Scope outer(scopes());
  enclosing().caller = variant.behavior;
  for (const Local* parameter : variant.parameters) scopes().bind(parameter);
  const Damage damage = damage_of(syntax);
  states_.check_body(variant, syntax);
}

}  // namespace bhv::sema
