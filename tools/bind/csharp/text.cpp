#include "tools/bind/csharp/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/source/encoding.h"

namespace bhv::bind::csharp {
namespace {

constexpr std::string_view kKeywords =
    " abstract as base bool break byte case catch char checked class const continue decimal default delegate"
    " do double else enum event explicit extern false finally fixed float for foreach goto if implicit in int"
    " interface internal is lock long namespace new null object operator out override params private"
    " protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch"
    " this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while ";

bool is_small(char letter) { return letter >= 'a' && letter <= 'z'; }
bool is_capital(char letter) { return letter >= 'A' && letter <= 'Z'; }

std::string escape_keyword(const std::string& word) {
  return kKeywords.find(" " + word + " ") == std::string_view::npos ? word : "@" + word;
}

std::string in_pascal_case(std::string_view name) {
  std::string word;
  bool begins_part = true;
  for (const char letter : name) {
    if (letter != '_') word += begins_part && is_small(letter) ? char(letter - 'a' + 'A') : letter;
    begins_part = letter == '_';
  }
  return is_capital(word[0]) ? word : "X" + word;
}

// `printable` also replaces all that can end a line of C#. XML has no U+FFFE and U+FFFF.
std::string as_xml(std::string_view line) {
  const std::string visible = printable(line);
  std::string xml;
  for (std::string_view rest = visible; !rest.empty();) {
    const std::string_view before = rest;
    switch (take_code_point(rest)) {
      case '&': xml += "&amp;"; break;
      case '<': xml += "&lt;"; break;
      case '>': xml += "&gt;"; break;
      case 0xFFFE:
      case 0xFFFF: xml += ' '; break;
      default: xml += before.substr(0, before.size() - rest.size());
    }
  }
  return xml;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
  return parts;
}

std::set<std::string> with_members_of_object(const std::vector<std::string>& taken) {
  std::set<std::string> words = {"Equals",          "Finalize",        "GetHashCode", "GetType",
                                 "MemberwiseClone", "ReferenceEquals", "ToString"};
  words.insert(taken.begin(), taken.end());
  return words;
}

}  // namespace

Scope::Scope(const std::vector<std::string>& taken)
    : words_(IdentifierScope::Use::AfterPrefix, with_members_of_object(taken)) {}

std::vector<std::string> Scope::claim_all(const std::vector<std::string>& names) {
  std::vector<std::string> chosen(names.size());
  for (const bool can_stay : {true, false}) {
    for (size_t index = 0; index < names.size(); ++index) {
      const std::string word = in_pascal_case(names[index]);
      if ((word == names[index]) == can_stay) chosen[index] = words_.claim(word);
    }
  }
  return chosen;
}

std::string Scope::claim(const std::string& name) { return words_.claim(in_pascal_case(name)); }

std::vector<std::string> identifiers(const std::vector<std::string>& names,
                                     const std::vector<std::string>& taken) {
  return Scope(taken).claim_all(names);
}

std::vector<std::string> parameters(const std::vector<std::string>& members) {
  std::vector<std::string> words = members;
  for (std::string& word : words) word = escape_keyword(char(word[0] - 'A' + 'a') + word.substr(1));
  return words;
}

std::string default_namespace(const std::string& prefix) { return in_pascal_case(prefix); }

std::string escape_namespace(const std::string& name) {
  std::string escaped;
  for (const std::string& part : split(name, '.')) escaped += "." + escape_keyword(part);
  return escaped.substr(1);
}

std::string literal(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const int32_t letter = take_code_point(text);
    if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\') {
      quoted += char(letter);
    } else if (letter > 0xFFFF) {
      quoted += fmt::format("\\U{:08X}", letter);
    } else {
      quoted += fmt::format("\\u{:04X}", letter == kInvalidByte ? 0xFFFD : letter);
    }
  }
  return quoted + '"';
}

std::string summary(std::string_view doc, std::string_view declaration) {
  const std::string code = "<c>" + as_xml(declaration) + "</c>";
  if (doc.empty()) return "/// <summary>" + code + "</summary>\n";
  std::string text = "/// <summary>\n";
  for (const std::string& line : split(doc, '\n'))
    text += line.empty() ? "///\n" : "/// " + as_xml(line) + "\n";
  return text + "/// <para>" + code + "</para>\n/// </summary>\n";
}

std::string block(std::string_view head, std::string_view body) {
  body.remove_prefix(std::min(body.find_first_not_of('\n'), body.size()));
  if (body.ends_with('\n')) body.remove_suffix(1);
  std::string text = fmt::format("{}\n{{\n", head);
  for (const std::string& line : split(body, '\n')) text += line.empty() ? "\n" : "    " + line + "\n";
  return text + "}\n";
}

}  // namespace bhv::bind::csharp
