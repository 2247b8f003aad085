// The server of `bhv edit`. It answers only this machine, and only those who have its token.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bhv::serve {

struct Options {
  std::string folder;
  std::string first_file;  // relative to the folder; may be empty
  std::vector<std::string> import_paths;
  uint32_t port = 0;  // 0 for any free one
  std::string game_address;
  std::string game_token;

  // Called once, when the page can be opened at this address.
  std::function<void(const std::string& address)> on_ready;
  // It may wait for a moment. The server ends when this returns false.
  std::function<bool()> goes_on;
};

// Throws lsp::Refusal if it cannot start.
void serve_editor(const Options& options);

}  // namespace bhv::serve
