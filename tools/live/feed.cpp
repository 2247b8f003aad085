#include "tools/live/feed.h"

#include <atomic>

namespace bhv::live {
namespace {

// Forgetting takes a pass over all that is kept, so it forgets several segments at a time.
constexpr size_t kMostFrames = 6000;
constexpr size_t kFramesKept = 3000;

// One count for all feeds, so that a page never takes one for another.
uint64_t next_version() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace

void Feed::restart() {
  reader_ = std::make_unique<view::RecordingReader>();
  header_.clear();
  segments_.clear();
  forgotten_ = 0;
  epoch_ = next_version();
}

bool Feed::add(std::string piece) {
  const size_t frames = recording().frames.size();
  if (!reader_->add(piece)) return false;
  if (header_.empty()) {
    header_ = std::move(piece);
    return true;
  }
  const bool is_frame = recording().frames.size() > frames;
  if (is_frame && (recording().frames.back().flags & recorder::kKeyFrame) != 0)
    segments_.push_back({last_program_});
  if (!segments_.empty()) {
    segments_.back().pieces += piece;
    segments_.back().frames += is_frame ? 1 : 0;
  }
  if (piece.starts_with(char(recorder::Chunk::Program))) {
    last_program_ = std::move(piece);
    ++reloads_;
  }
  if (is_frame && frames >= kMostFrames && frames - segments_[0].frames >= kFramesKept) forget_oldest();
  return true;
}

void Feed::forget_oldest() {
  for (size_t left = recording().frames.size(); left - segments_[0].frames >= kFramesKept;
       segments_.pop_front()) {
    left -= segments_[0].frames;
    forgotten_ += segments_[0].frames;
  }
  reader_ = std::make_unique<view::RecordingReader>();
  reader_->add(header_ + segments_[0].program);
  for (const Segment& each : segments_) reader_->add(each.pieces);
  epoch_ = next_version();
}

void Feed::set_source(const Compiled* source) {
  if (program() == nullptr) return;
  view::Places& places = places_[view::checksums_of(*program())];
  places_version_ = next_version();
  if (source == nullptr || source->bytecode.empty()) {
    places.source = places.by_id.empty() ? view::Places::Source::Missing : view::Places::Source::Edited;
  } else if (!places.by_id.empty() && view::is_edited(*program(), source->sources)) {
    // The ids of nodes outlast most edits, so what was found for the recorded text is still the best guess.
    places.source = view::Places::Source::Edited;
  } else {
    places = view::places_of(*program(), {*source->model, source->sources},
                             view::OutlinedProgram(source->sources));
    places.paths = source->paths;
  }
}

const view::Places& Feed::places_of(const view::RecordedProgram& program) const {
  static const view::Places kNone;
  const auto found = places_.find(view::checksums_of(program));
  return found != places_.end() ? found->second : kNone;
}

}  // namespace bhv::live
