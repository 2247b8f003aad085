#include "examples/shared/files.h"

#include <algorithm>
#include <bhv/cpp/compiler.hpp>
#include <cerrno>
#include <cstdio>

#ifdef GAMES_HAVE_JIT
#include <bhv/cpp/jit.hpp>
#endif

namespace games {
namespace {

constexpr size_t kMaxFileBytes = size_t{16} << 20;

[[noreturn]] void refuse(const std::string& path, const std::string& cause) {
  throw std::runtime_error(path + ": " + cause);
}

std::optional<std::string> text_of(const std::string& path) {
  try {
    return read_file(path);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

bhv::Program load_program(const std::string& path) {
  if (path.ends_with(".bhv")) {
    const bhv::Compilation compilation(path);
    const bhv::Result<bhv::Program> program = compilation.program();
    if (!program)
      throw std::runtime_error(*compilation.text() != '\0' ? compilation.text() : program.message());
    return *program;
  }
  const bhv::Result<bhv::Program> program = bhv::Program::load(read_file(path));
  if (!program) refuse(path, program.message());
  return *program;
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (!file) refuse(path, std::strerror(errno));
  std::string bytes;
  char piece[4096];
  while (const size_t size = std::fread(piece, 1, sizeof piece, file.get())) {
    bytes.append(piece, size);
    if (bytes.size() > kMaxFileBytes) refuse(path, "it is too large");
  }
  if (std::ferror(file.get()) != 0) refuse(path, std::strerror(errno));
  return bytes;
}

void write_file(const std::string& path, const std::string& bytes) {
  const std::string draft = path + ".part";
  FILE* file = std::fopen(draft.c_str(), "wb");
  if (file == nullptr) refuse(path, std::strerror(errno));
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) == 0 && is_written && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  std::remove(draft.c_str());
  refuse(path, cause);
}

Behaviors load_behaviors(const std::string& path, bool uses_jit) {
  const bhv::Program program = load_program(path);
  return {program, uses_jit ? value_of(compile_natively(program)) : bhv::Native()};
}

bhv::Result<bhv::Native> compile_natively([[maybe_unused]] const bhv::Program& program) {
#ifdef GAMES_HAVE_JIT
  return bhv::jit_compile(program);
#else
  throw std::runtime_error("this game was built without the JIT");
#endif
}

SourceWatch::SourceWatch(std::string path) : path_(std::move(path)) { find_files(); }

// The files are small, and their texts tell of two edits that a coarse clock would give the same date.
bool SourceWatch::has_changed() {
  if (std::ranges::all_of(texts_, [](const auto& file) { return text_of(file.first) == file.second; }))
    return false;
  find_files();
  return true;
}

void SourceWatch::find_files() {
  texts_.clear();
  for (const std::string& file : bhv::Compilation(path_).files()) texts_[file] = text_of(file);
}

}  // namespace games
