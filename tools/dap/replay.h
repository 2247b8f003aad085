// Reads one track of a recording, frame by frame.
#pragma once

#include "tools/view/encoding.h"
#include "tools/view/recording.h"

namespace bhv::dap {

// Where a debugger can stand in a turn.
struct Step {
  const view::RecordedPoint* point = nullptr;  // null for the start of an action, and for a fault
  bool is_fault = false;
  std::string text;
  vm::Location location;                                    // of a fault
  std::vector<std::pair<std::string, std::string>> values;  // that a condition has looked at
};

class TrackReader {
 public:
  // Going forward is fast. Going back starts from the beginning.
  void seek(const view::Recording& recording, size_t track, size_t frame);

  // As they are at the frame's end. Empty if the agent is not there.
  const std::vector<view::Line>& lines() const { return lines_; }
  const std::vector<Step>& steps() const { return steps_; }

 private:
  void read_entry(view::Decoder& decoder);
  void read_steps(const view::RecordedProgram& program);

  size_t offset_ = 0;
  size_t frame_ = 0;
  std::vector<view::Line> lines_;
  std::string events_;  // the last that the track had
  std::optional<size_t> frame_of_events_;
  std::vector<Step> steps_;
};

// As `log` prints it.
std::string text_of_value(std::string_view encoded);

}  // namespace bhv::dap
