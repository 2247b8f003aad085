// Reading whole files.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "compiler/front/source/limits.h"

namespace bhv {

struct ReadResult {
  std::optional<std::string> bytes;
  std::string error;        // without bytes, the cause alone: "no such file"
  bool is_missing = false;  // nothing is there, as opposed to something unreadable
};

// The result for a source of more than kMaxSourceBytes.
ReadResult too_large_to_read();

// Reads only regular files, since a device or a pipe may never end.
ReadResult read_file(const std::string& path);

// The same for every way to spell a file's path, symbolic links included.
std::string identity_of(const std::string& path);

}  // namespace bhv
