// Writing text back the way that an editor saved it.
#pragma once

#include <string>
#include <string_view>

namespace bhv::format {

// `text` with the encoding and byte order mark of `original`, and with the kind of its first line end.
std::string saved_like(std::string_view original, std::string_view text);

}  // namespace bhv::format
