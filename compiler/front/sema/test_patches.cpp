// A test with `patch` statements is checked in parts, each with the program that it runs under.
#include <algorithm>

#include "compiler/front/sema/statement_checker.h"
#include "compiler/front/sema/test_checker.h"

namespace bhv::sema {

using Kind = ast::Stmt::Kind;

// Checks the statements up to the first `patch`, in the current scope.
Test TestChecker::test_part(const ast::Test& test, std::span<const ast::Stmt> statements) {
  Test part{.name = test.title.text, .range = test.title.range};
  const auto patch = std::ranges::find(statements, Kind::Patch, &ast::Stmt::kind);
  for (const ast::Stmt& each : std::span(statements.begin(), patch)) {
    statements_.add_statement(part.body, each);
    if (patch != statements.end()) report_nested_stubs(each);
  }
  if (patch == statements.end()) return part;
  part.patch = patch->first->word.text;
  part.patch_range = patch->first->range;
  if (part.patch.empty() && patch->first->kind == ast::Expr::Kind::String)
    error(Code::InvalidValue, part.patch_range, "`patch` needs the path of a file");
  part.locals.assign(scopes().locals().begin(), scopes().locals().end());
  return part;
}

// The stubs are set again for the new program, without the code around them.
void TestChecker::report_nested_stubs(const ast::Stmt& statement) {
  std::vector<const ast::Block*> blocks;
  if (statement.kind == Kind::If || statement.kind == Kind::For)
    blocks = {statement.body.get(), statement.else_body.get()};
  for (const ast::Block& arm : statement.arms) blocks.push_back(&arm);
  for (const ast::Block* block : blocks) {
    if (block == nullptr) continue;
    for (const ast::Stmt& inner : block->statements) {
      if (inner.kind == Kind::Stub)
        error(Code::Misplaced, inner.keyword.range, "before a `patch`, a stub stands directly in the test");
      report_nested_stubs(inner);
    }
  }
}

// Null if this program has no such type.
const Type* TestChecker::carried_type(const Type& old, uint32_t file) const {
  if (old.declaration != nullptr) {
    const Symbol* symbol = symbols().find(old.declaration->name, file);
    return symbol != nullptr && symbol->is(old.declaration->kind) ? types().declared(*symbol->declaration)
                                                                  : nullptr;
  }
  if (!is_list(&old)) return type(old.kind);
  const Type* element = carried_type(*old.element, file);
  if (element == nullptr) return nullptr;
  return old.capacity > 0 ? types().bounded_list(element, old.capacity) : types().list(element);
}

void TestChecker::continue_test(const ast::Test& test, const ContinuedTest& continued) {
  const uint32_t file = test.title.range.file;
  Test stubs{.name = test.title.text, .range = test.title.range};
  std::span<const ast::Stmt> rest = test.body.statements;
  for (size_t patches = 0; patches < continued.patches; rest = rest.subspan(1)) {
    const ast::Stmt& each = rest.front();
    if (each.kind == Kind::Patch) ++patches;
    if (each.kind == Kind::Stub && symbols().find(each.name.text, file) != nullptr)
      statements_.add_statement(stubs.body, each);
    if (each.kind != Kind::Let && each.kind != Kind::Var) continue;
    const std::vector<const Local*>& old = continued.before->locals;
    const auto found = std::ranges::find(old, each.name.text, &Local::name);
    if (const Type* carried = found != old.end() ? carried_type(*(*found)->type, file) : nullptr)
      stubs.locals.push_back(names_.declare_local(each.name, carried, each.kind == Kind::Var));
  }
  program().tests.push_back(std::move(stubs));
  program().tests.push_back(test_part(test, rest));
}

}  // namespace bhv::sema
