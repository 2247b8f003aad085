// Says when a buffer that is filled again and again should give its memory back, as after the tick in which
// all agents were spawned.
#pragma once

#include <algorithm>
#include <cstdint>

namespace bhv::runtime {

class UsageWatch {
 public:
  // For each time that the buffer is emptied, with the items that it held.
  bool should_free(uint32_t used) {
    most_ = std::max(most_, used);
    slack_rounds_ = most_ > kTrifle && used < most_ / 8 ? slack_rounds_ + 1 : 0;
    if (slack_rounds_ < kPatience) return false;
    *this = {};
    return true;
  }

 private:
  static constexpr uint32_t kTrifle = 256;
  static constexpr uint32_t kPatience = 128;

  uint32_t most_ = 0;
  uint32_t slack_rounds_ = 0;
};

}  // namespace bhv::runtime
