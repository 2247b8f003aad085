// A C header that is being written. C has one scope, so every identifier is claimed here.
#pragma once

#include <fmt/format.h>

#include <array>

#include "tools/bind/identifiers.h"
#include "tools/bind/interface.h"

namespace bhv::bind {

class CFile {
 public:
  // `own` are the identifiers, without the prefix, that the header uses whatever the program declares.
  CFile(std::string prefix, std::set<std::string> own)
      : prefix_(std::move(prefix)), scope_(IdentifierScope::Use::AfterPrefix, std::move(own)) {}

  // In `format`, `@` stands for the prefix and its `_`.
  template <class... Values>
  void add(fmt::format_string<const Values&...> format, const Values&... values) {
    std::string expanded;
    for (const char letter : fmt::string_view(format))
      expanded += letter == '@' ? prefix_ + "_" : std::string{letter};
    text_ += fmt::vformat(expanded, fmt::make_format_args(values...));
  }

  // The parts with `_` between, after the prefix, and numbered if that is taken.
  template <class... Parts>
  std::string claim(const Parts&... parts) {
    return prefix_ + "_" +
           scope_.claim(fmt::format("{}", fmt::join(std::array{std::string_view(parts)...}, "_")));
  }

  // Calls write(declaration, word) for each, with words that differ even where names do not.
  static void for_each(const auto& declarations, const auto& write) {
    const auto words = IdentifierScope(IdentifierScope::Use::AfterPrefix).claim_all(names_of(declarations));
    for (size_t index = 0; index < words.size(); ++index) write(declarations[index], words[index]);
  }

  const std::string& prefix() const { return prefix_; }
  std::string take_text() { return std::move(text_); }

 private:
  std::string prefix_;
  IdentifierScope scope_;
  std::string text_;
};

}  // namespace bhv::bind
