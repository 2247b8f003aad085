// What is fuzzed. Each target aborts if its input shows a bug.
#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <string_view>
#include <vector>

namespace bhv::fuzz {

using Bytes = std::vector<uint8_t>;
using Input = std::span<const uint8_t>;
using Dice = std::minstd_rand;

struct Target {
  std::string_view name;
  void (*run)(Input input);
  std::vector<Bytes> (*seeds)();
  // Optional: a change that is far likelier than one of bytes to leave the input valid. Empty if it has none.
  Bytes (*mutate)(Input input, Dice& dice) = nullptr;
};

extern const Target kSource, kBytecode, kSave, kRecording, kCalls, kLink;

// Null if there is none of this name.
inline const Target* find_target(std::string_view name) {
  for (const Target* target : {&kSource, &kBytecode, &kSave, &kRecording, &kCalls, &kLink}) {
    if (target->name == name) return target;
  }
  return nullptr;
}

}  // namespace bhv::fuzz
