// What all parts of the checker share. check_program.cpp says which parts there are.
//
// Code that fails to check is reported once, and then gets the type Error or becomes an Invalid node. Those
// are accepted everywhere, so no second error follows from them.
#pragma once

#include <fmt/core.h>

#include <deque>
#include <memory>
#include <string>
#include <utility>

#include "compiler/front/sema/call_graph.h"
#include "compiler/front/sema/damage.h"
#include "compiler/front/sema/scopes.h"
#include "compiler/front/sema/symbols.h"
#include "compiler/front/sema/type_table.h"
#include "compiler/front/source/spelling.h"

namespace bhv::sema {

struct Context {
  const std::deque<Module>& modules;
  const SourceSet& sources;
  Program& program;
  Diagnostics& diagnostics;

  TypeTable types{program.types};
  SymbolTable symbols{modules, sources};
  CallGraph call_graph{};
  Scopes scopes{};
};

// Gives each part of the checker short names for the Context. It has no state and no rules of its own.
class CheckerBase {
 protected:
  explicit CheckerBase(Context& context) : context_(context) {}

  const std::deque<Module>& modules() const { return context_.modules; }
  const SourceSet& sources() const { return context_.sources; }
  Program& program() const { return context_.program; }
  Diagnostics& diagnostics() const { return context_.diagnostics; }
  TypeTable& types() const { return context_.types; }
  SymbolTable& symbols() const { return context_.symbols; }
  CallGraph& call_graph() const { return context_.call_graph; }
  Scopes& scopes() const { return context_.scopes; }
  Enclosing& enclosing() const { return context_.scopes.enclosing(); }
  Damage damage_of(const ast::Declaration& syntax) const { return {context_, syntax}; }
  // Whether an item that a syntax error removed from this declaration may have declared the name.
  bool is_lost(const ast::Word& name) const {
    return enclosing().may_lack_locals ||
           (enclosing().damage != nullptr && enclosing().damage->may_have_declared(name.text));
  }

  template <typename... Values>
  Diagnostic& error(Code code, SourceRange range, fmt::format_string<Values...> format, Values&&... values) {
    Damage* damage = enclosing().damage;
    Diagnostics& sink = damage != nullptr && damage->may_cause(code) ? damage->discarded() : diagnostics();
    Diagnostic& diagnostic = sink.error(code, range, fmt::format(format, std::forward<Values>(values)...));
    if (enclosing().instance_call)
      diagnostic.note(*enclosing().instance_call, "this call passes a `[T; N]` as a `[T]`");
    return diagnostic;
  }
  std::string quoted(SourceRange range) const { return quote(sources().text(range)); }
  static std::string quoted(const Type* type) { return quote(type_name(*type)); }

  const Type* type(TypeKind kind) const { return types().get(kind); }
  template <typename Node>
  static ExprPtr make(SourceRange range, const Type* result, Node node) {
    return std::make_unique<Expr>(Expr{range, result, std::move(node)});
  }
  ExprPtr invalid(SourceRange range) const { return make(range, type(TypeKind::Error), expr::Invalid{}); }

 private:
  Context& context_;
};

inline const ast::Expr& without_parentheses(const ast::Expr& syntax) {
  const ast::Expr* inner = &syntax;
  while (inner->kind == ast::Expr::Kind::Parentheses) inner = &inner->operands[0];
  return *inner;
}

// Whether the expression can stand as a statement.
inline bool has_effect(const ast::Expr& syntax) {
  const ast::Expr::Kind kind = without_parentheses(syntax).kind;
  return kind == ast::Expr::Kind::Call || kind == ast::Expr::Kind::Spawn;
}

}  // namespace bhv::sema
