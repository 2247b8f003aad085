#include "tools/os/process.h"

#include <pthread.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>

// Not every system's headers declare it.
extern "C" char** environ;

namespace bhv::os {
namespace {

#ifdef __APPLE__
constexpr const char* kOpener = "open";
#else
constexpr const char* kOpener = "xdg-open";
#endif
// They get 512 KiB on macOS, and 128 KiB with musl.
#ifdef __GLIBC__
constexpr bool kThreadsHaveFullStack = true;
#else
constexpr bool kThreadsHaveFullStack = false;
#endif
constexpr size_t kFullStackBytes = size_t{8} << 20;

// Gives 0, or the number of the error.
int start_program(std::string name, std::string argument, std::FILE* input, std::FILE* output, pid_t& child) {
  posix_spawn_file_actions_t actions;
  if (const int cause = posix_spawn_file_actions_init(&actions)) return cause;
  const std::array<char*, 3> words{name.data(), argument.data(), nullptr};
  int cause = posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  if (cause == 0) cause = posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  if (cause == 0) cause = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

}  // namespace

bool run_program(const char* name, const char* option, std::FILE* input, std::FILE* output,
                 std::error_code& error) {
  pid_t child = 0;
  int status = 0;
  int cause = start_program(name, option, input, output, child);
  while (cause == 0 && waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) cause = errno;
  }
  error = {cause, std::generic_category()};
  return cause == 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

bool open_in_browser(const std::string& address) {
  pid_t child = 0;
  // The standard output has only the address.
  return start_program(kOpener, address, stdin, stderr, child) == 0;
}

std::string quoted_for_shell(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return word + "'";
}

std::string system_shell() { return "/bin/sh"; }

void with_full_stack(const std::function<void()>& work) {
  if (kThreadsHaveFullStack) return work();
  const auto start = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  std::function<void()> function = work;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kFullStackBytes);
  pthread_t thread{};
  const int cause = pthread_create(&thread, &attributes, start, &function);
  pthread_attr_destroy(&attributes);
  if (cause != 0) throw std::system_error(cause, std::generic_category(), "cannot start a thread");
  pthread_join(thread, nullptr);
}

}  // namespace bhv::os
