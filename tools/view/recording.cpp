#include "tools/view/recording.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "runtime/debug/format.h"
#include "tools/view/encoding.h"
#include "tools/view/version1.h"
#include "vm/bytecode/format.h"
#include "vm/support/memory.h"

namespace bhv::view {
namespace {

using namespace recorder;

void check_location(const vm::Location& location, const RecordedProgram& program) {
  require(location.line == 0 || location.file < program.files.size());
}

// The innermost state, or else behavior, or else activity. Of parallel parts it is the first one's.
std::string label_of(const std::vector<Line>& lines) {
  std::string label;
  std::string_view behavior;
  bool has_state = false;
  uint64_t depth = 0;
  for (const Line& line : lines) {
    if (line.kind == LineKind::Status) return line.name;
    if (line.kind > LineKind::Part) continue;
    if (line.depth < depth++) break;
    if (line.kind == LineKind::Behavior) behavior = line.name;
    if (line.kind == LineKind::State) {
      label = fmt::format("{}.{}", behavior, line.name);
      has_state = true;
    } else if (!has_state && (behavior.empty() || line.kind == LineKind::Behavior)) {
      const bool is_manager = line.kind == LineKind::Part && line.number == uint32_t(PartKind::Manager);
      label = is_manager ? "" : line.name;
    }
  }
  return label.empty() ? "idle" : label;
}

class Reader {
 public:
  // Gives false for the last chunk.
  bool read(Chunk type, std::string_view content) {
    Decoder decoder(content);
    if (type == Chunk::Program) {
      add_program(std::string(content));
    } else if (type == Chunk::Frame) {
      frame(decoder);
    } else {
      require(type == Chunk::End && content.empty());
    }
    return type != Chunk::End;
  }

  const RecordedProgram* program() const {
    return recording.programs.empty() ? nullptr : &recording.programs[program_];
  }

  Recording recording;

 private:
  struct Present {
    uint32_t track = 0;
    uint32_t last_frame = 0;
    std::vector<Line> lines;
    std::optional<std::vector<std::string>> last_faults;  // among its last events, if it has had any
  };

  uint32_t current_frame() const { return uint32_t(recording.frames.size() - 1); }

  void add_program(const std::string& content) {
    needs_key_frame_ = true;
    if (const auto known = program_numbers_.find(content); known != program_numbers_.end()) {
      program_ = known->second;
      return;
    }
    recording.programs.push_back(read_program(content));
    program_ = program_numbers_[content] = uint32_t(recording.programs.size() - 1);
  }

  void frame(Decoder& decoder) {
    const auto flags = uint8_t(decoder.number(2 * kAfterReload - 1));
    const bool is_key = (flags & kKeyFrame) != 0;
    require(!recording.programs.empty() && (is_key || !needs_key_frame_));
    needs_key_frame_ = false;
    recording.frames.push_back({decoder.number(UINT64_MAX), decoder.number(INT64_MAX), flags, program_});
    while (!decoder.rest().empty()) entry(decoder, is_key);
    if (!is_key) return;
    std::erase_if(present_, [&](const auto& each) {
      if (each.second.last_frame != current_frame()) vanish(each.second);
      return each.second.last_frame != current_frame();
    });
  }

