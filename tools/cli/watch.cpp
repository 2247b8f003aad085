#include "tools/cli/watch.h"

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>

namespace bhv::cli {
namespace {

constexpr std::chrono::milliseconds kPause(100);

volatile std::sig_atomic_t is_interrupted = 0;

void note_interrupt(int signal) {
  is_interrupted = 1;
  std::signal(signal, SIG_DFL);
}

using Results = std::map<std::string, ReadResult>;

bool are_same(const Results& left, const Results& right) {
  return std::ranges::equal(left, right, [](const auto& one, const auto& other) {
    return one.second.bytes == other.second.bytes && one.second.error == other.second.error;
  });
}

}  // namespace

const ReadResult& ReadLog::read(const std::string& path) {
  const auto [entry, is_new] = results_.try_emplace(path);
  if (is_new) entry->second = read_file(path);
  return entry->second;
}

std::vector<std::string> ReadLog::files() const {
  std::vector<std::string> paths;
  for (const auto& [path, result] : results_) {
    if (result.bytes) paths.push_back(path);
  }
  return paths;
}

bool ReadLog::wait_for_change(const std::function<bool()>& pause) const {
  Results previous = results_;
  while (pause()) {
    Results current;
    for (const auto& [path, result] : results_) current.emplace(path, read_file(path));
    if (!are_same(current, results_) && are_same(current, previous)) return true;
    previous = std::move(current);
  }
  return false;
}

void catch_interrupts() {
  std::signal(SIGINT, note_interrupt);
  std::signal(SIGTERM, note_interrupt);
}

bool pause_unless_interrupted() {
  if (is_interrupted == 0) std::this_thread::sleep_for(kPause);
  return is_interrupted == 0;
}

}  // namespace bhv::cli
