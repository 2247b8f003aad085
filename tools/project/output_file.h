// Writes the files that the user names as outputs.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace bhv::project {

// Replaces the file in one step, so that it is either whole or unchanged. Its owner, its permissions and the
// symbolic links to it stay. A device, a pipe or a name such as /dev/stdout is written in place. A read-only
// file is refused, because version control systems such as Perforce lock files that way. Returns the cause of
// a failure.
std::optional<std::string> replace_file(const std::string& path, std::span<const uint8_t> bytes);
std::optional<std::string> replace_file(const std::string& path, std::string_view text);

// For an output that grows while the command runs. It has the same rules for streams and read-only files.
// Returns null and sets `cause` if it fails.
std::FILE* open_output(const std::string& path, std::string& cause);

bool is_read_only(const std::string& path);

// Whether a report or picture written there would take the place of source or bytecode.
bool names_a_program(const std::string& path);

}  // namespace bhv::project
