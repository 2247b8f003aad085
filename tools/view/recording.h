// Reads a .bhvr file, which need not be trusted, and sorts it by agent.
#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "vm/bytecode/module.h"

namespace bhv::view {

struct RecordedPoint {
  vm::TraceKind kind;
  std::string text;
  vm::Location location;
};

struct RecordedProgram {
  std::string source;              // as the game gave it; may be empty
  std::vector<std::string> files;  // none if it was stripped
  std::vector<RecordedPoint> points;
};

struct RecordedFrame {
  uint64_t tick;
  uint64_t now;
  uint8_t flags;
  uint32_t program;
};

// All of one agent, or of the boards and groups.
struct Track {
  static constexpr int32_t kAbsent = -1;

  // It lasts until the next.
  struct Span {
    uint32_t frame;
    int32_t label;
  };

  uint32_t number = 0;
  std::string kind;
  std::string entries;  // as in the file and checked, but each starts with its frame in place of `number`
  std::vector<Span> spans;
};

struct RecordedFault {
  uint32_t frame;
  uint32_t track;
  std::string text;
};

struct Recording {
  std::vector<RecordedProgram> programs;
  std::vector<RecordedFrame> frames;
  std::vector<Track> tracks;
  std::vector<std::string> labels;  // what agents were busy with, such as "Patrol.Walk"
  std::vector<RecordedFault> faults;
  std::string cut;  // why it ends early, if it does
};

bool starts_like_recording(std::string_view bytes);

// Gives nothing, and the cause in `error`, if not even the program can be read.
std::optional<Recording> read_recording(std::istream& input, std::string& error);

}  // namespace bhv::view
