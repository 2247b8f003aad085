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
  X(ActWithArguments, "")      /* plain Act has none */                                              \
  X(LoadField32, "")           /* plain loads and stores test which base they use */                 \
  X(StoreFrame32, "")                                                                                \
  X(ClearAndSwitchTag, "")     /* Const64 0, SwitchTag: how a turn begins */                         \
  X(IfInputSame, "")           /* these are Input, Const32 and a comparison of the two */            \
  X(IfInputLessInt, "")                                                                              \
  X(IfInputGreaterInt, "")                                                                           \
  X(IfInputLessFloat, "")                                                                            \
  X(IfInputGreaterFloat, "")                                                                         \
  X(IfInputAtMostFloat, "")                                                                          \
  X(IfInputAtLeastFloat, "")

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

// The operands are sorted by what they are, and within that keep the signature's order.
struct Step {
  Handler handler;
  uint16_t reg[3];
  bool is_field;
  uint32_t offset;  // of the slot
  uint32_t number[3];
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
