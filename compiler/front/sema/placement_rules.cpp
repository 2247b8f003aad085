#include "compiler/front/sema/placement_rules.h"

namespace bhv::sema {

bool PlacementRules::allow_run_time(SourceRange range) {
  if (!enclosing().needs_constant) return true;
  error(Code::NotConstant, range, "{} is not a constant", quoted(range))
      .note("constants, initial values, defaults and settings must be known before the program runs");
  return false;
}

bool PlacementRules::allow_agent_use(SourceRange range) {
  if (!allow_run_time(range)) return false;
  if (enclosing().function != nullptr) call_graph().add_agent_use(enclosing().defined->as<Function>(), range);
  if (enclosing().runner != Runner::Test) return true;
  error(Code::NeedsAgent, range, "{} needs an agent, and a test's body is not one", quoted(range))
      .with_help("put it inside `with g { ... }`; a variable can also be written `g.name`");
  return false;
}

bool PlacementRules::allow_state_use(SourceRange range) {
  if (!allow_run_time(range)) return false;
  if (enclosing().uses_time != nullptr) return *enclosing().uses_time = true;
  error(Code::Misplaced, range, "{} stands only in a state, or in a rule of a behavior", quoted(range))
      .with_help("a function can take it as an argument");
  return false;
}

bool PlacementRules::is_writable(const Expr& target) {
  if (is_error(target.type)) return false;
  if (const auto* field = std::get_if<expr::RecordField>(&target.node)) return is_writable(*field->record);
  if (const auto* element = std::get_if<expr::ListElement>(&target.node))
    return has_writable_elements(*element->list);
  if (const auto* named = std::get_if<expr::LocalRef>(&target.node)) {
    if (named->local->is_mutable) return true;
    error(Code::ReadOnly, target.range, "{} is read-only", quote(named->local->name))
        .note(named->local->range, "it is declared here")
        .with_help("only a local that is declared with `var` can change");
    return false;
  }
  if (const auto* named = std::get_if<expr::VariableRef>(&target.node)) {
    if (named->variable->storage != Storage::Input || enclosing().runner == Runner::AgentInTest) return true;
    error(Code::ReadOnly, target.range, "{} is an input, which only the game writes",
          quote(named->variable->name))
        .with_help("if the agent is to change it, declare it with `var`");
    return false;
  }
  if (std::holds_alternative<expr::Field>(target.node) ||
      std::holds_alternative<expr::MapEntry>(target.node) ||
      std::holds_alternative<expr::AgentVariable>(target.node)) {
    return true;
  }
  Diagnostic& diagnostic = error(Code::ReadOnly, target.range, "{} cannot be assigned", quoted(target.range));
  if (std::holds_alternative<expr::Value>(target.node)) diagnostic.note("it is a constant");
  if (std::holds_alternative<expr::AgentInput>(target.node)) diagnostic.note("only the game writes an input");
  return false;
}

bool PlacementRules::has_writable_elements(const Expr& list) {
  if (list.type->kind == TypeKind::BoundedList) return is_writable(list);
  error(Code::ReadOnly, list.range, "{} is a {}, whose elements cannot change", quoted(list.range),
        quoted(list.type))
      .with_help(fmt::format("a list that can change has a capacity, such as `[{}; 8]`",
                             type_name(*types().settled(list.type)->element)));
  return false;
}

// An argument counts as called by whoever passes it, so a behavior may be passed a call of itself.
void PlacementRules::note_call(const Declaration& callee, SourceRange range) {
  if (enclosing().caller != nullptr) call_graph().add_call(*enclosing().caller, callee, range);
}

bool PlacementRules::allow_in_tests(SourceRange range, std::string_view what, bool only_in_body) {
  if (!allow_run_time(range)) return false;
  if (enclosing().runner == Runner::Agent) {
    error(Code::TestOnly, range, "{} exists only in tests", what);
    return false;
  }
  if (only_in_body && enclosing().runner == Runner::AgentInTest) {
    error(Code::Misplaced, range, "{} cannot stand inside a stub or a `with` block", what);
    return false;
  }
  return true;
}

}  // namespace bhv::sema
