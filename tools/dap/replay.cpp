#include "tools/dap/replay.h"

#include <fmt/core.h>

#include "runtime/state/value_text.h"

namespace bhv::dap {

using namespace recorder;
using vm::TraceKind;

std::string text_of_value(std::string_view encoded) {
  if (uint8_t(encoded[0]) >= kTextValue) return std::string(view::Decoder(encoded).value());
  runtime::TextBuffer text(vm::system_allocator());
  for (size_t at = 1; at < encoded.size(); at += sizeof(float))
    runtime::print_float(vm::read<float>(&encoded[at]), text << (at > 1 ? ", " : ""));
  return encoded[0] == kFloatValue ? text.c_str() : fmt::format("({})", text.c_str());
}

// The reader of the recording has checked the entries.
void TrackReader::read_entry(view::Decoder& decoder) {
  const uint32_t frame = decoder.small();
  const uint32_t flags = decoder.small();
  if ((flags & kAfresh) != 0) decoder.text();
  if ((flags & kAfresh) != 0) lines_.clear();
  if ((flags & kSplice) != 0) apply_splice(decoder, lines_, view::read_line);
  for (uint32_t count = (flags & kChanges) != 0 ? decoder.small() : 0; count > 0; --count) {
    view::Line& line = lines_[decoder.small()];
    line.encoded_value = decoder.encoded_value();
  }
  if ((flags & kEvents) != 0) events_ = decoder.text();
  if ((flags & (kEvents | kSameEvents)) != 0) frame_of_events_ = frame;
  if ((flags & kGone) != 0) lines_.clear();
}

void TrackReader::read_steps(const view::RecordedProgram& program) {
  for (view::Decoder decoder(events_); !decoder.rest().empty();) {
    const uint32_t code = decoder.small();
    const std::string value = text_of_value(decoder.encoded_value());
    if (code == uint8_t(Event::Fault))
      steps_.push_back({nullptr, true, "fault " + value, decoder.location()});
    if (code == uint8_t(Event::Start)) steps_.push_back({nullptr, false, "start " + value});
    if (code < kFirstPointEvent || code - kFirstPointEvent >= program.points.size()) continue;
    const view::RecordedPoint& point = program.points[code - kFirstPointEvent];
    Step* last = steps_.empty() ? nullptr : &steps_.back();
    if (point.kind == TraceKind::Value && last != nullptr) last->values.emplace_back(point.text, value);
    if (point.kind == TraceKind::Rule || point.kind == TraceKind::Check)
      steps_.push_back({&point, false, "check " + point.text});
    if (point.kind == TraceKind::List || point.kind == TraceKind::Task)
      steps_.push_back({&point, false, "choose " + point.text});
    if (point.kind == TraceKind::Begin) steps_.push_back({&point, false, "enter"});
    if (point.kind != TraceKind::Held) continue;
    const bool was_checked =
        last != nullptr && last->point != nullptr && last->point->element == point.element;
    steps_.push_back({&point,
                      false,
                      was_checked ? "fire " + last->point->text : "fire",
                      {},
                      was_checked ? last->values : decltype(last->values)()});
  }
}

void TrackReader::seek(const view::Recording& recording, size_t track, size_t frame) {
  if (frame < frame_) *this = {};
  frame_ = frame;
  const std::string_view entries = recording.tracks[track].entries;
  for (view::Decoder decoder(entries.substr(offset_));
       !decoder.rest().empty() && view::Decoder(decoder).small() <= frame;) {
    read_entry(decoder);
    offset_ = entries.size() - decoder.rest().size();
  }
  steps_.clear();
  if (frame_of_events_ == frame) read_steps(recording.programs[recording.frames[frame].program]);
}

}  // namespace bhv::dap
