#include "tools/view/version1.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace bhv::view {
namespace {

using namespace recorder;
using vm::TraceKind;

// A converted entry may repeat lines. This stops a forged file that would make it repeat them without end.
constexpr uint64_t kMostGrowth = 256;

void append_text(std::string& bytes, std::string_view text) {
  append_number(bytes, text.size());
  bytes += text;
}

void append_location(std::string& bytes, const vm::Location& location) {
  for (const uint32_t part : {location.file, location.line, location.column}) append_number(bytes, part);
}

void append_line(std::string& bytes, const Line& line) {
  for (const uint32_t part : {uint32_t(line.kind), line.depth, line.number, line.element})
    append_number(bytes, part);
  append_text(bytes, line.name);
  bytes += line.encoded_value;
}

void append_program(std::string& bytes, const RecordedProgram& program) {
  append_number(bytes, program.has_checker_ids ? 1 : 0);
  append_text(bytes, program.source);
  append_number(bytes, program.files.size());
  for (const std::string& file : program.files) append_text(bytes, file);
  append_number(bytes, program.points.size());
  for (const RecordedPoint& point : program.points) {
    append_number(bytes, uint8_t(point.kind));
    append_text(bytes, point.text);
    append_location(bytes, point.location);
    append_number(bytes, point.element);
    append_number(bytes, point.entered_state);
    append_text(bytes, point.state_name);
    append_text(bytes, point.cause);
  }
}

RecordedProgram read_old_program(Decoder decoder) {
  RecordedProgram program{false, std::string(decoder.text())};
  for (uint32_t count = decoder.small(); count > 0; --count) program.files.emplace_back(decoder.text());
  for (uint32_t count = decoder.small(); count > 0; --count)
    program.points.push_back({TraceKind(decoder.number(uint8_t(TraceKind::Value))),
                              std::string(decoder.text()), decoder.location()});
  require(decoder.rest().empty());
  return program;
}

Line read_old_line(Decoder& decoder) {
  Line line = read_line_start(decoder);
  line.name = decoder.text();
  line.encoded_value = decoder.encoded_value();
  if (line.kind == LineKind::Part)
    line.number = uint32_t(part_kind_of(line.name).value_or(PartKind::Interrupt));
  if (line.kind == LineKind::Trait) {
    const auto* found = std::ranges::find(kTraitNames, line.name);
    line.number = found != std::end(kTraitNames) ? uint32_t(found - std::begin(kTraitNames)) : 0;
  }
  return line;
}

std::string key_of(const vm::Location& place) {
  return fmt::format("{}:{}:{}", place.file, place.line, place.column);
}

// "Patrol.Walk (when tired)" becomes "Patrol.Walk" and " (when tired)".
void split_cause(RecordedPoint& point) {
  const size_t start = std::min(point.text.find(" ("), point.text.size());
  point.cause = point.text.substr(start);
  point.text.resize(start);
}

// Takes ":12" off the end of the text. Gives 0 if there is no such number.
uint32_t take_last_number(std::string_view& text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return 0;
  uint32_t number = 0;
  std::from_chars(text.data() + colon + 1, text.data() + text.size(), number);
  text = text.substr(0, colon);
  return number;
}

// From "divide-by-zero at guard.bhv:12:5".
vm::Location location_of_fault(std::string_view text, const std::vector<std::string>& files) {
  constexpr std::string_view kAt = " at ";
  const uint32_t column = take_last_number(text);
  const uint32_t line = take_last_number(text);
  const size_t at = text.find(kAt);
  if (at == std::string_view::npos) return {};
  const auto file = std::ranges::find(files, text.substr(at + kAt.size()));
  return file != files.end() ? vm::Location{uint32_t(file - files.begin()), line, column} : vm::Location();
}

}  // namespace

std::string_view Version1Converter::convert(Chunk type, std::string_view content) {
  Decoder decoder(content);
  output_.clear();
  bytes_read_ += content.size();
  if (type == Chunk::Program) lacks_ids_ = is_old_file_ || decoder.small() == 0;
  if (!lacks_ids_ || (type != Chunk::Program && type != Chunk::Frame)) return content;
  if (type == Chunk::Program) {
    RecordedProgram program = is_old_file_ ? read_old_program(decoder) : read_program(content);
    convert_points(program.points);
    append_program(output_, program);
    files_ = std::move(program.files);
    return output_;
  }
  // The flags, the tick and the clock.
  for (int count = 0; count < 3; ++count) append_number(output_, decoder.number(UINT64_MAX));
  while (!decoder.rest().empty()) {
    convert_entry(decoder);
    require(bytes_written_ + output_.size() <= kMostGrowth * bytes_read_);
  }
  bytes_written_ += output_.size();
  return output_;
}

vm::ElementId Version1Converter::id_for(const std::string& key) {
  return ids_.try_emplace(key, vm::ElementId(ids_.size() + 1)).first->second;
}

