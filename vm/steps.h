// Threaded code: the form in which the interpreter runs bytecode. It exists only in memory, so it can
// change freely. Jumps are resolved, traces dropped, and common runs of instructions fused into one step.
#pragma once

#include <cstdint>

#include "vm/opcodes.h"

#if defined(__GNUC__) && !defined(__wasm__) && !defined(BHV_NO_COMPUTED_GOTO)
#define BHV_COMPUTED_GOTO 1
#else
#define BHV_COMPUTED_GOTO 0
#endif

// The steps that are not simply an opcode.
// clang-format off
#define BHV_SPECIAL_STEPS(X)                                                                         \
  X(EndTurn, "")               /* Return in a kind's turn: goes on to the next agent */              \
  X(ActWithArguments, "")      /* plain Act has at most four bytes */                                \
  X(LoadField32, "")           /* plain loads and stores test which base they use */                 \
  X(StoreFrame32, "")                                                                                \
  X(ClearAndSwitchTag, "")     /* Const64 0, SwitchTag: how a turn begins */                         \
  X(IfInputInRange, "")        /* Input, Const32 and any comparison of the two */

#define BHV_STEPS(X) BHV_OPCODES(X) BHV_SPECIAL_STEPS(X)
// clang-format on

namespace bhv::vm {

enum class StepKind : uint8_t {
#define BHV_ENUMERATOR(name, signature) name,
  BHV_STEPS(BHV_ENUMERATOR)
#undef BHV_ENUMERATOR
};

#if BHV_COMPUTED_GOTO
using Handler = const void*;
#else
using Handler = StepKind;
#endif

Handler handler_of(StepKind kind);

struct Step;

// A jump carries its target's handler, which saves a load on the way to a mispredicted dispatch.
struct Edge {
  Handler handler;
  const Step* step;
};

// How Act copies one word of an argument from the frame to the game's cell.
struct ArgumentCopy {
  uint32_t from;
  uint32_t to;
  uint32_t size;
  uint32_t limit;  // a value at or above it becomes 0
};

// Flipping these bits of a negative number makes its bits order as it does: all but the sign for a float, and
// none for an int. Any comparison with a constant then asks for one range of keys, which may wrap around.
constexpr uint32_t order_key(uint32_t bits, uint32_t flipped) {
  return bits ^ (uint32_t(int32_t(bits) >> 31) & flipped);
}

struct KeyRange {
  uint32_t flipped;
  uint32_t first;
  uint32_t span;  // the last key minus the first

  bool contains(uint32_t bits) const { return order_key(bits, flipped) - first <= span; }
  KeyRange complement() const { return {flipped, first + span + 1, ~span - 1}; }
};

// The operands are sorted by what they are, and within that keep the signature's order.
struct Step {
  Handler handler;
  uint16_t reg[3];
  bool is_field;
  uint32_t offset;  // of the slot
  uint32_t number[3];
  KeyRange range;
  const uint32_t* list[2];  // each begins with its length
  Edge target[3];
  union {
    const Edge* cases;           // number[1] of them
    const ArgumentCopy* copies;  // number[2] of them
  };
  uint32_t function;
  uint32_t instruction;
};

}  // namespace bhv::vm
