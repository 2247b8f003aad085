#include "compiler/front/source/encoding.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "compiler/front/source/files.h"

namespace bhv {
namespace {

constexpr int32_t kByteOrderMark = 0xFEFF;
// A file in the wrong encoding has one cause, however many lines show it.
constexpr int kMostReports = 10;

int32_t take_utf16(std::string_view& bytes, bool is_big_endian) {
  const auto unit = [&](size_t at) {
    const int32_t first = uint8_t(bytes[at]);
    const int32_t second = uint8_t(bytes[at + 1]);
    return is_big_endian ? first * 256 + second : second * 256 + first;
  };
  if (bytes.size() < 2) {
    bytes = {};
    return kInvalidByte;
  }
  const int32_t lead = unit(0);
  bytes.remove_prefix(2);
  if (lead < 0xD800 || lead > 0xDFFF) return lead;
  if (lead > 0xDBFF || bytes.size() < 2 || unit(0) < 0xDC00 || unit(0) > 0xDFFF) return kInvalidByte;
  const int32_t trail = unit(0);
  bytes.remove_prefix(2);
  return 0x10000 + (lead - 0xD800) * 0x400 + (trail - 0xDC00);
}

void append(std::string& text, int32_t code_point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code_point, bytes.data()));
}

bool is_plain(char byte) { return uint8_t(byte) < 0x80 && byte != '\r' && byte != '\0'; }

}  // namespace

int32_t take_code_point(std::string_view& text) {
  int32_t code_point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       utf8proc_ssize_t(text.size()), &code_point);
  text.remove_prefix(length > 0 ? size_t(length) : 1);
  return length > 0 ? code_point : kInvalidByte;
}

DecodedText decode(std::string bytes, uint32_t file, Diagnostics& diagnostics) {
  if (bytes.size() > kMaxSourceBytes) {
    diagnostics.error(Code::TooLarge, {file, 0, 0},
                      fmt::format("this file is larger than {} MiB", kMaxSourceBytes >> 20));
    return {"", DecodedText::Quality::NotText};
  }
  if (std::ranges::all_of(bytes, is_plain)) return {std::move(bytes)};

  std::string_view rest = bytes;
  const bool is_big_endian = rest.starts_with("\xFE\xFF");
  const bool is_utf16 = is_big_endian || rest.starts_with("\xFF\xFE");
  const bool has_zero_byte = !is_utf16 && rest.find('\0') != std::string_view::npos;
  DecodedText result;
  std::string& text = result.text;
  int reports = 0;
  bool line_is_reported = false;
  int32_t previous = 0;
  while (!rest.empty()) {
    const auto first_byte = uint8_t(rest[0]);
    const int32_t code_point = is_utf16 ? take_utf16(rest, is_big_endian) : take_code_point(rest);
    const auto at = uint32_t(text.size());
    if (code_point == 0) {
      text += kReplacementCharacter;
      diagnostics
          .error(Code::Encoding, {file, at, uint32_t(text.size())},
                 "this is not a text file: it has a zero byte")
          .with_help("if it is UTF-16 without a byte order mark, save it as UTF-8");
      result.quality = DecodedText::Quality::NotText;
      break;
    }
    if (code_point == kInvalidByte) {
      text += kReplacementCharacter;
      result.quality = DecodedText::Quality::Damaged;
      if (!line_is_reported && !has_zero_byte && ++reports <= kMostReports) {
        diagnostics
            .error(Code::Encoding, {file, at, uint32_t(text.size())},
                   is_utf16 ? "this is not valid UTF-16"
                            : fmt::format("the byte 0x{:02X} is not valid UTF-8", first_byte))
            .with_help(is_utf16 ? "save the file as UTF-8"
                                : "the file may be in Windows-1252 or Latin-1; save it as UTF-8");
      }
      line_is_reported = true;
    } else if (code_point == '\r' || code_point == '\n') {
      if (code_point == '\r' || previous != '\r') text += '\n';
      line_is_reported = false;
    } else if (code_point != kByteOrderMark || !text.empty()) {
      append(text, code_point);
    }
    previous = code_point;
  }
  return result;
}

}  // namespace bhv
