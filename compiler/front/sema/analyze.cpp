#include "compiler/front/sema/analyze.h"

#include "compiler/front/model/numbering.h"
#include "compiler/front/model/outline.h"
#include "compiler/front/sema/checker.h"

namespace bhv::sema {
namespace {

bool is_variant(const ast::Declaration& declaration) {
  const auto* behavior = std::get_if<ast::Behavior>(&declaration.node);
  return behavior != nullptr && !behavior->selection.empty();
}

bool is_unparsed(const ast::Declaration& declaration) {
  return std::holds_alternative<ast::Unparsed>(declaration.node);
}

Outline outline_of(const std::deque<Module>& modules, const std::deque<Symbol>& symbols) {
  Outline outline;
  for (const Module& module : modules) {
    Outline::File& file = outline.files.emplace_back(Outline::File{
        .identity = module.identity, .is_library = module.is_library, .comments = module.tree->comments});
    for (size_t i = 0; i < module.imports.size(); ++i)
      file.imports.push_back({module.import_ranges[i], module.imports[i]});
    for (const ast::Declaration& declaration : module.tree->declarations) {
      file.declarations.push_back(declaration.range);
      file.has_precedence |= std::holds_alternative<ast::Precedence>(declaration.node);
      const auto* behavior = std::get_if<ast::Behavior>(&declaration.node);
      if (behavior == nullptr) continue;
      for (const ast::Member& member : behavior->members) {
        if (member.kind == ast::Member::Kind::State) file.states.push_back(member.range);
      }
    }
  }
  for (const Symbol& symbol : symbols) {
    if (symbol.declaration == nullptr) continue;
    Outline::Name& name = outline.names.emplace_back(
        Outline::Name{.declaration = symbol.declaration, .places = {symbol.syntax->name.range}});
    for (const ast::Declaration* other : symbol.others) name.places.push_back(other->name.range);
    name.users.assign(symbol.users.begin(), symbol.users.end());
  }
  return outline;
}

}  // namespace

Checker::Checker(const std::deque<Module>& modules, const SourceSet& sources, Program& program,
                 Diagnostics& diagnostics, std::vector<Mention>* mentions)
    : modules_(modules),
      sources_(sources),
      program_(program),
      diagnostics_(diagnostics),
      mentions_(mentions),
      types_(program.types),
      symbols_(modules, sources) {}

// Each step needs only the steps before it, so the order of declarations never matters.
void Checker::run() {
  std::vector<const ast::Declaration*> all;
  for (const Module& module : modules_) {
    for (const ast::Declaration& declaration : module.tree->declarations) all.push_back(&declaration);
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
  // A variant has looked up its default, but does not use it.
  for (Symbol& symbol : symbols_.all()) symbol.users.clear();
  check_constants();
  for (Symbol& symbol : symbols_.all()) check_signature(symbol);
  for (const ast::Declaration* it : all) check_precedence(*it);
  for (Symbol& symbol : symbols_.all()) check_body(symbol);
  for (const Module& module : modules_) check_tests(module);
  calls_.report(diagnostics_);
  number_elements(program_);
}

std::unique_ptr<Program> analyze(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                                 SourceSet& sources, Diagnostics& diagnostics, Outline* outline) {
  const std::deque<Module> modules = load_modules(path, std::move(bytes), options, sources, diagnostics);
  auto program = std::make_unique<Program>();
  Checker checker(modules, sources, *program, diagnostics);
  checker.run();
  if (outline != nullptr) *outline = outline_of(modules, checker.symbols());
  return program;
}

Names find_names(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                 SourceSet& sources, Diagnostics& diagnostics) {
  Names names{load_modules(path, std::move(bytes), options, sources, diagnostics),
              std::make_unique<Program>()};
  Checker checker(names.modules, sources, *names.program, diagnostics, &names.mentions);
  checker.run();
  for (const Symbol& symbol : checker.symbols())
    names.top_level.push_back(
        {symbol.syntax, symbol.others, symbol.declaration, checker.is_visible(symbol, 0)});
  return names;
}

}  // namespace bhv::sema
