// Trying a program without a game. The sandbox keeps all that the user has done. A run is deterministic, so
// it steps back by doing it all again, and the same list becomes a test.
#pragma once

#include "tools/live/stand_in.h"

namespace bhv::live {

// What fails throws Refusal.
class Sandbox {
 public:
  explicit Sandbox(std::shared_ptr<const Compiled> program);

  const Feed& feed() const { return feed_; }
  const StandIn& world() const { return *world_; }

  void apply(const link::Change& change);
  void tick(uint32_t count);
  // Takes back the last tick, and what was done after it.
  void step_back();
  // A hot reload. Returns the resets.
  std::vector<std::string> reload(std::shared_ptr<const Compiled> program);

  // The body of a test that does it all under the latest program, and expects what then happens.
  std::string test_body() const;

 private:
  struct Ticks {
    uint32_t count;
  };
  using Step = std::variant<Ticks, link::Change, std::shared_ptr<const Compiled>>;

  std::shared_ptr<const Compiled> first_program_;
  std::vector<Step> steps_;
  Feed feed_;
  std::unique_ptr<StandIn> world_;
};

}  // namespace bhv::live