  void entry(Decoder& decoder, bool is_key) {
    const uint32_t number = decoder.small();
    const std::string_view bytes = decoder.rest();
    const auto flags = uint8_t(decoder.number(2 * kGone - 1));
    const auto known = present_.find(number);
    require(known == present_.end() || known->second.last_frame != current_frame());
    require((flags & kAfresh) != 0 || (known != present_.end() && !is_key));
    Present& subject = (flags & kAfresh) != 0 ? begin_afresh(number, decoder.text()) : known->second;
    subject.last_frame = current_frame();
    if ((flags & kSplice) != 0) splice(decoder, subject.lines);
    for (uint32_t count = (flags & kChanges) != 0 ? decoder.small() : 0; count > 0; --count) {
      require(decoder.small() < subject.lines.size());
      decoder.value();
    }
    if ((flags & kEvents) != 0) subject.last_faults = faults_among(Decoder(decoder.text()));
    if ((flags & (kEvents | kSameEvents)) != 0) {
      require(subject.last_faults.has_value());
      for (const std::string& text : *subject.last_faults)
        recording.faults.push_back({current_frame(), subject.track, text});
    }

    Track& track = recording.tracks[subject.track];
    append_number(track.entries, current_frame());
    track.entries += bytes.substr(0, bytes.size() - decoder.rest().size());
    if ((flags & kGone) != 0) {
      set_label(track, Track::kAbsent);
      present_.erase(number);
    } else if ((flags & (kAfresh | kSplice)) != 0 && number != 0) {
      const auto [label, is_new] =
          label_numbers_.try_emplace(label_of(subject.lines), int32_t(recording.labels.size()));
      if (is_new) recording.labels.push_back(label->first);
      set_label(track, label->second);
    }
  }

  // After a load, a number may belong to an agent of another kind.
  Present& begin_afresh(uint32_t number, std::string_view kind) {
    const auto [track, is_new] =
        track_numbers_.try_emplace({number, std::string(kind)}, uint32_t(recording.tracks.size()));
    if (is_new) recording.tracks.push_back({number, std::string(kind)});
    const auto earlier = present_.find(number);
    if (earlier != present_.end() && earlier->second.track != track->second) vanish(earlier->second);
    return present_[number] = {track->second};
  }

  void vanish(const Present& subject) {
    Track& track = recording.tracks[subject.track];
    append_number(track.entries, current_frame());
    append_number(track.entries, kGone);
    set_label(track, Track::kAbsent);
  }

  void set_label(Track& track, int32_t label) const {
    if (track.spans.empty() || track.spans.back().label != label)
      track.spans.push_back({current_frame(), label});
  }

  void splice(Decoder& decoder, std::vector<Line>& lines) {
    apply_splice(decoder, lines, read_line);
    auto& scopes = recording.programs[program_].scopes;
    for_each_scope(lines, [&](const Line& line, vm::ElementId parent) {
      if (!scopes.contains(line.element))
        scopes[line.element] = {line.kind, line.name, std::string(line.value()), line.number, parent};
    });
  }

  std::vector<std::string> faults_among(Decoder events) const {
    std::vector<std::string> faults;
    while (!events.rest().empty()) {
      const uint64_t code = events.number(kFirstPointEvent + recording.programs[program_].points.size() - 1);
      require(code <= uint8_t(Event::Unheard) || code >= kFirstPointEvent);
      const std::string_view text = events.value();
      if (code != uint8_t(Event::Fault)) continue;
      check_location(events.location(), recording.programs[program_]);
      faults.emplace_back(text);
    }
    return faults;
  }

