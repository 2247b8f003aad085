// The small parts of a recording: numbers, texts, values and lines.
#pragma once

#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/debug/format.h"
#include "vm/bytecode/module.h"
#include "vm/support/leb128.h"

namespace bhv::view {

struct Malformed {};

inline void require(bool holds) {
  if (!holds) throw Malformed();
}

// Throws Malformed.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view take(uint64_t size) {
    require(size <= rest_.size());
    return std::exchange(rest_, rest_.substr(size)).substr(0, size);
  }

  uint64_t number(uint64_t most) {
    size_t size = 0;
    const std::optional<uint64_t> value =
        vm::read_leb128({reinterpret_cast<const uint8_t*>(rest_.data()), rest_.size()}, size);
    require(value && *value <= most);
    take(size);
    return *value;
  }

  uint32_t small() { return uint32_t(number(UINT32_MAX)); }
  std::string_view text() { return take(small()); }

  vm::Location location() { return {small(), small(), small()}; }

  // The bytes that were read since `rest()` gave `earlier`.
  std::string_view read_since(std::string_view earlier) const {
    return earlier.substr(0, earlier.size() - rest_.size());
  }

  std::string_view encoded_value() {
    const std::string_view start = rest_;
    value();
    return read_since(start);
  }

  // Empty for a float or a vector.
  std::string_view value() {
    const uint32_t tag = small();
    if (tag >= recorder::kTextValue) return take(tag - recorder::kTextValue);
    take(tag == recorder::kFloatValue ? 4 : 12);
    return {};
  }

 private:
  std::string_view rest_;
};

inline void append_number(std::string& bytes, uint64_t value) {
  vm::write_leb128(value, [&](uint8_t byte) { bytes += char(byte); });
}

struct Line {
  recorder::LineKind kind = recorder::LineKind::Behavior;
  uint32_t depth = 0;
  uint32_t number = 0;
  vm::ElementId element = 0;
  std::string name;
  std::string encoded_value;

  // Empty for a float or a vector.
  std::string_view value() const { return Decoder(encoded_value).value(); }
};

// Reads the first three fields of a line.
inline Line read_line_start(Decoder& decoder) {
  constexpr uint64_t kDeepestLine = 1 << 16;
  return {recorder::LineKind(decoder.number(uint8_t(recorder::LineKind::Member))),
          uint32_t(decoder.number(kDeepestLine)), decoder.small()};
}

inline Line read_line(Decoder& decoder) {
  Line line = read_line_start(decoder);
  line.element = decoder.small();
  line.name = decoder.text();
  line.encoded_value = decoder.encoded_value();
  return line;
}

struct Splice {
  size_t start = 0;
  size_t removed = 0;
  size_t added = 0;
};

// Reads a splice, and applies it to `lines`.
inline Splice apply_splice(Decoder& decoder, std::vector<Line>& lines, Line (&read)(Decoder&)) {
  const auto start = ptrdiff_t(decoder.number(lines.size()));
  const auto removed = ptrdiff_t(decoder.number(lines.size() - start));
  std::vector<Line> added;
  for (uint32_t count = decoder.small(); count > 0; --count) added.push_back(read(decoder));
  lines.insert(lines.erase(lines.begin() + start, lines.begin() + start + removed),
               std::make_move_iterator(added.begin()), std::make_move_iterator(added.end()));
  return {size_t(start), size_t(removed), added.size()};
}

// Calls `visit(line, parent)` for the line of each behavior, state and list. `parent` is the element id of
// the activity around it, or 0. `visit` may change the line's element id.
template <class Visit>
void for_each_scope(std::vector<Line>& lines, Visit visit) {
  std::vector<const Line*> around;
  for (Line& line : lines) {
    if (line.kind > recorder::LineKind::Part) continue;
    while (!around.empty() && around.back()->depth >= line.depth) around.pop_back();
    if (line.kind <= recorder::LineKind::List) visit(line, around.empty() ? 0 : around.back()->element);
    around.push_back(&line);
  }
}

}  // namespace bhv::view
