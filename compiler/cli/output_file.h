// Writes a file so that it is either whole or as it was.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace bhv::cli {

// Gives the cause if it fails.
std::optional<std::string> replace_file(const std::string& path, std::span<const uint8_t> bytes);

}  // namespace bhv::cli