  std::map<std::string, uint32_t> program_numbers_;
  std::map<std::pair<uint32_t, std::string>, uint32_t> track_numbers_;
  std::map<std::string, int32_t> label_numbers_;
  std::map<uint32_t, Present> present_;
  uint32_t program_ = 0;
  bool needs_key_frame_ = true;
};

// Gives what is wrong with the first bytes of a file, if anything.
std::string problem_of_header(std::string_view header) {
  if (header.size() < sizeof kFileHeader || !starts_like_recording(header)) return "this is not a recording";
  const auto version = vm::read<uint32_t>(&header[kMagicSize]);
  const auto known = vm::read<uint32_t>(&kFileHeader[kMagicSize]);
  if (version != 0 && version <= known) return "";
  return fmt::format("the recording has version {}, and this bhv reads versions 1 to {}", version, known);
}

}  // namespace

struct RecordingReader::State {
  std::optional<Version1Converter> converter;
  Reader reader;
  std::string pending;
  uint64_t offset = 0;  // of the pending bytes
  bool has_ended = false;
  bool is_damaged = false;
};

RecordingReader::RecordingReader() : state_(std::make_unique<State>()) {}
RecordingReader::~RecordingReader() = default;

Recording& RecordingReader::recording() { return state_->reader.recording; }
const RecordedProgram* RecordingReader::program() const { return state_->reader.program(); }

std::string RecordingReader::problem() const {
  return state_->has_ended ? ""
                           : fmt::format("is {} after byte {}", state_->is_damaged ? "damaged" : "cut short",
                                         state_->offset);
}

bool RecordingReader::add(std::string_view bytes) {
  auto& [converter, reader, pending, offset, has_ended, is_damaged] = *state_;
  if (has_ended || is_damaged) return !is_damaged;
  std::string_view rest = pending += bytes;
  try {
    if (!converter && rest.size() >= sizeof kFileHeader) {
      require(problem_of_header(rest).empty());
      converter.emplace(vm::read<uint32_t>(&rest[kMagicSize]));
      rest.remove_prefix(sizeof kFileHeader);
    }
    while (converter && !has_ended && rest.size() >= kChunkHeaderSize &&
           rest.size() - kChunkHeaderSize >= vm::read<uint32_t>(&rest[kChunkSizeOffset])) {
      const std::string_view content =
          rest.substr(kChunkHeaderSize, vm::read<uint32_t>(&rest[kChunkSizeOffset]));
      require(vm::checksum({reinterpret_cast<const uint8_t*>(content.data()), content.size()}) ==
              vm::read<uint32_t>(&rest[kChunkChecksumOffset]));
      has_ended = !reader.read(Chunk(rest[0]), converter->convert(Chunk(rest[0]), content));
      rest.remove_prefix(kChunkHeaderSize + content.size());
    }
  } catch (const Malformed&) {
    is_damaged = true;
  }
  offset += pending.size() - rest.size();
  pending.erase(0, pending.size() - rest.size());
  return !is_damaged;
}

RecordedProgram read_program(std::string_view content) {
  Decoder decoder(content);
  RecordedProgram program{decoder.number(1) != 0, std::string(decoder.text())};
  for (uint32_t count = decoder.small(); count > 0; --count) program.files.emplace_back(decoder.text());
  for (uint32_t count = decoder.small(); count > 0; --count) {
    program.points.push_back({vm::TraceKind(decoder.number(uint8_t(vm::kLastTraceKind))),
                              std::string(decoder.text()), decoder.location(), decoder.small(),
                              decoder.small(), std::string(decoder.text()), std::string(decoder.text())});
    check_location(program.points.back().location, program);
  }
  require(decoder.rest().empty());
  return program;
}

bool starts_like_recording(std::string_view bytes) {
  return bytes.starts_with(std::string_view(reinterpret_cast<const char*>(kFileHeader), kMagicSize));
}

std::optional<Recording> read_recording(std::istream& input, std::string& error) {
  std::string block(size_t{1} << 20, '\0');
  const auto next_block = [&] {
    return std::string_view(block.data(), size_t(input.read(block.data(), std::ssize(block)).gcount()));
  };
  std::string_view bytes = next_block();
  error = problem_of_header(bytes);
  if (!error.empty()) return std::nullopt;
  RecordingReader reader;
  while (!bytes.empty() && reader.add(bytes)) bytes = next_block();
  const std::string problem = reader.problem();
  Recording& recording = reader.recording();
  if (recording.programs.empty()) {
    error = fmt::format("the recording {}, and holds no program", problem.empty() ? "ends at once" : problem);
    return std::nullopt;
  }
  if (!problem.empty()) {
    recording.cut =
        fmt::format("the recording {}, and {}", problem,
                    recording.frames.empty() ? "holds no tick"
                                             : fmt::format("ends at tick {}", recording.frames.back().tick));
  }
  return std::move(recording);
}

}  // namespace bhv::view
