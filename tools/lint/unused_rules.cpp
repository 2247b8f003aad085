// The rules about declarations and imports that nothing needs.
#include <algorithm>

#include "tools/lint/context.h"

namespace bhv::lint {
namespace {

using namespace sema;
using Files = std::vector<bool>;

// Whether it has a purpose for the game even if no code names it.
bool serves_game(const Context& context, const Declaration& declaration) {
  switch (declaration.kind) {
    case DeclarationKind::Agent: return true;
    case DeclarationKind::Variable:
      return static_cast<const Variable&>(declaration).storage != Storage::Input &&
             context.may_game_use(declaration);
    case DeclarationKind::Message:
    case DeclarationKind::Group:
    case DeclarationKind::Board:
    case DeclarationKind::Descriptor:
    case DeclarationKind::Network:
    case DeclarationKind::Personality:
    case DeclarationKind::Script: return context.may_game_use(declaration);
    default: return false;
  }
}

// A game that binds it by name gets an error once it is gone.
bool is_bound_by_game(const Declaration& declaration) {
  if (declaration.kind == DeclarationKind::Function)
    return static_cast<const Function&>(declaration).is_extern;
  return declaration.kind == DeclarationKind::Action || declaration.kind == DeclarationKind::Variable;
}

bool may_have_variants(const Declaration& declaration) {
  return declaration.kind == DeclarationKind::Behavior ||
         (declaration.kind == DeclarationKind::Function && !is_bound_by_game(declaration));
}

void check_declarations(Context& context) {
  for (const Outline::Name& name : context.outline.names) {
    const Declaration& declaration = *name.declaration;
    const bool is_offered = !declaration.is_private && !context.has_agent(declaration.range.file);
    if (!name.users.empty() || is_offered || !context.are_all_uses_known(declaration) ||
        serves_game(context, declaration))
      continue;
    context.warn(Code::UnusedDeclaration, declaration.range, "{} is never used", quote(declaration.name));
  }
}

// An import is unused if the program does without it, and without those found unused before it.
class ImportChecker {
 public:
  explicit ImportChecker(Context& context)
      : context_(context),
        outline_(context.outline),
        needs_(outline_.files.size()),
        importers_(outline_.files.size()),
        is_in_program_(outline_.files.size(), true) {
    for (const Outline::Name& name : outline_.names) {
      note_effects(name);
      for (const uint32_t user : name.users) {
        if (!is_in(name, [&](uint32_t file) { return file == user; })) needs_[user].push_back(&name);
      }
    }
    for (uint32_t file = 0; file < outline_.files.size(); ++file) {
      for (const Outline::Import& import : outline_.files[file].imports)
        importers_[import.file].push_back(file);
    }
  }

  void run() {
    for (uint32_t file = 0; file < outline_.files.size(); ++file) {
      const Outline::File& outline = outline_.files[file];
      if (outline.is_library || only_imports(file)) continue;
      std::set<uint32_t> wanted;
      for (const Outline::Name* name : needs_[file]) {
        for (const SourceRange& place : places_of(*name)) wanted.insert(place.file);
      }
      std::set<uint32_t> seen;
      for (const Outline::Import& import : outline.imports) {
        if (!seen.insert(import.file).second) {
          report(import, "this file is already imported above", true);
        } else if (!has_effect_[import.file] && !offers_any(import.file, wanted)) {
          check(file, import);
        }
      }
    }
  }

 private:
  void note_effects(const Outline::Name& name) {
    const uint32_t home = name.places[0].file;
    if (!outline_.files[home].is_library && serves_game(context_, *name.declaration))
      has_effect_[home] = true;
    for (const SourceRange& place : name.places) {
      if (may_have_variants(*name.declaration) && place.file != home) has_effect_[place.file] = true;
    }
  }

  // A variant does not make its default's name visible, as a repeat does.
  static std::span<const SourceRange> places_of(const Outline::Name& name) {
    return std::span(name.places).first(may_have_variants(*name.declaration) ? 1 : name.places.size());
  }

  template <typename Test>
  static bool is_in(const Outline::Name& name, Test test) {
    return std::ranges::any_of(places_of(name), test, &SourceRange::file);
  }

