#include "runtime/debug/recorder.h"

#include <cstdio>

#include "runtime/state/value_text.h"
#include "vm/bytecode/format.h"

namespace bhv::recorder {
namespace {

using runtime::AgentRef;
using runtime::set_error;

constexpr uint32_t kEmptyChecksum = vm::checksum({});
constexpr uint8_t kEndChunk[kChunkHeaderSize] = {uint8_t(Chunk::End),
                                                 0,
                                                 0,
                                                 0,
                                                 0,
                                                 uint8_t(kEmptyChecksum),
                                                 uint8_t(kEmptyChecksum >> 8),
                                                 uint8_t(kEmptyChecksum >> 16),
                                                 uint8_t(kEmptyChecksum >> 24)};

// The lines that `before` and `after` do not share the shapes of, as one run.
struct Splice {
  Splice(const Lines& before, const Lines& after) {
    const uint32_t most = std::min(before.size(), after.size());
    while (start < most && before[start].shape == after[start].shape) ++start;
    removed = before.size() - start;
    added = after.size() - start;
    while (removed > 0 && added > 0 && before[start + removed - 1].shape == after[start + added - 1].shape) {
      --removed;
      --added;
    }
  }

  // Calls `visit(index)` for the other lines of `after` whose values differ.
  template <class Visit>
  void for_each_change(const Lines& before, const Lines& after, Visit visit) const {
    for (uint32_t index = 0; index < after.size(); ++index) {
      if (index >= start && index < start + added) continue;
      if (before[index < start ? index : index - added + removed].value != after[index].value) visit(index);
    }
  }

  uint32_t start = 0;
  uint32_t removed = 0;
  uint32_t added = 0;
};

}  // namespace

Recorder::Recorder(runtime::World& world, const bhv_recorder_options& options)
    : world_(&world),
      allocator_(world.memory.unlimited()),
      write_(options.write),
      user_(options.user),
      ring_(allocator_),
      source_(allocator_),
      shared_{0, "", Encoder(allocator_), Encoder(allocator_)},
      passing_{0, "", Encoder(allocator_), Encoder(allocator_)},
      chunk_(allocator_),
      text_(allocator_) {
  watches_everybody = options.only_chosen == 0;
}

bhv_result Recorder::prepare(const bhv_recorder_options& options) {
  if (options.source != nullptr) source_ << options.source;
  // Printing cannot report a lack of memory, so it gets its room now.
  for (int count = 0; count < 256; ++count) text_ << "sixteen letters.";
  if (source_.failed() || text_.failed() || !ring_.prepare(uint32_t(options.ring_size)))
    stop(BHV_ERROR_MEMORY);
  put_out(kFileHeader);
  write_program();
  return failure_;
}

bool Recorder::choose(bhv_agent agent, bool is_recorded) {
  if (is_recorded == watches_everybody) {
    agents.remove(agent);
    return true;
  }
  if (!agents.add(allocator_, agent)) return false;
  if (agent == passing_.agent) {
    passing_.agent = 0;
    if (Track* track = track_of(agent)) track->events.raw(passing_.events.bytes());
  }
  return true;
}

bhv_result Recorder::dump(bhv_write write, void* user, bhv_error* error) const {
  if (!ring_.exists()) return set_error(error, BHV_ERROR_ARGUMENT, "this recorder has no ring");
  const bool is_written = write(user, kFileHeader, sizeof kFileHeader) != 0 && ring_.dump(write, user) &&
                          (failure_ != BHV_OK || write(user, kEndChunk, sizeof kEndChunk) != 0);
  return is_written ? BHV_OK : set_error(error, BHV_ERROR_WRITE, "the game could not write the recording");
}

bhv_result Recorder::status(bhv_error* error) const {
  if (failure_ == BHV_ERROR_WRITE)
    return set_error(error, failure_, "the game could not write the recording");
  if (failure_ != BHV_OK) return runtime::out_of_memory(error);
  if (frames_left_out_ == 0) return BHV_OK;
  return set_error(error, BHV_ERROR_TOO_LARGE, "the ring is too small for %llu of the ticks",
                   static_cast<unsigned long long>(frames_left_out_));
}

void Recorder::stop(bhv_result why) {
  if (failure_ == BHV_OK) failure_ = why;
}

runtime::TextBuffer& Recorder::fresh_text() {
  text_.clear();
  return text_;
}

// ---- Events

Recorder::Track* Recorder::track_of(bhv_agent agent) {
  if (failure_ != BHV_OK || agent == 0) return nullptr;
  if (!watches(agent)) return agent == passing_.agent ? &passing_ : nullptr;
  if (const uint64_t* number = track_numbers_.find(agent)) return &tracks_[size_t(*number)];
  const AgentRef found = state().agents.find(agent);
  if (!found) return nullptr;
  uint64_t* number =
      tracks_.reserve(allocator_, tracks_.size() + 1) ? track_numbers_.insert(allocator_, agent) : nullptr;
  if (number == nullptr) {
    stop(BHV_ERROR_MEMORY);
    return nullptr;
  }
  *number = tracks_.size();
  tracks_.push_reserved(
      {agent, state().module().kinds[found.kind].name, Encoder(allocator_), Encoder(allocator_)});
  return &tracks_.back();
}

void Recorder::note(bhv_agent agent, Event event, std::string_view text) {
  if (Track* track = track_of(agent)) {
    track->events.number(uint8_t(event));
    track->events.text_value(text);
  }
}

void Recorder::trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) {
  Track* track = track_of(agent);
  if (track == nullptr) return;
  const vm::Module& module = state().module();
  track->events.number(kFirstPointEvent + size_t(&point - module.trace_points.data()));
  if (point.kind != vm::TraceKind::Task || module.kind_of(point.value_type) != vm::TypeKind::Int)
    return track->events.value(state(), Value::of(module, point.value_type, value), text_);
  char percent[24];
  std::snprintf(percent, sizeof percent, "%u.%02u%%", unsigned(value[0]) / 100, unsigned(value[0]) % 100);
  track->events.text_value(percent);
}

