// A scan evaluates a kind's conditions for the 64 agents of a word. It is a list of steps, and each step
// works on all lanes. A lane has 4 bytes.
#pragma once

#include "runtime/state/expectations.h"
#include "vm/abi/values.h"

namespace bhv::runtime {

enum class ScanOp : uint8_t {
#define BHV_ENUMERATOR(name) name,
  // These compute `out` from `a` and `b`.
  BHV_TERM_OPERATIONS(BHV_ENUMERATOR) BHV_TERM_COMPARISONS(BHV_ENUMERATOR)
#undef BHV_ENUMERATOR
  // Compares `a` with `b`, and the result with what the agents expect of the step's condition.
  Test,
  // Between two points. The step has their x, and two more steps that no condition needs have y and z.
  Distance,
  // These copy an input from `a + row * stride` to `out`.
  Gather,
  GatherThree,  // 12 bytes, into three columns that follow each other
  GatherChecked,
};

// What an operand's address moves with, from word to word.
enum class ScanBase : uint8_t { Nothing, Captures, FirstRow };

// Gives a bit for each lane in which a comparison holds.
using LaneTest = uint64_t (*)(const uint8_t* a, const uint8_t* b);

struct ScanStep {
  uint64_t conditions;  // a bit for each that needs this step
  const uint8_t* a;
  const uint8_t* b;
  uint8_t* out;
  size_t stride;
  const vm::Scalar* scalar;  // for GatherChecked
  LaneTest test;
  ScanOp op;
  ScanBase base_of_a;
  ScanBase base_of_b;
  uint8_t condition;
  uint8_t cost;  // in rough nanoseconds
};

// What GatherChecked makes of a value.
inline uint32_t checked_lane(const vm::Scalar& scalar, const uint8_t* value) {
  return scalar.size == 1 ? uint32_t{*value != 0} : uint32_t(scalar.sanitize(vm::read<uint32_t>(value)));
}

// The word that is being scanned.
struct ScanWord {
  static constexpr uint32_t kGrain = 8;

  size_t offsets[3];  // by ScanBase
  const Expectations::Condition* expected;
  uint64_t concerned;    // a bit for each condition that must be evaluated
  const uint32_t* rows;  // for all lanes. Null if they follow each other.
  size_t first_row;
  // The lanes that matter, to which the costly steps keep. Both are multiples of kGrain.
  uint32_t first;
  uint32_t end;

  const uint8_t* a_of(const ScanStep& step) const { return step.a + offsets[uint8_t(step.base_of_a)]; }
  const uint8_t* b_of(const ScanStep& step) const { return step.b + offsets[uint8_t(step.base_of_b)]; }
};

struct ScanResult {
  uint64_t changed;  // the lanes whose expectation has failed
  uint64_t cost;
};

}  // namespace bhv::runtime
