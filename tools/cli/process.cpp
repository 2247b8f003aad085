#include "tools/cli/process.h"

#include <spawn.h>
#include <unistd.h>

// Not every system's headers declare it.
extern "C" char** environ;

namespace bhv::cli {

int start_program(std::vector<std::string> words, std::FILE* input, std::FILE* output, pid_t& child) {
  posix_spawn_file_actions_t actions;
  if (const int cause = posix_spawn_file_actions_init(&actions)) return cause;
  std::vector<char*> pointers(words.size() + 1);
  for (size_t index = 0; index < words.size(); ++index) pointers[index] = words[index].data();
  int cause = posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  if (cause == 0) cause = posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  if (cause == 0) cause = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

bool open_in_browser(const std::string& address) {
#ifdef __APPLE__
  constexpr const char* kOpener = "open";
#else
  constexpr const char* kOpener = "xdg-open";
#endif
  pid_t child = 0;
  // The standard output has only the address.
  return start_program({kOpener, address}, stdin, stderr, child) == 0;
}

}  // namespace bhv::cli
