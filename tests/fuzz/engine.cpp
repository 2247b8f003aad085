// The entry points for libFuzzer, which passes over arguments that begin with two dashes.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "tests/fuzz/targets.h"

namespace {

const bhv::fuzz::Target* target = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (const std::string_view argument : std::span(*arguments, size_t(*count))) {
    if (target == nullptr && argument.starts_with("--")) target = bhv::fuzz::find_target(argument.substr(2));
  }
  if (target != nullptr) return 0;
  std::fputs("Name a target: --source, --bytecode, --save, --recording or --calls.\n", stderr);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  target->run({bytes, size});
  return 0;
}

extern "C" size_t LLVMFuzzerMutate(uint8_t* bytes, size_t size, size_t room);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t room, unsigned seed) {
  bhv::fuzz::Dice dice(seed);
  const bool is_own_turn = target->mutate != nullptr && dice() % 4 != 0;
  const bhv::fuzz::Bytes mutant = is_own_turn ? target->mutate({bytes, size}, dice) : bhv::fuzz::Bytes();
  if (mutant.empty() || mutant.size() > room) return LLVMFuzzerMutate(bytes, size, room);
  std::ranges::copy(mutant, bytes);
  return mutant.size();
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