void Version1Converter::convert_points(std::vector<RecordedPoint>& points) {
  std::set<std::string> rule_places;
  for (const RecordedPoint& point : points) {
    if (point.kind == TraceKind::Rule) rule_places.insert(key_of(point.location));
  }
  for (RecordedPoint& point : points) {
    const std::string place = key_of(point.location);
    std::string key = place;
    if (point.kind <= TraceKind::Variant && point.text.empty()) {
      point.kind = rule_places.contains(place) ? TraceKind::Held : TraceKind::Begin;
    } else if (point.kind == TraceKind::State) {
      split_cause(point);
      // The others read "Patrol fails" or "Patrol.Walk is interrupted".
      if (point.text.find(' ') == std::string::npos) {
        point.state_name = point.text;
        point.entered_state = id_for("entered at " + place);
      }
    } else if (point.kind == TraceKind::Variant) {
      split_cause(point);
      key = "variant " + point.text;
    } else if (point.kind == TraceKind::List) {
      // The cells of one entry have the same place.
      key += " " + point.text;
    } else if (const size_t colon = point.text.find(": ");
               point.kind == TraceKind::Rule && colon != std::string::npos) {
      point.state_name = point.text.substr(0, colon);
      point.text.erase(0, colon + 2);
    } else if (point.kind == TraceKind::Rejection && point.text == "its condition is false") {
      point.kind = TraceKind::FalseCondition;
    }
    if (point.kind != TraceKind::Value) point.element = id_for(key);
  }
}

void Version1Converter::convert_entry(Decoder& decoder) {
  const uint32_t agent = decoder.small();
  uint32_t flags = decoder.small();
  std::vector<Line>& lines = lines_[agent];
  const std::string_view kind = (flags & kAfresh) != 0 ? decoder.text() : "";
  if ((flags & kAfresh) != 0) lines.clear();
  Splice splice;
  if ((flags & kSplice) != 0) splice = apply_splice(decoder, lines, is_old_file_ ? read_old_line : read_line);

  // A change of variant is only a change of value here, but it gives the behavior and its state other ids.
  bool may_need_ids = (flags & kSplice) != 0;
  const std::string_view before_changes = decoder.rest();
  for (uint32_t count = (flags & kChanges) != 0 ? decoder.small() : 0; count > 0; --count) {
    const uint32_t index = decoder.small();
    require(index < lines.size());
    lines[index].encoded_value = decoder.encoded_value();
    may_need_ids = may_need_ids || lines[index].kind == LineKind::Behavior;
  }
  const std::string_view changes = decoder.read_since(before_changes);
  if (may_need_ids && assign_ids(lines, splice)) flags |= kSplice;

  append_number(output_, agent);
  append_number(output_, flags);
  if ((flags & kAfresh) != 0) append_text(output_, kind);
  if ((flags & kSplice) != 0) {
    for (const size_t part : {splice.start, splice.removed, splice.added}) append_number(output_, part);
    for (size_t index = 0; index < splice.added; ++index) append_line(output_, lines[splice.start + index]);
  }
  output_ += changes;
  if ((flags & kEvents) != 0) {
    const std::string_view events = decoder.text();
    append_text(output_, is_old_file_ ? convert_events(Decoder(events)) : std::string(events));
  }
  if ((flags & kGone) != 0) lines_.erase(agent);
}

vm::ElementId Version1Converter::id_of_scope(const Line& line, vm::ElementId parent) {
  if (line.kind == LineKind::State) return id_for(fmt::format("state {} of {}", line.name, parent));
  if (line.kind == LineKind::List) return id_for("list " + line.name);
  // The variant's trace point has the same key. Private behaviors may share a name, but not a number.
  const std::string key =
      fmt::format("variant {}{}{}", line.name, line.value().empty() ? "" : " as ", line.value());
  const auto [id, number] = *behavior_numbers_.try_emplace(id_for(key), line.number).first;
  return number == line.number ? id : id_for(fmt::format("{} #{}", key, line.number));
}

// Widens the splice so that it contains each line whose id changes. Gives whether any did.
bool Version1Converter::assign_ids(std::vector<Line>& lines, Splice& splice) {
  bool has_changed = false;
  for_each_scope(lines, [&](Line& line, vm::ElementId parent) {
    const vm::ElementId id = id_of_scope(line, parent);
    if (std::exchange(line.element, id) == id) return;
    has_changed = true;
    const auto index = size_t(&line - lines.data());
    if (splice.removed + splice.added == 0) splice.start = index;
    const size_t start = std::min(splice.start, index);
    const size_t size = std::max(splice.start + splice.added, index + 1) - start;
    splice = {start, splice.removed + size - splice.added, size};
  });
  return has_changed;
}

std::string Version1Converter::convert_events(Decoder events) const {
  std::string bytes;
  while (!events.rest().empty()) {
    const std::string_view start = events.rest();
    const uint32_t code = events.small();
    const std::string_view text = events.value();
    bytes += events.read_since(start);
    if (code == uint8_t(Event::Fault)) append_location(bytes, location_of_fault(text, files_));
  }
  return bytes;
}

}  // namespace bhv::view
