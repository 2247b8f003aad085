#include "tools/bind/quoting.h"

#include <fmt/core.h>

#include <cstdint>

#include "compiler/front/source/diagnostics.h"

#include "bhv/ids.h"

namespace bhv::bind {

std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    // A `?` could begin a trigraph. Unlike a hexadecimal escape, three octal digits cannot swallow a fourth.
    if (letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?') {
      quoted += letter;
    } else {
      quoted += fmt::format("\\{:03o}", uint8_t(letter));
    }
  }
  return quoted + '"';
}

std::string comment(std::string_view text) {
  std::string safe = "/* ";
  for (const char letter : printable(text)) {
    const std::string pair{safe.back(), letter};
    if (pair == "*/" || pair == "/*" || pair == "??") safe += ' ';
    safe += letter;
  }
  return safe + " */";
}

std::string id_literal(const std::string& spelling) {
  return fmt::format("0x{:016X}ULL", bhv_id_of(spelling.c_str()));
}

}  // namespace bhv::bind
