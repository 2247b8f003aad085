#include "compiler/front/syntax/literals.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

#include "compiler/front/source/encoding.h"
#include "compiler/front/source/spelling.h"

namespace bhv::syntax {
namespace {

using Kind = ast::Expr::Kind;

struct Unit {
  std::string_view name;
  uint64_t micros;
};
constexpr std::array kUnits{Unit{"ms", 1'000}, Unit{"s", 1'000'000}, Unit{"min", 60'000'000}};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Where the digits, point and exponent end.
size_t number_length(std::string_view text) {
  const size_t length = std::min(text.find_first_not_of("0123456789_."), text.size());
  if (length == text.size() || (text[length] != 'e' && text[length] != 'E')) return length;
  size_t exponent = length + 1;
  if (exponent < text.size() && (text[exponent] == '+' || text[exponent] == '-')) ++exponent;
  if (exponent == text.size() || !is_digit(text[exponent])) return length;
  return std::min(text.find_first_not_of("0123456789_", exponent), text.size());
}

bool separators_stand_between_digits(std::string_view number) {
  for (size_t at = number.find('_'); at != std::string_view::npos; at = number.find('_', at + 1)) {
    if (at + 1 == number.size() || !is_digit(number[at + 1])) return false;
  }
  return true;
}

template <typename Number>
bool convert(const std::string& digits, Number& value) {
  return std::from_chars(digits.data(), digits.data() + digits.size(), value).ec == std::errc();
}

bool convert_duration(const std::string& digits, bool is_whole, uint64_t unit, uint64_t& micros) {
  constexpr auto kLongest = uint64_t(std::numeric_limits<int64_t>::max());
  if (is_whole) {
    if (!convert(digits, micros) || micros > kLongest / unit) return false;
    micros *= unit;
    return true;
  }
  double count = 0;
  if (!convert(digits, count) || count * double(unit) >= double(kLongest)) return false;
  micros = uint64_t(std::round(count * double(unit)));
  return true;
}

void explain_suffix(Diagnostic& diagnostic, std::string_view number, std::string_view suffix) {
  const std::string lower = ascii_lowercase(suffix);
  std::optional<std::string_view> unit;
  if (lower == "f") unit = "";
  if (lower == "s" || lower.starts_with("sec")) unit = "s";
  if (lower == "m" || lower.starts_with("min")) unit = "min";
  if (lower == "ms" || lower.starts_with("msec") || lower.starts_with("milli")) unit = "ms";
  if (!unit) {
    diagnostic.with_help(
        "numbers are decimal or start with `0x`, and the units of a duration are `ms`, `s` and `min`");
    return;
  }
  const std::string fixed = fmt::format("{}{}", number, *unit);
  diagnostic.with_fix(fmt::format("write {}", quote(fixed)), diagnostic.range, fixed);
}

// The digits are the 32 bits of an int, so `0xFFFFFFFF` is -1.
ast::Expr read_hexadecimal(std::string_view text, SourceRange range, Diagnostics& diagnostics) {
  const std::string_view written = text.substr(2);
  std::string digits(written);
  std::erase(digits, '_');
  uint32_t bits = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, failure] = std::from_chars(digits.data(), end, bits, 16);
  if (digits.empty() || stop != end) {
    diagnostics.error(Code::InvalidLiteral, range, fmt::format("{} is not a number", quote(text)))
        .with_help("after `0x` stand the digits `0` to `9` and `A` to `F`");
  } else if (written.starts_with('_') || written.ends_with('_') ||
             written.find("__") != std::string_view::npos) {
    diagnostics.error(Code::InvalidLiteral, range, "in a number, `_` stands only between two digits");
  } else if (failure != std::errc()) {
    diagnostics.error(Code::InvalidLiteral, range,
                      fmt::format("{} has more than the 32 bits of an int", quote(text)));
  } else {
    return {.kind = Kind::Bits, .range = range, .integer = bits};
  }
  return {.range = range};
}

}  // namespace

ast::Expr read_number(std::string_view text, SourceRange range, Diagnostics& diagnostics) {
  if (text.starts_with("0x") || text.starts_with("0X")) return read_hexadecimal(text, range, diagnostics);
  const std::string_view number = text.substr(0, number_length(text));
  const std::string_view suffix = text.substr(number.size());
  const auto* unit = std::ranges::find(kUnits, suffix, &Unit::name);
  if (!separators_stand_between_digits(number)) {
    diagnostics.error(Code::InvalidLiteral, range, "in a number, `_` stands only between two digits");
    return {.range = range};
  }
  if (!suffix.empty() && unit == kUnits.end()) {
    explain_suffix(diagnostics.error(Code::InvalidLiteral, range,
                                     fmt::format("{} is not a number or a duration", quote(text))),
                   number, suffix);
    return {.range = range};
  }

  std::string digits(number);
  std::erase(digits, '_');
  const bool is_whole = std::ranges::all_of(digits, is_digit);
  ast::Expr literal{.range = range};
  std::string_view type;
  if (!suffix.empty()) {
    type = "a duration";
    if (convert_duration(digits, is_whole, unit->micros, literal.integer)) literal.kind = Kind::Duration;
  } else if (is_whole) {
    type = "an int";
    if (convert(digits, literal.integer)) literal.kind = Kind::Int;
  } else {
    type = "a float";
    if (convert(digits, literal.real)) literal.kind = Kind::Float;
  }
  if (literal.kind == Kind::Invalid)
    diagnostics.error(Code::InvalidLiteral, range,
                      fmt::format("{} is out of range for {}", quote(text), type));
  return literal;
}

ast::Expr read_string(std::string_view text, SourceRange range, Diagnostics& diagnostics) {
  ast::Expr literal{.kind = Kind::String, .range = range, .word = {.range = range}};
  for (size_t at = 1; at + 1 < text.size(); ++at) {
    if (text[at] != '\\') {
      literal.word.text += text[at];
      continue;
    }
    const size_t escape = std::string_view("nt\"\\").find(text[++at]);
    if (escape == std::string_view::npos) {
      std::string_view rest = text.substr(at);
      take_code_point(rest);
      const std::string_view written = text.substr(at - 1, text.size() - rest.size() - at + 1);
      const auto begin = uint32_t(range.begin + at - 1);
      diagnostics
          .error(Code::InvalidLiteral, {range.file, begin, begin + uint32_t(written.size())},
                 fmt::format("{} is not an escape", quote(written)))
          .with_help(R"(the escapes are `\n`, `\t`, `\"` and `\\`)");
      return {.range = range};
    }
    literal.word.text += "\n\t\"\\"[escape];
  }
  return literal;
}

}  // namespace bhv::syntax
