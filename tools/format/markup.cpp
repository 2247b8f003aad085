#include "tools/format/markup.h"

#include <fmt/core.h>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/source/encoding.h"

namespace bhv::format {

std::string xml_text(std::string_view text) {
  const std::string visible = printable(text);
  std::string escaped;
  for (std::string_view rest = visible; !rest.empty();) {
    const std::string_view before = rest;
    switch (const int32_t code_point = take_code_point(rest)) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case 0xFFFE:
      case 0xFFFF: escaped += fmt::format("&lt;U+{:04X}&gt;", code_point); break;
      default: escaped += before.substr(0, before.size() - rest.size());
    }
  }
  return escaped;
}

}  // namespace bhv::format
