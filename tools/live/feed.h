// A recording that is still being made, of which only the last ticks are kept.
#pragma once

#include <deque>

#include "tools/edit/analysis.h"
#include "tools/view/places.h"

namespace bhv::live {

using edit::Compiled;
using edit::Refusal;

class Feed {
 public:
  Feed() { restart(); }

  // For a new recording.
  void restart();
  // Takes what a recorder has written in one call. Returns false if the recording is damaged.
  bool add(std::string piece);

  const view::Recording& recording() const { return reader_->recording(); }
  // The program that runs now. Null before the first piece.
  const view::RecordedProgram* program() const { return reader_->program(); }
  // It changes when the recording does more than grow.
  uint64_t epoch() const { return epoch_; }
  // It rises with each program that is recorded.
  uint64_t reloads() const { return reloads_; }
  // How many frames have been forgotten since the start.
  uint64_t forgotten() const { return forgotten_; }

  // Says which source the program that runs now has, or has been edited into. Null if there is none.
  void set_source(const Compiled* source);
  const view::Places& places_of(const view::RecordedProgram& program) const;
  uint64_t places_version() const { return places_version_; }

 private:
  // It begins with a key frame.
  struct Segment {
    std::string program;  // the last piece with a program before that frame
    std::string pieces;
    size_t frames = 0;
  };

  void forget_oldest();

  std::unique_ptr<view::RecordingReader> reader_;
  std::string header_;
  std::string last_program_;
  std::deque<Segment> segments_;
  std::map<std::vector<std::string>, view::Places> places_;  // by the checksums of the sources
  uint64_t epoch_ = 0;
  uint64_t reloads_ = 0;
  uint64_t forgotten_ = 0;
  uint64_t places_version_ = 0;
};

}  // namespace bhv::live