  // With the file itself. Upward, these are the files that see it.
  Files seen_from(uint32_t start, bool is_upward = false) const {
    Files seen(outline_.files.size());
    for (std::vector<uint32_t> waiting{start}; !waiting.empty();) {
      const uint32_t file = waiting.back();
      waiting.pop_back();
      if (seen[file]) continue;
      seen[file] = true;
      if (is_upward) {
        waiting.insert(waiting.end(), importers_[file].begin(), importers_[file].end());
        continue;
      }
      for (const Outline::Import& import : outline_.files[file].imports) {
        if (!dropped_.contains({file, import.file})) waiting.push_back(import.file);
      }
    }
    return seen;
  }

  // Such a file is there to pass its imports on.
  bool only_imports(uint32_t file) const {
    return outline_.files[file].declarations.size() == outline_.files[file].imports.size();
  }

  bool offers_any(uint32_t imported, const std::set<uint32_t>& wanted) const {
    if (!only_imports(imported)) return wanted.contains(imported);
    const Files seen = seen_from(imported);
    return std::ranges::any_of(wanted, [&](uint32_t file) { return bool(seen[file]); });
  }

  bool has_all_it_needs(uint32_t file) const {
    if (needs_[file].empty()) return true;
    const Files seen = seen_from(file);
    return std::ranges::all_of(needs_[file], [&](const Outline::Name* name) {
      return is_in(*name, [&](uint32_t place) { return seen[place]; });
    });
  }

  // Whether the name's presence or one of its variants matters to what stays.
  bool is_missed(const Outline::Name& name, const Files& kept) const {
    const auto stays = [&](const SourceRange& place) { return bool(kept[place.file]); };
    const auto goes = [&](const SourceRange& place) {
      return is_in_program_[place.file] && !kept[place.file];
    };
    if (std::ranges::none_of(name.places, goes)) return false;
    if (std::ranges::any_of(name.places, stays)) return may_have_variants(*name.declaration);
    return !outline_.files[name.places[0].file].is_library && serves_game(context_, *name.declaration);
  }

  bool can_do_without(uint32_t file, Files& kept) const {
    if (!has_all_it_needs(file)) return false;
    kept = seen_from(0);
    for (uint32_t other = 0; other < kept.size(); ++other) {
      if (is_in_program_[other] && !kept[other] && outline_.files[other].has_precedence) return false;
    }
    if (kept != is_in_program_ &&
        std::ranges::any_of(outline_.names, [&](const Outline::Name& name) { return is_missed(name, kept); }))
      return false;
    const Files affected = seen_from(file, true);
    for (uint32_t other = 0; other < affected.size(); ++other) {
      if (affected[other] && other != file && !has_all_it_needs(other)) return false;
    }
    return true;
  }

  void check(uint32_t file, const Outline::Import& import) {
    dropped_.insert({file, import.file});
    Files kept;
    if (!can_do_without(file, kept)) {
      dropped_.erase({file, import.file});
      return;
    }
    const bool loses_binding = std::ranges::any_of(outline_.names, [&](const Outline::Name& name) {
      return is_bound_by_game(*name.declaration) && !is_in(name, [&](uint32_t place) { return kept[place]; });
    });
    is_in_program_ = std::move(kept);
    // Files that are not seen may get names through a library's imports.
    report(import, "this import is not needed", context_.has_agent(file) && !loses_binding);
  }

  void report(const Outline::Import& import, std::string_view message, bool is_safe_to_remove) {
    Finding& finding = context_.warn(Code::UnusedImport, import.range, "{}", message);
    finding.with_help("remove it");
    if (is_safe_to_remove) finding.safe_fix = context_.removal(import.range);
  }

  Context& context_;
  const Outline& outline_;
  std::vector<std::vector<const Outline::Name*>> needs_;  // for each file, the names it takes from others
  std::vector<std::vector<uint32_t>> importers_;
  std::set<std::pair<uint32_t, uint32_t>> dropped_;
  Files is_in_program_;
  Files has_effect_ = Files(outline_.files.size());  // importing it says that it belongs to the program
};

}  // namespace

void check_unused(Context& context) {
  check_declarations(context);
  ImportChecker(context).run();
}

}  // namespace bhv::lint
