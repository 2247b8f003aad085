#include "compiler/front/sema/behavior_checker.h"

#include <utility>
#include <vector>

#include "compiler/front/sema/state_checker.h"
#include "compiler/front/sema/type_checker.h"
#include "compiler/front/sema/variant_checker.h"

namespace bhv::sema {

void BehaviorChecker::check_signature(Symbol& symbol) {
  auto& behavior = symbol.as<Behavior>();
  const auto& written = std::get<ast::Behavior>(symbol.syntax->node);
  behavior.parameters = written_types_.parameters(written.parameters, TypeUse::BehaviorParameter);
  behavior.outcome = written_types_.outcome(written.outcome);
}

void BehaviorChecker::check_behavior(Symbol& symbol) {
  auto& behavior = symbol.as<Behavior>();
  behavior.variants.resize(symbol.choices.size());
  std::vector<const ast::Declaration*> definitions{symbol.syntax};
  definitions.insert(definitions.end(), symbol.others.begin(), symbol.others.end());
  for (const ast::Declaration* syntax : definitions) {
    const auto& written = std::get<ast::Behavior>(syntax->node);
    std::vector<Parameter> own = behavior.parameters;
    if (syntax != symbol.syntax) {
      own = written_types_.parameters(written.parameters, TypeUse::BehaviorParameter);
      variants_.check_parameters(syntax->name, written.parameters, own, behavior, behavior.parameters);
      const Outcome outcome = written_types_.outcome(written.outcome);
      if (written.outcome.result)
        variants_.check_type(*written.outcome.result, outcome.result, behavior, behavior.outcome.result);
      if (written.outcome.reason)
        variants_.check_type(*written.outcome.reason, outcome.reason, behavior, behavior.outcome.reason);
    }
    Variant variant{.behavior = &behavior, .range = syntax->name.range};
    for (const Parameter& parameter : own) variant.parameters.push_back(parameter.local);
    check_variant(variant, symbol, *syntax);
    if (const uint32_t choice = symbol.choice_of(*syntax); choice < symbol.choices.size()) {
      variant.when = symbol.choices[choice].when;
      behavior.variants[choice] = std::move(variant);
    }
  }
}

void BehaviorChecker::check_instance(Behavior& instance, const Symbol& symbol) {
  for (const Variant& original : instance.instance_of->variants) {
    Variant variant{.behavior = &instance, .range = original.range, .when = original.when};
    for (size_t index = 0; index < original.parameters.size(); ++index) {
      Local& parameter = program().locals.emplace_back(*original.parameters[index]);
      parameter.type = instance.parameters[index].local->type;
      variant.parameters.push_back(&parameter);
    }
    check_variant(variant, symbol, *symbol.choices[instance.variants.size()].syntax);
    instance.variants.push_back(std::move(variant));
  }
}

void BehaviorChecker::check_variant(Variant& variant, const Symbol& symbol, const ast::Declaration& syntax) {
  const Scope scope(scopes());
  enclosing().caller = symbol.declaration;
  enclosing().defined = &symbol;
  enclosing().choice = symbol.choice_of(syntax);
  for (const Local* parameter : variant.parameters) scopes().bind(parameter);
  const Damage damage = damage_of(syntax);
  states_.check_body(variant, syntax);
}

}  // namespace bhv::sema
