// The game's side of one connection.
#pragma once

#include <map>
#include <memory>

#include "bhv/link.h"
#include "link/breakpoints.h"
#include "link/socket.h"
#include "link/survey.h"
#include "link/wire.h"

namespace bhv::link {

// What all sessions of a link share.
struct Game {
  bhv_world* world;  // null once it has been destroyed
  bhv_link_options options;
  std::string token;
  std::map<bhv_agent, std::string> names;
};

class Session {
 public:
  Session(Game& game, std::unique_ptr<Stream> stream) : game_(game), stream_(std::move(stream)) {}
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  // Does a limited amount of work, and never waits. Returns false once the session is over.
  bool serve();

  bool is_admitted() const { return recorder_ != nullptr; }
  bool stops_world() const { return is_stopped_ && !wants_step_; }
  void select(bhv_agent agent);

 private:
  using Fields = std::vector<std::string>;

  runtime::World& world() const { return runtime::World::of(game_.world); }
  void post(const Message& message) { append(message, output_); }
  bool receive();
  bool send();
  bool admit(const Message& hello);
  void follow_world();
  void stop(bhv_agent agent, size_t breakpoint);

  // Each appends its results, and returns what went wrong.
  std::string answer(const Message& request, Fields& results);
  void list_agents(std::string_view query, Fields& results) const;
  std::string watch(const Message& request, Fields& results);
  std::string set_breakpoints(const Message& request, Fields& results);
  std::string reload(std::string_view bytecode, Fields& results) const;
  std::string survey(bool is_wanted, Fields& results);
  std::string update_hub() const;

  Game& game_;
  std::unique_ptr<Stream> stream_;
  MessageReader input_;
  std::string output_;

  std::unique_ptr<recorder::Recorder> recorder_;
  std::unique_ptr<Breakpoints> breakpoints_;
  std::unique_ptr<Survey> survey_;

  bool is_stopped_ = false;
  bool wants_step_ = false;
  uint64_t stopped_in_tick_ = 0;
};

}  // namespace bhv::link
