#include "tools/format/saved_form.h"

#include "compiler/front/source/encoding.h"

namespace bhv::format {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
constexpr std::string_view kBigEndianMark = "\xFE\xFF";
constexpr std::string_view kLittleEndianMark = "\xFF\xFE";

std::string to_utf16(std::string_view text, bool is_big_endian) {
  std::string bytes;
  const auto add = [&](int32_t unit) {
    bytes += char(is_big_endian ? unit / 256 : unit % 256);
    bytes += char(is_big_endian ? unit % 256 : unit / 256);
  };
  while (!text.empty()) {
    const int32_t code_point = take_code_point(text);
    if (code_point >= 0x10000) add(0xD800 + (code_point - 0x10000) / 0x400);
    add(code_point >= 0x10000 ? 0xDC00 + code_point % 0x400 : code_point);
  }
  return bytes;
}

}  // namespace

std::string saved_like(std::string_view original, std::string_view text) {
  const bool is_big_endian = original.starts_with(kBigEndianMark);
  const bool is_utf16 = is_big_endian || original.starts_with(kLittleEndianMark);
  const auto encoded = [&](std::string_view plain) {
    return is_utf16 ? to_utf16(plain, is_big_endian) : std::string(plain);
  };
  const std::string feed = encoded("\n");
  const std::string carriage_return = encoded("\r");
  std::string_view rest = original;
  while (rest.size() >= feed.size() && !rest.starts_with(feed) && !rest.starts_with(carriage_return))
    rest.remove_prefix(feed.size());
  std::string_view line_end = "\n";
  if (rest.starts_with(carriage_return)) line_end = rest.starts_with(carriage_return + feed) ? "\r\n" : "\r";

  std::string result(is_utf16 || original.starts_with(kUtf8Mark) ? kUtf8Mark : "");
  for (const char& letter : text) result += letter == '\n' ? line_end : std::string_view(&letter, 1);
  return encoded(result);
}

}  // namespace bhv::format
