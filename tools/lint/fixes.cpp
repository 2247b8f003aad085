// Edits in a file as it was saved.
#include <algorithm>

#include "tools/lint/lint.h"

namespace bhv::lint {
namespace {

// Steps through the bytes, and keeps count of the decoded text that they stand for.
class SavedText {
 public:
  explicit SavedText(std::string_view bytes)
      : bytes_(bytes),
        is_big_endian_(bytes.starts_with("\xFE\xFF")),
        width_(is_big_endian_ || bytes.starts_with("\xFF\xFE") ? 2 : 1) {
    const std::string mark = width_ == 2 ? std::string(bytes.substr(0, 2)) : "\xEF\xBB\xBF";
    while (bytes.substr(at_).starts_with(mark)) at_ += mark.size();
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

  std::string encode(std::string_view ascii) const {
    std::string bytes;
    for (const char& letter : ascii) {
      for (const char each : letter == '\n' ? line_end_ : std::string_view(&letter, 1)) {
        bytes.append(width_, '\0');
        bytes[bytes.size() - (is_big_endian_ ? 1 : width_)] = each;
      }
    }
    return bytes;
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

std::string apply_fixes(std::string_view bytes, std::span<const Replacement> fixes) {
  std::vector<Replacement> ordered(fixes.begin(), fixes.end());
  std::ranges::stable_sort(ordered, {}, [](const Replacement& each) { return each.range.begin; });
  SavedText saved(bytes);
  std::string result;
  size_t copied = 0;
  uint32_t edited = 0;
  for (const Replacement& fix : ordered) {
    if (fix.range.begin < edited) continue;
    result.append(bytes.substr(copied, saved.byte_of(fix.range.begin) - copied))
        .append(saved.encode(fix.text));
    copied = saved.byte_of(fix.range.end);
    edited = fix.range.end;
  }
  return result.append(bytes.substr(copied));
}

}  // namespace bhv::lint
