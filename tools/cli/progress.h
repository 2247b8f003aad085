// A line on the terminal that tells how far a long run has come.
#pragma once

#include <chrono>
#include <string_view>

namespace bhv::cli {

class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { clear(); }

  // Only if the standard error is a terminal that can erase a line.
  bool is_wanted() const { return is_wanted_; }

  // Whether it is time for `show`. A short run shows nothing.
  bool is_due() const { return is_wanted_ && Clock::now() >= next_; }
  void show(std::string_view text);

  // To be called before anything else is printed.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  bool is_wanted_;
  bool is_shown_ = false;
  Clock::time_point next_;
};

}  // namespace bhv::cli
