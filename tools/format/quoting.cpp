#include "tools/format/quoting.h"

#include <fmt/core.h>

#include "compiler/front/syntax/layout.h"

namespace bhv::format {

std::string one_line(std::string_view source, size_t longest) {
  std::string line;
  const syntax::Tokens lexed = syntax::tokenize(source, 0);
  const syntax::Token* previous = nullptr;
  bool follows_line_end = false;
  std::string open;  // the brackets around the token
  for (const syntax::Token& token : lexed.tokens) {
    if (token.kind == syntax::TokenKind::End || line.size() > longest) break;
    if (token.kind == syntax::TokenKind::LineEnd) {
      follows_line_end = true;
      continue;
    }
    if (previous != nullptr && previous->range.end != token.range.begin) {
      const bool ends_item = follows_line_end && open.ends_with('{') && !previous->is("{") &&
                             !previous->is(";") && !token.is("}") && !syntax::continues(*previous, token);
      const bool is_inside_bracket = previous->is("(") || previous->is("[") || token.is(")") || token.is("]");
      line += ends_item ? "; " : (is_inside_bracket ? "" : " ");
    }
    if (token.opens()) open += token.symbol();
    if (token.closes() && !open.empty()) open.pop_back();
    line += token.text;
    previous = &token;
    follows_line_end = false;
  }
  if (line.size() <= longest) return line;
  while (longest > 0 && (uint8_t(line[longest]) & 0xC0U) == 0x80U) --longest;
  return line.substr(0, longest) + "...";
}

std::string name_of(sema::DescriptorValue value) {
  const sema::Descriptor& descriptor = *value.descriptor;
  return value.index == 0 ? descriptor.name : descriptor.name + "." + descriptor.values[value.index].name;
}

std::string selection_of(const sema::Variant& variant) {
  std::string text;
  for (const sema::DescriptorValue& value : variant.when)
    text.append(text.empty() ? "" : ", ").append(name_of(value));
  return text;
}

std::string name_of(const sema::Variant& variant) {
  return variant.behavior->name + (variant.when.empty() ? "" : " as " + selection_of(variant));
}

std::string name_of(const sema::Script& script) {
  return (script.is_target_script ? "target script " : "parent script ") + script.name;
}

std::string cell_name(const sema::Personality& personality, size_t first_level, size_t second_level) {
  return fmt::format("{} {}, {} {}", personality.axes[0].variable->name, kLevelNames[first_level],
                     personality.axes[1].variable->name, kLevelNames[second_level]);
}

}  // namespace bhv::format
