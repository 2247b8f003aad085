#include "examples/shared/debugging.h"

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "examples/shared/files.h"

namespace games {

Debugging::Debugging(const Options& options) : is_wanted_(options.is_debugged) {
  options_.port = options.debug_port;
  if (const char* token = std::getenv("BHV_TOKEN")) options_.token = token;
  if (options.uses_jit) options_.compile = compile_natively;
}

void Debugging::open(Game& game) {
  if (!is_wanted_) return;
  close();
  link_ = value_of(bhv::Link::open(game.world(), options_));
  for (const Character& each : game.characters()) link_.set_name(each.agent, each.name.c_str());
  if (std::exchange(has_announced_, true)) return;
  options_.port = link_.port();
  options_.token = link_.token();
  std::printf("bhv edit --attach 127.0.0.1:%u --token %s\n", link_.port(), link_.token());
  std::fflush(stdout);
}

}  // namespace games
