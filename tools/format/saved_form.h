// Writing text back the way that an editor saved it.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/front/source/diagnostics.h"

namespace bhv::format {

// `text` with the encoding and byte order mark of `original`, and with the kind of its first line end.
std::string saved_like(std::string_view original, std::string_view text);

// Edits a file's bytes as they were saved, and keeps their encoding and line ends. The ranges are in the
// decoded text. An edit that overlaps an earlier one is left out.
std::string apply_edits(std::string_view bytes, std::span<const Replacement> edits);

}  // namespace bhv::format
