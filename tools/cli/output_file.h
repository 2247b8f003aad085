// Writes a file so that it is either whole or as it was.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace bhv::cli {

// Gives the cause if it fails.
std::optional<std::string> replace_file(const std::string& path, std::span<const uint8_t> bytes);
std::optional<std::string> replace_file(const std::string& path, std::string_view text);

// Replacing a file would get around that, which is how some version control systems lock one.
bool is_read_only(const std::string& path);

// Whether a report or picture written there would take the place of source or bytecode.
bool names_a_program(const std::string& path);

}  // namespace bhv::cli
