// What the name or the call at a place is.
#include <algorithm>

#include "tools/lsp/builtins.h"
#include "tools/lsp/cursor.h"
#include "tools/lsp/features.h"

namespace bhv::lsp {
namespace {

constexpr size_t kMostListed = 12;

// For a name in an item that an error has kept from the checker.
std::optional<Meaning> guess_meaning(const Index& index, uint32_t offset) {
  for (const uint32_t inside : {offset + 1, offset}) {
    if (inside > index.sources().file(0).text.size()) continue;
    const Cursor cursor(index, inside);
    if (!cursor.word() || !cursor.word()->can_be_name()) continue;
    std::vector<syntax::Token> words = cursor.levels().back().item;
    words.push_back(*cursor.word());
    const Definition* definition = cursor.meaning_of(words);
    if (definition == nullptr) break;
    return Meaning{range_of(index.sources(), words.back().range), {definition}, definition->range.end == 0};
  }
  return std::nullopt;
}

// The signature, and below it the other variants of a behavior or function, or the members of anything else.
std::string summary_of(const Index& index, const Definition& definition) {
  const bool has_variants = definition.kind == Kind::Behavior || definition.kind == Kind::Function;
  std::vector<const Definition*> listed;
  if (has_variants) {
    listed = index.declarations_of(definition);
    std::erase(listed, &definition);
  } else {
    add_members(definition, listed);
  }
  std::string code = definition.signature;
  for (size_t i = 0; i < std::min(listed.size(), kMostListed); ++i)
    code += (has_variants ? "\n" : "\n  ") + listed[i]->signature;
  if (listed.size() > kMostListed)
    code += "\n// and " + std::to_string(listed.size() - kMostListed) + " more";
  return code;
}

}  // namespace

std::optional<Meaning> meaning_at(const Index& index, Position position) {
  const SourceSet& sources = index.sources();
  const uint32_t offset = offset_of(sources.file(0), position);
  if (const auto found = index.occurrences_at(offset); !found.empty()) {
    Meaning meaning{range_of(sources, found[0].range)};
    for (const Index::Occurrence& each : found) meaning.definitions.push_back(each.definition);
    return meaning;
  }
  const std::optional<SourceRange> range = index.builtin_at(offset);
  if (const Definition* builtin = range ? find_builtin_definition(sources.text(*range)) : nullptr)
    return Meaning{range_of(sources, *range), {builtin}, true};
  return index.errors().has_errors() ? guess_meaning(index, offset) : std::nullopt;
}

std::optional<Hover> hover(const Index& index, Position position) {
  const std::optional<Meaning> meaning = meaning_at(index, position);
  if (!meaning) return std::nullopt;
  const Definition& definition = *meaning->definitions[0];
  Hover result{meaning->range, summary_of(index, definition), definition.documentation};
  // A variant or a repeat may have words of its own.
  const auto found = index.occurrences_at(offset_of(index.sources().file(0), position));
  const Definition* declared = found.empty() ? nullptr : found[0].declares;
  if (declared != nullptr && !declared->documentation.empty()) result.documentation = declared->documentation;
  return result;
}

std::optional<Signature> signature_at(const Index& index, Position position) {
  const Cursor cursor(index, offset_of(index.sources().file(0), position));
  for (size_t level = cursor.levels().size() - 1; cursor.levels()[level].is_in_parentheses(); --level) {
    if (const std::optional<Cursor::Call> call = cursor.call_at(level))
      return Signature{call->callee, call->argument};
  }
  return std::nullopt;
}

}  // namespace bhv::lsp
