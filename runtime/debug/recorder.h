// Gathers each agent's events during a tick, and at its end writes them with what has changed as one frame.
#pragma once

#include "bhv/recorder.h"
#include "runtime/debug/hub.h"
#include "runtime/debug/lines.h"
#include "runtime/debug/ring.h"

namespace bhv::recorder {

class Recorder final : public Watcher {
 public:
  Recorder(runtime::World& world, const bhv_recorder_options& options);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;

  // Writes the start of the recording.
  bhv_result prepare(const bhv_recorder_options& options);

  // Gives false if memory ran out. Hub::update must follow.
  bool choose(bhv_agent agent, bool is_recorded);
  // Keeps the events of the turn that is running, so that choosing its agent midway records all of the turn.
  void remember_turns(bool is_wanted) { remembers_turns_ = is_wanted; }
  // So that a reader can forget the ticks before one.
  void write_key_frames(uint32_t ticks_between) { ticks_between_key_frames_ = ticks_between; }
  // Writes what has changed since the last frame, without a tick.
  void catch_up() { write_frame(false); }

  bhv_result dump(bhv_write write, void* user, bhv_error* error) const;
  bhv_result status(bhv_error* error) const;

  // Null once the recording has ended.
  runtime::World* world() const { return world_; }
  const vm::Allocator& allocator() const { return allocator_; }

  void trace(bhv_agent agent, const vm::TracePoint& point, vm::Value value) override;
  void start(bhv_agent agent, const vm::Signature& action, const bhv_value* arguments) override;
  void end(bhv_agent agent, const vm::Signature& action, bhv_trace_kind how) override;
  void send(bhv_agent sender, bhv_agent receiver, uint32_t message,
            std::span<const uint64_t> fields) override;
  void drop(bhv_agent agent, uint32_t message) override;
  void unheard(bhv_agent agent, uint32_t message, const char* reason) override;
  void log(bhv_agent agent, const char* text) override;
  void fault(bhv_agent agent, vm::Fault fault, const vm::Location& location) override;
  void turn_begins(vm::Context& context, bhv_agent agent) override;
  void tick_begins() override;
  void tick_ends() override { write_frame(true); }
  void state_ends(bool is_reload) override;
  void world_ends() override;

 private:
  struct Track {
    bhv_agent agent;
    std::string_view kind;
    Encoder events;
    Encoder last_events;
    Lines lines;  // as the recording has them
    bool is_known = false;
    bool is_present = false;
  };

  runtime::State& state() const { return *world_->state; }
  runtime::TextBuffer& fresh_text();
  void stop(bhv_result why);

  // Null if the agent is not recorded. It is valid until the next call.
  Track* track_of(bhv_agent agent);
  void note(bhv_agent agent, Event event, std::string_view text);

  void write_program();
  void write_frame(bool is_tick);
  void write_entries(bool is_tick, bool is_key);
  void write_entry(Track& track, bool is_key, uint8_t flags);
  void write_line(const Line& line);
  void put_out(Bytes bytes);
  void put_out_chunk();

  runtime::World* world_;
  vm::Allocator allocator_;
  bhv_write write_;
  void* user_;
  Ring ring_;
  runtime::TextBuffer source_;

  runtime::OrderedMap track_numbers_;
  vm::Vector<Track> tracks_;
  Track shared_;
  Track passing_;  // of the last turn of an agent that is not recorded
  bool remembers_turns_ = false;

  Encoder chunk_;
  Lines lines_;
  runtime::TextBuffer text_;
  uint8_t next_flags_ = kKeyFrame;
  uint32_t ticks_between_key_frames_ = 0;
  bool needs_program_ = false;
  bhv_result failure_ = BHV_OK;
  uint64_t frames_left_out_ = 0;
};

}  // namespace bhv::recorder
