#include "compiler/front/sema/function_checker.h"

#include <algorithm>

#include "compiler/front/sema/statement_checker.h"
#include "compiler/front/sema/type_checker.h"
#include "compiler/front/sema/variant_checker.h"

namespace bhv::sema {
namespace {

// A value at the block's end lacks only its `return`, and has an error of its own.
bool always_returns(const ast::Block& block) {
  if (!block.statements.empty()) {
    const ast::Stmt& last = block.statements.back();
    if (last.kind == ast::Stmt::Kind::Evaluate && !has_effect(*last.first)) return true;
  }
  return std::ranges::any_of(block.statements, [](const ast::Stmt& it) {
    return it.kind == ast::Stmt::Kind::Return ||
           (!it.arms.empty() && std::ranges::all_of(it.arms, always_returns)) ||
           (it.else_body && always_returns(*it.body) && always_returns(*it.else_body));
  });
}

}  // namespace

Function FunctionChecker::variant_of(const Function& base, const ast::Declaration& syntax) {
  const auto& written = std::get<ast::Function>(syntax.node);
  Function variant;
  static_cast<Declaration&>(variant) = base;
  variant.range = syntax.name.range;
  variant.parameters = written_types_.parameters(written.parameters);
  variants_.check_parameters(syntax.name, written.parameters, variant.parameters, base, base.parameters);
  variant.result = written.result ? written_types_.resolve(*written.result) : base.result;
  if (written.result)
    variants_.check_type(*written.result, variant.result, base,
                         base.result->kind != TypeKind::Void ? base.result : nullptr);
  return variant;
}

void FunctionChecker::declare_variants(Symbol& symbol) {
  auto& base = symbol.as<Function>();
  Function* stronger = nullptr;
  for (Choice& choice : symbol.choices) {
    choice.function = &base;
    if (choice.syntax != symbol.syntax) {
      choice.function = &program().functions.emplace_back(variant_of(base, *choice.syntax));
      choice.function->index = uint32_t(program().functions.size() - 1);
      choice.function->when = choice.when;
      call_graph().add_agent_use(base, choice.function->range);
    }
    if (stronger != nullptr) stronger->next = choice.function;
    stronger = choice.function;
  }
}

void FunctionChecker::check_bodies(const Symbol& symbol) {
  auto& base = symbol.as<Function>();
  if (base.is_extern) return;
  check_body(base, symbol, *symbol.syntax);
  for (const ast::Declaration* syntax : symbol.others) {
    if (const uint32_t choice = symbol.choice_of(*syntax); choice < symbol.choices.size()) {
      check_body(*symbol.choices[choice].function, symbol, *syntax);
    } else {
      Function refused = variant_of(base, *syntax);
      check_body(refused, symbol, *syntax);
    }
  }
}

void FunctionChecker::check_body(Function& function, const Symbol& symbol, const ast::Declaration& syntax) {
  const Scope outer(scopes());
  const Damage damage = damage_of(syntax);
  const Scope inner(scopes());
  enclosing().caller = symbol.declaration;
  enclosing().function = &function;
  enclosing().defined = &symbol;
  enclosing().choice = symbol.choice_of(syntax);
  for (const Parameter& parameter : function.parameters) scopes().bind(parameter.local);
  const auto& written = std::get<ast::Function>(syntax.node);
  function.body = statements_.block(*written.body);
  if (function.result->kind == TypeKind::Void || always_returns(*written.body)) return;
  const SourceRange body = written.body->range;
  error(Code::MissingReturn, function.range, "{} can end without returning {}", quote(function.name),
        written.result ? quoted(written.result->range) : quoted(function.result))
      .note({body.file, body.end - 1, body.end}, "add a `return` before this end");
}

}  // namespace bhv::sema