void Recorder::start(bhv_agent agent, const vm::Signature& action, const bhv_value* arguments) {
  if (track_of(agent) == nullptr) return;
  runtime::print_call(state(), action, arguments, fresh_text());
  note(agent, Event::Start, text_.c_str());
}

void Recorder::end(bhv_agent agent, const vm::Signature& action, bhv_trace_kind how) {
  const Event result = how == BHV_TRACE_SUCCESS ? Event::Success : Event::Failure;
  note(agent, how == BHV_TRACE_CANCEL ? Event::Cancel : result, action.name);
}

void Recorder::send(bhv_agent sender, bhv_agent receiver, uint32_t message,
                    std::span<const uint64_t> fields) {
  const vm::Module& module = state().module();
  const auto tell = [&](bhv_agent agent, Event event, const char* preposition, bhv_agent other) {
    if (track_of(agent) == nullptr) return;
    runtime::TextBuffer& text = fresh_text() << module.messages[message].name;
    if (const auto declared = module.messages[message].fields; !declared.empty())
      runtime::print_fields(state(), declared, fields, text);
    text << preposition;
    if (event == Event::Received && other == 0) {
      text << "the game";
    } else {
      runtime::print_agent(state(), other, text);
    }
    note(agent, event, text.c_str());
  };
  tell(sender, Event::Sent, " to ", receiver);
  if (state().agents.find(receiver).is_alive()) tell(receiver, Event::Received, " from ", sender);
}

void Recorder::drop(bhv_agent agent, uint32_t message) {
  note(agent, Event::Dropped, state().module().messages[message].name);
}

void Recorder::unheard(bhv_agent agent, uint32_t message, const char* reason) {
  if (track_of(agent) == nullptr) return;
  fresh_text() << state().module().messages[message].name << " (" << reason << ")";
  note(agent, Event::Unheard, text_.c_str());
}

void Recorder::log(bhv_agent agent, const char* text) { note(agent, Event::Log, text); }

