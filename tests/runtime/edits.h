// Makes the source of a patched program.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

namespace bhv::test {

// Each replaces every occurrence of its first text with its second.
using Edits = std::vector<std::pair<std::string, std::string>>;

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

inline std::string edited(std::string source, const Edits& edits) {
  for (const auto& [from, to] : edits) {
    EXPECT_NE(source.find(from), std::string::npos) << from;
    source = replaced(source, from, to);
  }
  return source;
}

}  // namespace bhv::test
