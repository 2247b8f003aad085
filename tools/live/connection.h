// The tools' side of the debug link.
#pragma once

#include "link/socket.h"
#include "link/wire.h"
#include "tools/live/feed.h"

namespace bhv::live {

struct Address {
  std::string host;
  uint32_t port = 0;

  // From "HOST:PORT", "HOST" or "[::1]:PORT". Throws Refusal.
  static Address parse(const std::string& text);
};

// A game that is there, and will not have this client.
struct Rejection : Refusal {
  using Refusal::Refusal;
};

// What fails throws Refusal. After the connection is lost, `is_open` is false.
class Connection {
 public:
  struct Stop {
    uint32_t agent = 0;  // at a breakpoint; 0 after a pause or a step
    size_t breakpoint = 0;
  };

  // The feed gets a new recording. Throws Rejection for a wrong token.
  Connection(const Address& address, const std::string& token, Feed& feed);

  bool is_open() const { return socket_ != nullptr; }
  // Returns the results.
  std::vector<std::string> call(link::Type type, std::vector<std::string> fields = {});
  // Takes in what the game has sent, and waits so long for something if there is nothing.
  void pump(int milliseconds = 0);

  bool is_stopped() const { return is_stopped_; }
  // These two tell each event once.
  std::optional<Stop> take_stop() { return std::exchange(stop_, std::nullopt); }
  uint32_t take_selected() { return std::exchange(selected_, 0); }

 private:
  void take(link::Message message);

  std::unique_ptr<link::Socket> socket_;
  link::MessageReader input_;
  std::string output_;
  Feed& feed_;
  bool has_recording_ = false;
  size_t awaited_replies_ = 0;
  link::Message reply_;
  bool is_stopped_ = false;
  std::optional<Stop> stop_;
  uint32_t selected_ = 0;
};

}  // namespace bhv::live