void Recorder::fault(bhv_agent agent, vm::Fault fault, const vm::Location& location) {
  fresh_text() << vm::fault_name(fault);
  if (location.line != 0) {
    char place[24];
    std::snprintf(place, sizeof place, ":%u:%u", location.line, location.column);
    text_ << " at " << state().module().files[location.file] << place;
  }
  note(agent, Event::Fault, text_.c_str());
  if (Track* track = track_of(agent)) track->events.location(location);
}

void Recorder::turn_begins(vm::Context& /*context*/, bhv_agent agent) {
  if (!remembers_turns_ || watches(agent)) return;
  passing_.agent = agent;
  passing_.events.clear();
}

void Recorder::tick_begins() {
  for (const Track& track : tracks_) {
    if (!track.events.bytes().empty()) note(track.agent, Event::TickBegins, "");
  }
}

// The tracks point into the program, and the next state may have other agents under their ids.
void Recorder::state_ends(bool is_reload) {
  write_frame(false);
  tracks_ = {};
  track_numbers_ = {};
  shared_.lines.clear();
  needs_program_ = needs_program_ || is_reload;
  next_flags_ |= kKeyFrame | (is_reload ? kAfterReload : kAfterLoad);
}

void Recorder::world_ends() {
  write_frame(false);
  put_out(kEndChunk);
  world_ = nullptr;
}

// ---- Writing

void Recorder::put_out(Bytes bytes) {
  if (failure_ == BHV_OK && write_ != nullptr && write_(user_, bytes.data(), bytes.size()) == 0)
    stop(BHV_ERROR_WRITE);
}

void Recorder::put_out_chunk() {
  chunk_.end_chunk();
  if (chunk_.failed()) stop(BHV_ERROR_MEMORY);
  if (failure_ != BHV_OK || !ring_.exists()) return put_out(chunk_.bytes());
  if (Chunk(chunk_.bytes()[0]) == Chunk::Frame && !ring_.can_take(chunk_.bytes())) {
    ++frames_left_out_;
    next_flags_ |= kKeyFrame;
  } else if (!ring_.add(chunk_.bytes())) {
    stop(BHV_ERROR_MEMORY);
  }
}

void Recorder::write_program() {
  const vm::Module& module = state().module();
  chunk_.begin_chunk(Chunk::Program);
  chunk_.number(module.has_element_ids ? 1 : 0);
  chunk_.text(source_.c_str());
  chunk_.number(module.files.size());
  for (const vm::Text& file : module.files) chunk_.text(file);
  chunk_.number(module.trace_points.size());
  for (const vm::TracePoint& point : module.trace_points) {
    chunk_.number(uint8_t(point.kind));
    const size_t cause_start = point.text.size() - point.cause_size;
    chunk_.text({point.text.data(), cause_start});
    chunk_.location(point.location);
    chunk_.number(point.element);
    chunk_.number(point.entered_state);
    chunk_.text(point.state_name);
    chunk_.text({point.text.data() + cause_start, point.cause_size});
  }
  put_out_chunk();
}

void Recorder::write_frame(bool is_tick) {
  passing_.agent = 0;
  if (failure_ != BHV_OK) return;
  uint8_t flags = std::exchange(next_flags_, 0);
  if (std::exchange(needs_program_, false)) write_program();
  if (!is_tick) flags |= kBetweenTicks;
  if (is_tick && ring_.exists() && ring_.wants_key_frame()) flags |= kKeyFrame;
  if (is_tick && ticks_between_key_frames_ != 0 && state().ticks % ticks_between_key_frames_ == 0)
    flags |= kKeyFrame;
  chunk_.begin_chunk(Chunk::Frame);
  chunk_.number(flags);
  chunk_.number(state().ticks);
  chunk_.number(uint64_t(state().now));
  const size_t size_without_news = chunk_.bytes().size();
  write_entries(is_tick, (flags & kKeyFrame) != 0);
  if (is_tick || chunk_.bytes().size() > size_without_news) return put_out_chunk();
  // The frame is left out, so the next one takes its place.
  next_flags_ |= flags & ~kBetweenTicks;
}

