// Following a name to its declarations and its uses, in every program of the workspace; and renaming it.
#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compiler/front/source/spelling.h"
#include "compiler/front/syntax/tokens.h"
#include "tools/lsp/features.h"

namespace bhv::lsp {
namespace {

using Occurrence = Index::Occurrence;

// All that is written of one name. Each program knows only a part: the files that it imports, and which
// repeats and variants among them are one thing. Parts that share a place are joined.
class Uses {
 public:
  struct Use {
    const Index* index;
    const Occurrence* occurrence;
  };
  using Place = std::pair<std::string, uint32_t>;  // a file's identity and an offset

  Uses(Workspace& workspace, const Document& document, const Definition& definition) : workspace_(workspace) {
    const Index& own = workspace.index_of(document);
    add_parts(own, definition.name);
    if (definition.kind != Kind::Local) add_other_programs(document, definition.name);
    const Place start = place_of(own, definition.range);
    for (bool has_grown = true; has_grown;) {
      has_grown = std::erase_if(parts_, [&](const std::map<Place, Use>& part) {
                    const auto is_known = [&](const auto& each) {
                      return each.first == start || all_.contains(each.first);
                    };
                    if (std::ranges::none_of(part, is_known)) return false;
                    all_.insert(part.begin(), part.end());
                    programs_.insert(part.begin()->second.index);
                    return true;
                  }) > 0;
    }
  }

  const std::map<Place, Use>& all() const { return all_; }
  const std::set<const Index*>& programs() const { return programs_; }

  template <typename Filter>
  std::vector<Location> locations(Filter is_wanted) const {
    std::vector<Location> found;
    for (const auto& [place, use] : all_) {
      if (is_wanted(*use.occurrence))
        found.push_back(workspace_.locate(use.index->sources(), use.occurrence->range));
    }
    return found;
  }

 private:
  Place place_of(const Index& index, SourceRange range) const {
    return {workspace_.identity_of_module(index.module(range.file)), range.begin};
  }

  void add_parts(const Index& index, const std::string& name) {
    std::map<const Definition*, std::map<Place, Use>> parts;
    for (const Occurrence& each : index.occurrences()) {
      if (each.definition->name == name)
        parts[each.definition].emplace(place_of(index, each.range), Use{&index, &each});
    }
    for (auto& [definition, part] : parts) parts_.push_back(std::move(part));
  }

  void add_other_programs(const Document& document, const std::string& name) {
    Workspace::Identities mentioning;
    for (const auto& [identity, file] : workspace_.files()) {
      if (file.text.find(name) != std::string::npos) mentioning.insert(identity);
    }
    for (const std::string& root : workspace_.roots_above(mentioning)) {
      const Workspace::File& file = workspace_.files().at(root);
      if (root != document.identity)
        add_parts(others_.emplace_back(file.path, file.text, workspace_.options_for(file.path)), name);
    }
  }

