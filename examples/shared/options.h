// The command line that the games take.
#pragma once

#include "bhv/link.h"
#include "examples/shared/game.h"

namespace games {

struct Options {
  bool wants_help = false;
  bool is_headless = false;
  bool uses_jit = false;
  bool is_debugged = false;
  uint32_t debug_port = BHV_LINK_PORT;
  uint64_t matches = 1;
  uint64_t seed = 1;
  uint64_t start_seconds = 0;
  std::string variant;
  std::string program_path;
  std::string source_path;  // empty if there is none to watch
  std::string save_path;
  std::string record_path;
  std::string screenshot_path;
  std::string selected_name;
};

// Throws if the arguments are wrong.
Options parse_options(const Product& product, const std::vector<std::string>& arguments);
std::string usage(const Product& product);

}  // namespace games
