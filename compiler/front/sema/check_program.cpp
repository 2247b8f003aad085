// Connects the parts of the checker, and runs them in order.
//
// NameLookup, TypeRules and PlacementRules depend only on the Context. The checkers of code call each other,
// because the language is recursive: an activity contains statements, and an argument may be an activity.
#include "compiler/front/sema/check_program.h"

#include "compiler/front/model/numbering.h"
#include "compiler/front/sema/activity_checker.h"
#include "compiler/front/sema/agent_checker.h"
#include "compiler/front/sema/behavior_checker.h"
#include "compiler/front/sema/call_checker.h"
#include "compiler/front/sema/declaration_checker.h"
#include "compiler/front/sema/declarer.h"
#include "compiler/front/sema/expression_checker.h"
#include "compiler/front/sema/function_checker.h"
#include "compiler/front/sema/instantiator.h"
#include "compiler/front/sema/list_checker.h"
#include "compiler/front/sema/match_checker.h"
#include "compiler/front/sema/name_lookup.h"
#include "compiler/front/sema/placement_rules.h"
#include "compiler/front/sema/rename_checker.h"
#include "compiler/front/sema/rule_checker.h"
#include "compiler/front/sema/state_checker.h"
#include "compiler/front/sema/statement_checker.h"
#include "compiler/front/sema/task_checker.h"
#include "compiler/front/sema/test_checker.h"
#include "compiler/front/sema/type_checker.h"
#include "compiler/front/sema/type_rules.h"
#include "compiler/front/sema/variant_checker.h"

namespace bhv::sema {
namespace {

bool is_variant(const ast::Declaration& declaration) { return !selection_of(declaration).empty(); }

bool is_unparsed(const ast::Declaration& declaration) {
  return std::holds_alternative<ast::Unparsed>(declaration.node);
}

class Passes {
 public:
  Passes(Context& context, std::vector<Mention>* mentions) : context_(context), mentions_(mentions) {}

  // Each pass needs only the passes before it, so the order of the declarations never matters.
  void run() {
    std::vector<const ast::Declaration*> all;
    for (const Module& module : context_.modules) {
      for (const ast::Declaration& declaration : module.tree->declarations) all.push_back(&declaration);
    }
    declare(all);
    declarations_.check_constants_and_types();
    for (const ast::Declaration* it : all) variants_.check_precedence(*it);
    for (Symbol& symbol : context_.symbols.all()) check_signature(symbol);
    for (Symbol& symbol : context_.symbols.all()) check_body(symbol);
    for (const Module& module : context_.modules) tests_.check_tests(module);
    context_.call_graph.report(context_.diagnostics);
    if (!context_.diagnostics.has_errors()) instances_.check_all();
    number_elements(context_.program);
  }

 private:
  void declare(const std::vector<const ast::Declaration*>& all) {
    for (const ast::Declaration* it : all) {
      if (it->name.is_written() && !is_variant(*it) && !is_unparsed(*it)) declarer_.declare(*it);
    }
    for (const ast::Declaration* it : all) {
      if (it->name.is_written() && is_unparsed(*it)) declarer_.declare(*it);
    }
    for (const ast::Declaration* it : all) {
      if (is_variant(*it)) declarer_.declare_variant(*it);
    }
    for (Symbol& symbol : context_.symbols.all()) renames_.check(symbol);
    // Declaring a variant looks up its default, and a rename its old name. Neither counts as a use.
    for (Symbol& symbol : context_.symbols.all()) symbol.users.clear();
  }

  void check_signature(Symbol& symbol) {
    variants_.order(symbol);
    declarations_.check_signature(symbol);
    if (symbol.is(DeclarationKind::Function)) functions_.declare_variants(symbol);
    if (symbol.is(DeclarationKind::Behavior)) behaviors_.check_signature(symbol);
    if (symbol.is(DeclarationKind::Agent)) agents_.check_signature(symbol);
  }

  void check_body(Symbol& symbol) {
    // Each variant has a body of its own, which may or may not be damaged.
    if (symbol.is(DeclarationKind::Behavior)) return behaviors_.check_behavior(symbol);
    if (symbol.is(DeclarationKind::Function)) return functions_.check_bodies(symbol);
    if (symbol.declaration == nullptr) return;
    const auto& syntax = symbol.syntax->node;
    const Scope scope(context_.scopes);
    const Damage damage(context_, *symbol.syntax);
    const Scope body(context_.scopes);
    if (const auto* named = std::get_if<ast::Tasks>(&syntax)) {
      context_.scopes.enclosing().caller = symbol.declaration;
      tasks_.check_task_list(symbol.as<TaskList>(), named->list);
    } else if (const auto* personality = std::get_if<ast::Personality>(&syntax)) {
      tasks_.check_personality(symbol.as<Personality>(), *personality);
    } else if (const auto* script = std::get_if<ast::Script>(&syntax)) {
      tasks_.check_script(symbol.as<Script>(), *script);
    } else if (const auto* agent = std::get_if<ast::Agent>(&syntax)) {
      agents_.check_agent(symbol.as<AgentKind>(), *agent);
    } else if (const auto* trait = std::get_if<ast::Trait>(&syntax)) {
      agents_.check_trait(symbol.as<Trait>(), *trait);
    }
  }

  Context& context_;
  std::vector<Mention>* mentions_;
  // A constructor only stores its references, so it may be given a part that is constructed later.
  NameLookup names_{context_, mentions_};
  TypeRules type_rules_{context_};
  PlacementRules placement_{context_};
  ExpressionChecker expressions_{context_, names_, type_rules_, placement_, calls_, tests_, lists_, matches_};
  CallChecker calls_{context_,    names_, type_rules_, placement_, expressions_,
                     activities_, tests_, instances_,  variants_};
  StatementChecker statements_{context_,    names_, type_rules_,    placement_, expressions_, calls_,
                               activities_, tests_, written_types_, lists_,     matches_};
  ActivityChecker activities_{context_,    names_, type_rules_, placement_, expressions_, calls_,
                              statements_, tasks_, instances_,  matches_,   variants_,    written_types_};
  TaskChecker tasks_{context_, names_, type_rules_, expressions_, statements_, activities_};
  TestChecker tests_{context_, names_, type_rules_, placement_, expressions_, calls_, statements_};
  TypeChecker written_types_{context_, names_, type_rules_, expressions_};
  ListChecker lists_{context_, names_, type_rules_, placement_, expressions_, calls_};
  MatchChecker matches_{context_, names_, type_rules_, expressions_, calls_, statements_, activities_};
  Instantiator instances_{context_, functions_, behaviors_};
  BehaviorChecker behaviors_{context_, written_types_, variants_, states_};
  StateChecker states_{context_, names_, written_types_, statements_, activities_, rules_};
  RuleChecker rules_{context_, names_, expressions_, calls_, statements_, activities_};
  VariantChecker variants_{context_, names_};
  FunctionChecker functions_{context_, written_types_, variants_, statements_};
  AgentChecker agents_{context_, names_, written_types_, expressions_, statements_, activities_, rules_};
  Declarer declarer_{context_, names_};
  RenameChecker renames_{context_};
  DeclarationChecker declarations_{context_, names_, type_rules_, expressions_, written_types_};
};

}  // namespace

void check_program(Context& context, std::vector<Mention>* mentions) { Passes(context, mentions).run(); }

}  // namespace bhv::sema
