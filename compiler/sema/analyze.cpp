#include "compiler/sema/analyze.h"

#include "compiler/sema/checker.h"

namespace bhv::sema {
namespace {

bool is_variant(const ast::Declaration& declaration) {
  const auto* behavior = std::get_if<ast::Behavior>(&declaration.node);
  return behavior != nullptr && !behavior->selection.empty();
}

bool is_unparsed(const ast::Declaration& declaration) {
  return std::holds_alternative<ast::Unparsed>(declaration.node);
}

}  // namespace

Checker::Checker(const std::deque<Module>& modules, const SourceSet& sources, Program& program,
                 Diagnostics& diagnostics)
    : modules_(modules),
      sources_(sources),
      program_(program),
      diagnostics_(diagnostics),
      types_(program.types),
      symbols_(modules, sources) {}

// Each step needs only the steps before it, so the order of declarations never matters.
void Checker::run() {
  std::vector<const ast::Declaration*> all;
  for (const Module& module : modules_) {
    for (const ast::Declaration& declaration : module.tree.declarations) all.push_back(&declaration);
  }
  for (const ast::Declaration* it : all) {
    if (it->name.is_written() && !is_variant(*it) && !is_unparsed(*it)) declare(*it);
  }
  for (const ast::Declaration* it : all) {
    if (it->name.is_written() && is_unparsed(*it)) declare(*it);
  }
  for (const ast::Declaration* it : all) {
    if (is_variant(*it)) declare_variant(*it);
  }
  check_constants();
  for (Symbol& symbol : symbols_.all()) check_signature(symbol);
  for (const ast::Declaration* it : all) check_precedence(*it);
  for (Symbol& symbol : symbols_.all()) check_body(symbol);
  for (const Module& module : modules_) check_tests(module);
  calls_.report(diagnostics_);
}

std::unique_ptr<Program> analyze(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                                 SourceSet& sources, Diagnostics& diagnostics) {
  const std::deque<Module> modules = load_modules(path, std::move(bytes), options, sources, diagnostics);
  auto program = std::make_unique<Program>();
  Checker(modules, sources, *program, diagnostics).run();
  return program;
}

}  // namespace bhv::sema
