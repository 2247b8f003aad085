// SplitMix64, since the standard distributions differ between libraries and a seed must mean one thing.
#pragma once

#include <cstdint>
#include <initializer_list>

namespace bhv::differential {

class Dice {
 public:
  explicit Dice(uint64_t seed = 0) : state_(seed) {}

  uint64_t next() {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
  }

  uint32_t below(uint64_t limit) { return uint32_t(next() % limit); }
  bool percent(uint32_t chance) { return below(100) < chance; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  uint64_t state_;
};

}  // namespace bhv::differential
