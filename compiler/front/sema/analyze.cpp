#include "compiler/front/sema/analyze.h"

#include "compiler/front/model/outline.h"
#include "compiler/front/sema/check_program.h"

namespace bhv::sema {
namespace {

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

std::unique_ptr<Program> analyze(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                                 SourceSet& sources, Diagnostics& diagnostics, Outline* outline) {
  const std::deque<Module> modules = load_modules(path, std::move(bytes), options, sources, diagnostics);
  auto program = std::make_unique<Program>();
  Context context{modules, sources, *program, diagnostics};
  check_program(context);
  if (outline != nullptr) *outline = outline_of(modules, context.symbols.all());
  return program;
}

Names find_names(const std::string& path, std::string bytes, const AnalyzeOptions& options,
                 SourceSet& sources, Diagnostics& diagnostics) {
  Names names{load_modules(path, std::move(bytes), options, sources, diagnostics),
              std::make_unique<Program>()};
  Context context{names.modules, sources, *names.program, diagnostics};
  check_program(context, &names.mentions);
  for (const Symbol& symbol : context.symbols.all())
    names.top_level.push_back({symbol.syntax, symbol.others, symbol.declaration,
                               context.symbols.find(symbol.name(), 0) == &symbol});
  return names;
}

}  // namespace bhv::sema