void Recorder::write_entries(bool is_tick, bool is_key) {
  runtime::OrderedSet held;
  const auto write_agent = [&](AgentRef agent) {
    if (!agent) return;
    Track* track = agent.is_alive() || agent.life() == vm::Life::Stopped ? track_of(agent.id()) : nullptr;
    if (track == nullptr) return;
    LineWriter writer(state(), allocator_, lines_);
    // Outside a tick, the game's arrays may be gone.
    if (is_tick) {
      writer.inputs(agent, world_->instance->bindings);
    } else {
      writer.inputs_as_in(track->lines);
    }
    writer.agent(agent);
    if (writer.failed()) stop(BHV_ERROR_MEMORY);
    if (!watches_everybody && !lines_.add_handles(allocator_, held)) stop(BHV_ERROR_MEMORY);
    track->is_present = true;
    write_entry(*track, is_key, 0);
  };
  if (watches_everybody) {
    state().agents.for_each(write_agent);
  } else {
    agents.for_each_key([&](bhv_agent agent) { write_agent(state().agents.find(agent)); });
  }

  LineWriter writer(state(), allocator_, lines_);
  writer.shared(watches_everybody ? nullptr : &held);
  if (writer.failed()) stop(BHV_ERROR_MEMORY);
  write_entry(shared_, is_key, 0);

  for (uint32_t index = tracks_.size(); index-- > 0;) {
    Track& track = tracks_[index];
    if (std::exchange(track.is_present, false)) continue;
    lines_.clear();
    write_entry(track, is_key, kGone);
    // The key is there already.
    *track_numbers_.insert(allocator_, tracks_.back().agent) = index;
    track_numbers_.remove(track.agent);
    std::swap(track, tracks_.back());
    tracks_.pop();
  }
}

// The track's lines become `lines_`.
void Recorder::write_entry(Track& track, bool is_key, uint8_t flags) {
  if (!std::exchange(track.is_known, true) || is_key) {
    flags |= kAfresh;
    track.lines.clear();
    track.last_events.clear();
  }
  const Splice splice(track.lines, lines_);
  uint32_t changes = 0;
  splice.for_each_change(track.lines, lines_, [&](uint32_t) { ++changes; });
  const Bytes events = track.events.bytes();
  const Bytes last = track.last_events.bytes();
  if (track.events.failed()) stop(BHV_ERROR_MEMORY);
  if (splice.removed + splice.added > 0) flags |= kSplice;
  if (changes > 0) flags |= kChanges;
  if (!events.empty())
    flags |= std::equal(events.begin(), events.end(), last.begin(), last.end()) ? kSameEvents : kEvents;
  if (flags == 0) return;

  chunk_.number(runtime::spawn_number(track.agent));
  chunk_.number(flags);
  if ((flags & kAfresh) != 0) chunk_.text(track.kind);
  if ((flags & kSplice) != 0) {
    for (const uint32_t part : {splice.start, splice.removed, splice.added}) chunk_.number(part);
    for (uint32_t index = 0; index < splice.added; ++index) write_line(lines_[splice.start + index]);
  }
  if (changes > 0) chunk_.number(changes);
  splice.for_each_change(track.lines, lines_, [&](uint32_t index) {
    chunk_.number(index);
    chunk_.value(state(), lines_[index].value, text_);
  });
  if ((flags & kEvents) != 0) {
    chunk_.number(events.size());
    chunk_.raw(events);
    std::swap(track.events, track.last_events);
  }
  track.events.clear();
  std::swap(track.lines, lines_);
}

void Recorder::write_line(const Line& line) {
  const Line::Shape& shape = line.shape;
  for (const uint32_t part : {uint32_t(shape.kind), shape.depth, shape.number, shape.element})
    chunk_.number(part);
  fresh_text() << shape.name;
  if (shape.key.kind != vm::TypeKind::Void) {
    print(state(), shape.key, text_ << "[");
    text_ << "]";
  }
  chunk_.text(text_.c_str());
  chunk_.value(state(), line.value, text_);
}

}  // namespace bhv::recorder
