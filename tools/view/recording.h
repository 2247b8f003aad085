// Reads a .bhvr file, which need not be trusted, and sorts it by agent.
#pragma once

#include <cstdint>
#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/debug/format.h"
#include "vm/bytecode/module.h"

namespace bhv::view {

// vm::TracePoint describes the fields.
struct RecordedPoint {
  vm::TraceKind kind;
  std::string text;  // without the cause
  vm::Location location;
  vm::ElementId element = 0;
  vm::ElementId entered_state = 0;
  std::string state_name;
  std::string cause;
};

// A behavior, state or list that some agent was in.
struct RecordedScope {
  recorder::LineKind kind = recorder::LineKind::Behavior;
  std::string name;
  std::string variant;
  uint32_t number = 0;       // of a behavior
  vm::ElementId parent = 0;  // of a state: its variant
};

struct RecordedProgram {
  // If false, the reader has made up the element ids. They still tell the elements apart.
  bool has_checker_ids = true;
  std::string source;              // as the game gave it; may be empty
  std::vector<std::string> files;  // none if it was stripped
  std::vector<RecordedPoint> points;
  std::map<vm::ElementId, RecordedScope> scopes;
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

// Reads the content of a program chunk. Throws Malformed (see encoding.h).
RecordedProgram read_program(std::string_view content);

bool starts_like_recording(std::string_view bytes);

// Takes a recording in pieces of any size.
class RecordingReader {
 public:
  RecordingReader();
  ~RecordingReader();

  // Returns false once the bytes are no recording that it can read. `problem` then says why.
  bool add(std::string_view bytes);

  Recording& recording();
  // The last that it has read, or null.
  const RecordedProgram* program() const;
  // Why the recording ends where it does, if that is not its proper end: "is cut short after byte 8".
  std::string problem() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Gives nothing, and the cause in `error`, if not even the program can be read.
std::optional<Recording> read_recording(std::istream& input, std::string& error);

}  // namespace bhv::view