  Workspace& workspace_;
  std::deque<Index> others_;
  std::vector<std::map<Place, Use>> parts_;
  std::map<Place, Use> all_;
  std::set<const Index*> programs_;
};

const Definition* declared_at(const Index& index, Position position) {
  const std::optional<Meaning> meaning = meaning_at(index, position);
  return meaning && !meaning->is_builtin ? meaning->definitions[0] : nullptr;
}

// ---- Renaming

std::string describe_place(const SourceSet& sources, SourceRange range) {
  return fmt::format("{}:{}", sources.file(range.file).path, sources.start(range).line);
}

Refusal library_refusal(const std::string& name) {
  return Refusal(fmt::format("{} belongs to the standard library, and cannot be renamed", quote(name)));
}

// An error can keep a use from the checker, and the rename would leave that behind.
void refuse_hidden_uses(const Index& index, const Definition& definition) {
  if (!index.errors().has_errors()) return;
  for (uint32_t file = 0; file < index.sources().size(); ++file) {
    const std::string& text = index.sources().file(file).text;
    const bool is_local = definition.kind == Kind::Local;
    if (index.module(file).is_library || (is_local && file != 0) ||
        text.find(definition.name) == std::string::npos)
      continue;
    const auto declaration_at = [&](uint32_t offset) {
      return std::ranges::upper_bound(index.module(file).tree->declarations, offset, {},
                                      [](const ast::Declaration& each) { return each.range.begin; });
    };
    for (const syntax::Token& token : syntax::tokenize(text, file).tokens) {
      const uint32_t at = token.range.begin;
      if (!token.is(definition.name) || !index.occurrences_at(at, file).empty() || index.builtin_at(at, file))
        continue;
      if (is_local && declaration_at(at) != declaration_at(definition.range.begin)) continue;
      throw Refusal(fmt::format("an error hides what {} means at {}; fix that first", quote(definition.name),
                                describe_place(index.sources(), token.range)));
    }
  }
}

// For each occurrence, the number of the one that declares it. A rename must not change these.
std::vector<ptrdiff_t> links_of(const Index& index) {
  std::vector<ptrdiff_t> links;
  for (const Occurrence& each : index.occurrences()) {
    const SourceRange declared = each.definition->range;
    links.push_back(index.occurrences_at(declared.begin, declared.file).data() - index.occurrences().data());
  }
  return links;
}

// Checks the program again with the new texts, which are by identity.
void refuse_new_meaning(Workspace& workspace, const Index& before,
                        const std::map<std::string, std::string>& texts, const std::string& name) {
  const std::string& root = before.sources().file(0).path;
  sema::AnalyzeOptions options = workspace.options_for(root);
  options.read = [&](const std::string& path) {
    const auto changed = texts.find(identity_of(path));
    return changed != texts.end() ? ReadResult{changed->second} : workspace.read(path);
  };
  const Index after(root, options.read(root).bytes.value_or(""), options);
  if (after.errors().error_count() > before.errors().error_count()) {
    const auto is_new = [&](const Diagnostic& error) {
      return std::ranges::count(before.errors().all(), error.message, &Diagnostic::message) == 0;
    };
    const std::vector<Diagnostic>& errors = after.errors().all();
    const auto found = std::ranges::find_if(errors, is_new);
    const Diagnostic& error = found != errors.end() ? *found : errors.front();
    throw Refusal(fmt::format("renaming it to {} would cause an error at {}: {}", quote(name),
                              describe_place(after.sources(), error.range), error.message));
  }
  if (links_of(after) != links_of(before))
    throw Refusal(fmt::format("{} already means something else in {}, and one would hide the other",
                              quote(name), root));
}

const Definition& renamable_at(Workspace& workspace, const Document& document, Position position) {
  const Index& index = workspace.index_of(document);
  const std::optional<Meaning> meaning = meaning_at(index, position);
  if (!meaning) throw Refusal("there is no declared name here to rename");
  const Definition& definition = *meaning->definitions[0];
  if (meaning->is_builtin)
    throw Refusal(fmt::format("{} is built in, and cannot be renamed", quote(definition.name)));
  if (workspace.is_library(workspace.identity_of_module(index.module(definition.range.file))))
    throw library_refusal(definition.name);
  return definition;
}

}  // namespace

std::vector<Location> find_definition(Workspace& workspace, const Document& document, Position position) {
  const Index& index = workspace.index_of(document);
  const uint32_t offset = offset_of(index.sources().file(0), position);
  const sema::Module& module = index.module(0);
  for (size_t i = 0; i < module.imports.size(); ++i) {
    if (module.import_ranges[i].begin <= offset && offset <= module.import_ranges[i].end)
      return {workspace.locate(index.sources(), {module.imports[i], 0, 0})};
  }
  const std::optional<Meaning> meaning = meaning_at(index, position);
  if (!meaning || meaning->is_builtin) return {};
  // A variant's file need not import its default.
  if (const Definition& variant = *meaning->definitions[0];
      !variant.selection.empty() && variant.kind == Kind::Behavior) {
    return Uses(workspace, document, variant).locations([](const Occurrence& each) {
      return each.declares != nullptr && each.declares->selection.empty();
    });
  }
  std::vector<Location> found;
  for (const Definition* each : meaning->definitions)
    found.push_back(workspace.locate(index.sources(), each->range));
  return found;
}

std::vector<Location> find_implementations(Workspace& workspace, const Document& document,
                                           Position position) {
  const Definition* definition = declared_at(workspace.index_of(document), position);
  if (definition == nullptr || definition->kind != Kind::Behavior) return {};
  return Uses(workspace, document, *definition).locations([](const Occurrence& each) {
    return each.declares != nullptr;
  });
}

std::vector<Location> find_references(Workspace& workspace, const Document& document, Position position,
                                      bool with_declarations) {
  const Definition* definition = declared_at(workspace.index_of(document), position);
  if (definition == nullptr) return {};
  return Uses(workspace, document, *definition).locations([&](const Occurrence& each) {
    return with_declarations || each.declares == nullptr;
  });
}

std::vector<Range> find_highlights(const Index& index, Position position) {
  const Definition* definition = declared_at(index, position);
  std::vector<Range> found;
  for (const Occurrence& each : index.occurrences()) {
    if (each.definition == definition && each.range.file == 0)
      found.push_back(range_of(index.sources(), each.range));
  }
  return found;
}

std::optional<OldNameOffer> offer_old_name(Workspace& workspace, const Document& document, Position position,
                                           const std::string& old_name) {
  const Index& index = workspace.index_of(document);
  const Definition* definition = declared_at(index, position);
  if (definition == nullptr) return std::nullopt;
  const SourceRange name = definition->range;
  const std::vector<syntax::Token> tokens =
      syntax::tokenize(index.sources().file(name.file).text, name.file).tokens;
  const auto at =
      std::ranges::find(tokens, name.begin, [](const syntax::Token& each) { return each.range.begin; });
  const auto& declarations = index.module(name.file).tree->declarations;
  const ast::Declaration& around = *std::prev(std::ranges::upper_bound(
      declarations, name.begin, {}, [](const ast::Declaration& each) { return each.range.begin; }));
  const bool is_never_saved =
      std::holds_alternative<ast::Function>(around.node) || std::holds_alternative<ast::Test>(around.node) ||
      (std::holds_alternative<ast::Action>(around.node) && definition->kind == Kind::Local);
  if (is_never_saved || at == tokens.begin() || at == tokens.end()) return std::nullopt;
  // The variable of a loop, and a name for a message's field, take no `was`.
  if (definition->kind == Kind::Local && !at[-1].is("let") && !at[-1].is("var") && !at[1].is(":") &&
      !at[1].is("was"))
    return std::nullopt;
  const std::string& old = old_name.empty() ? definition->name : old_name;
  auto last = at;
  while (last[1].is(last == at ? "was" : "or") && last[2].can_be_name()) {
    last += 2;
    if (last->is(old)) return std::nullopt;
  }
  const Location end = workspace.locate(index.sources(), {name.file, last->range.end, last->range.end});
  return OldNameOffer{end.uri, {end.range, (last == at ? " was " : " or ") + old}, definition->name, old};
}

Range prepare_rename(Workspace& workspace, const Document& document, Position position) {
  renamable_at(workspace, document, position);
  return meaning_at(workspace.index_of(document), position)->range;
}

EditsByUri rename(Workspace& workspace, const Document& document, Position position,
                  const std::string& name) {
  const Definition& definition = renamable_at(workspace, document, position);
  const std::vector<syntax::Token> tokens = syntax::tokenize(name, 0).tokens;
  if (tokens[0].kind == syntax::TokenKind::Reserved && tokens[0].is(name))
    throw Refusal(fmt::format("{} is a reserved word", quote(name)));
  if (!tokens[0].can_be_name() || !tokens[0].is(name))
    throw Refusal(fmt::format("{} is not a name: that is a letter or `_`, and then letters, digits and `_`",
                              quote(name)));

  const Uses uses(workspace, document, definition);
  EditsByUri edits;
  std::map<std::string, std::string> texts;
  // From the back, so that the offsets stay right.
  for (const auto& [place, use] : std::views::reverse(uses.all())) {
    const auto& [identity, offset] = place;
    if (workspace.is_library(identity)) throw library_refusal(definition.name);
    const SourceSet& sources = use.index->sources();
    const SourceRange range = use.occurrence->range;
    texts.try_emplace(identity, sources.file(range.file).text)
        .first->second.replace(offset, range.end - offset, name);
    const Location location = workspace.locate(sources, range);
    edits[location.uri].push_back({location.range, name});
  }
  for (const Index* program : uses.programs()) {
    refuse_hidden_uses(*program, definition);
    refuse_new_meaning(workspace, *program, texts, name);
  }
  return edits;
}

}  // namespace bhv::lsp
