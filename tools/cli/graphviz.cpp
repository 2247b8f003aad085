#include "tools/cli/graphviz.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

// Not every system's headers declare it.
extern "C" char** environ;

namespace bhv::cli {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

Rendering failure(const std::string& what, int cause) {
  return {.error = what + ": " + std::generic_category().message(cause)};
}

// Gives 0, or the number of the error.
int start_dot(std::FILE* input, std::FILE* output, pid_t& child) {
  posix_spawn_file_actions_t actions;
  if (const int cause = posix_spawn_file_actions_init(&actions)) return cause;
  std::string program = "dot";
  std::string option = "-Tsvg";
  const std::array<char*, 3> words{program.data(), option.data(), nullptr};
  int cause = posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  if (cause == 0) cause = posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  if (cause == 0) cause = posix_spawnp(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return cause;
}

}  // namespace

// Nameless files take the place of pipes, so that neither program can wait for the other.
Rendering render_svg(const std::string& dot_text) {
  const File input(std::tmpfile());
  const File output(std::tmpfile());
  if (!input || !output || std::fwrite(dot_text.data(), 1, dot_text.size(), input.get()) != dot_text.size() ||
      std::fseek(input.get(), 0, SEEK_SET) != 0)
    return failure("cannot write a temporary file", errno);

  pid_t child = 0;
  if (const int cause = start_dot(input.get(), output.get(), child)) {
    if (cause != ENOENT) return failure("cannot start Graphviz's `dot`", cause);
    return {.error =
                "SVG needs Graphviz, and there is no `dot` on the PATH; install it, or write dot or mermaid"};
  }
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return failure("lost track of Graphviz's `dot`", errno);
  }
  if (!WIFEXITED(status) || WEXITSTATUS(status) != 0)
    return {.error = "Graphviz's `dot` could not draw this picture"};

  std::string svg;
  std::array<char, 16384> buffer{};
  const bool is_at_start = std::fseek(output.get(), 0, SEEK_SET) == 0;
  while (const size_t count = std::fread(buffer.data(), 1, buffer.size(), output.get()))
    svg.append(buffer.data(), count);
  if (!is_at_start || std::ferror(output.get()) != 0) return failure("cannot read a temporary file", errno);
  return {.svg = std::move(svg)};
}

}  // namespace bhv::cli
