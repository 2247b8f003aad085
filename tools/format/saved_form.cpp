#include "tools/format/saved_form.h"

#include <algorithm>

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

// Steps through the bytes, and keeps count of the decoded text that they stand for.
class SavedText {
 public:
  explicit SavedText(std::string_view bytes)
      : bytes_(bytes),
        is_big_endian_(bytes.starts_with(kBigEndianMark)),
        width_(is_big_endian_ || bytes.starts_with(kLittleEndianMark) ? 2 : 1) {
    while (!mark().empty() && bytes.substr(at_).starts_with(mark())) at_ += mark().size();
    size_t end = at_;
    while (end < bytes.size() && unit(end) != '\r' && unit(end) != '\n') end += width_;
    if (unit(end) == '\r') line_end_ = unit(end + width_) == '\n' ? "\r\n" : "\r";
  }

  // Only moves forward.
  size_t byte_of(uint32_t offset) {
    while (offset_ < offset && at_ < bytes_.size()) {
      const uint32_t value = unit(at_);
      at_ += value == '\r' && unit(at_ + width_) == '\n' ? 2 * width_ : width_;
      offset_ += width_ == 1 ? 1 : utf8_size(value);
    }
    return at_;
  }

  std::string encode(std::string_view text) const {
    std::string plain;
    for (const char& letter : text) plain += letter == '\n' ? line_end_ : std::string_view(&letter, 1);
    return width_ == 2 ? to_utf16(plain, is_big_endian_) : plain;
  }

  // The byte order mark, if there is one.
  std::string_view mark() const {
    return bytes_.substr(0, width_ == 2 ? 2 : bytes_.starts_with(kUtf8Mark) ? 3 : 0);
  }

 private:
  uint32_t unit(size_t at) const {
    if (at + width_ > bytes_.size()) return 0;
    const uint32_t first = uint8_t(bytes_[at]);
    if (width_ == 1) return first;
    const uint32_t second = uint8_t(bytes_[at + 1]);
    return is_big_endian_ ? first * 256 + second : second * 256 + first;
  }

  // Each half of a surrogate pair counts for half of its four bytes.
  static uint32_t utf8_size(uint32_t utf16) {
    if (utf16 < 0x80) return 1;
    return utf16 < 0x800 || (utf16 >= 0xD800 && utf16 <= 0xDFFF) ? 2 : 3;
  }

  std::string_view bytes_;
  bool is_big_endian_;
  size_t width_;
  std::string_view line_end_ = "\n";
  size_t at_ = 0;
  uint32_t offset_ = 0;
};

}  // namespace

std::string saved_like(std::string_view original, std::string_view text) {
  const SavedText saved(original);
  return std::string(saved.mark()) + saved.encode(text);
}

std::string apply_edits(std::string_view bytes, std::span<const Replacement> edits) {
  std::vector<Replacement> ordered(edits.begin(), edits.end());
  std::ranges::stable_sort(ordered, {}, [](const Replacement& each) { return each.range.begin; });
  SavedText saved(bytes);
  std::string result;
  size_t copied = 0;
  uint32_t edited = 0;
  for (const Replacement& edit : ordered) {
    if (edit.range.begin < edited) continue;
    result.append(bytes.substr(copied, saved.byte_of(edit.range.begin) - copied))
        .append(saved.encode(edit.text));
    copied = saved.byte_of(edit.range.end);
    edited = edit.range.end;
  }
  return result.append(bytes.substr(copied));
}

}  // namespace bhv::format
