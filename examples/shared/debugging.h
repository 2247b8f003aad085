// --debug: the link through which `bhv edit --attach` and `bhv dap` reach a game.
#pragma once

#include "bhv/cpp/link.hpp"
#include "examples/shared/options.h"

namespace games {

// Without --debug it does nothing. Close it, or open it for the next match, before a match ends.
class Debugging {
 public:
  explicit Debugging(const Options& options);

  // The port and the token stay the same from match to match, so a client comes back by itself.
  void open(Game& game);
  void close() { link_ = {}; }

  // Call it in each frame. Returns whether the match may take a step.
  bool serve() { return link_.serve(); }
  void select(const Character& character) { link_.select(character.agent); }

 private:
  bool is_wanted_;
  bool has_announced_ = false;
  bhv::LinkOptions options_;
  bhv::Link link_;
};

}  // namespace games
