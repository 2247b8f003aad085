#include "tools/bind/csharp/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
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

// C# reads a name by UTF-16 units, so it finds no letter in a pair of them.
utf8proc_category_t category_of(int32_t letter) {
  return letter == kInvalidByte || letter > 0xFFFF ? UTF8PROC_CATEGORY_CN : utf8proc_category(letter);
}

bool can_begin_name(int32_t letter) {
  const utf8proc_category_t category = category_of(letter);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

bool can_be_in_name(int32_t letter) {
  const utf8proc_category_t category = category_of(letter);
  return can_begin_name(letter) || category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ||
         category == UTF8PROC_CATEGORY_ND;
}

std::string in_utf8(int32_t letter) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(letter, bytes.data())};
}

std::string escape_keyword(const std::string& word) {
  return kKeywords.find(" " + word + " ") == std::string_view::npos ? word : "@" + word;
}

std::string in_pascal_case(std::string_view name) {
  std::string word;
  for (bool begins_part = true; !name.empty();) {
    const auto first_byte = uint8_t(name[0]);
    const int32_t letter = take_code_point(name);
    if (letter != '_' && word.empty() && !can_begin_name(letter)) word = "X";
    if (can_be_in_name(letter)) {
      word += in_utf8(begins_part ? utf8proc_totitle(letter) : letter);
    } else if (letter != '_') {
      word += fmt::format("u{:04X}", letter == kInvalidByte ? first_byte : letter);
    }
    begins_part = letter == '_';
  }
  return word.empty() ? "X" : word;
}

// Some capitals share their small letter with another. Those stay, so that two names stay distinct.
std::string in_camel_case(std::string_view word) {
  const int32_t first = take_code_point(word);
  const int32_t lower = utf8proc_tolower(first);
  return in_utf8(utf8proc_totitle(lower) == first ? lower : first) + std::string(word);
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
    : words_(IdentifierScope::Use::Verbatim, with_members_of_object(taken)) {}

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
  for (std::string& word : words) word = escape_keyword(in_camel_case(word));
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
