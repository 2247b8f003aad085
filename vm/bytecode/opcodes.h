// The instruction set. The enum, the file encoding, the verifier, the compiler's IR, the interpreter's
// dispatch table and the disassembler all derive from this one list.
//
// A register holds 64 bits; a 32-bit value is zero-extended. Each letter of a signature is one operand:
//
//   i f l    a register read as an int (or bool, or index), a float, or 64 bits (duration, handle)
//   v x      a register read as an int or a float; as anything
//   I F L V X  the same, written
//   r R      a list of registers read; written
//   k        a 32-bit constant
//   1 2 4 8  a slot of that many bytes, in the function's frame or among the agent's fields
//   t T      a jump target; a list of them
//   n a e    an input; an action; an extern function
//   c s p    a function; a service; a trace point
//   w        an action slot: one of the agent's records of a running action
//
// An instruction with a target never falls through, and neither does Return. Files hold an opcode as its
// place in the list, so new ones go at the end.
#pragma once

#include <cstdint>
#include <string_view>

// clang-format off
#define BHV_OPCODES(X)                                                                               \
  X(Const32, "Vk")                                                                                   \
  X(Const64, "Lkk")            /* low half, high half */                                             \
  X(Move, "Xx")                                                                                      \
  X(Load8, "I1")                                                                                     \
  X(Load16, "I2")                                                                                    \
  X(Load32, "V4")                                                                                    \
  X(Load64, "L8")                                                                                    \
  X(Store8, "i1")                                                                                    \
  X(Store16, "i2")                                                                                   \
  X(Store32, "v4")                                                                                   \
  X(Store64, "l8")                                                                                   \
  X(SetTag, "2k")                                                                                    \
  X(Input, "Xnk")              /* one word of the agent's input, read in the game's memory */        \
  X(Now, "L")                                                                                        \
  X(Self, "L")                                                                                       \
  X(AddInt, "Iii")                                                                                   \
  X(SubtractInt, "Iii")                                                                              \
  X(MultiplyInt, "Iii")                                                                              \
  X(DivideInt, "Iii")          /* this and the next fault on zero */                                 \
  X(RemainderInt, "Iii")                                                                             \
  X(AddFloat, "Fff")                                                                                 \
  X(SubtractFloat, "Fff")                                                                            \
  X(MultiplyFloat, "Fff")                                                                            \
  X(DivideFloat, "Fff")                                                                              \
  X(NegateFloat, "Ff")                                                                               \
  X(AbsFloat, "Ff")                                                                                  \
  X(Floor, "Ff")                                                                                     \
  X(Ceil, "Ff")                                                                                      \
  X(Sqrt, "Ff")                                                                                      \
  X(ClampDrive, "Ff")          /* to 0..100, and NaN to 0 */                                         \
  X(IntToFloat, "Fi")                                                                                \
  X(FloatToInt, "If")                                                                                \
  X(AddDuration, "Lll")                                                                              \
  X(SubtractDuration, "Lll")                                                                         \
  X(Seconds, "Fl")                                                                                   \
  X(SetBit, "Llk")             /* bit numbers are taken modulo 64 */                                 \
  X(RandomFloat, "F8")         /* draws from the stream in the slot */                               \
  X(RandomInt, "I8ii")                                                                               \
  X(StartTimer, "l8")          /* a timer is a deadline >= 0, or ~remainder while paused */          \
  X(PauseTimer, "8")                                                                                 \
  X(IfTimerDue, "8tt")         /* resumes a paused timer first */                                    \
  X(Jump, "t")                                                                                       \
  X(IfSame, "xxtt")            /* all 64 bits */                                                     \
  X(IfEqualInt, "iitt")                                                                              \
  X(IfLessInt, "iitt")                                                                               \
  X(IfLessDuration, "lltt")                                                                          \
  X(IfEqualFloat, "fftt")                                                                            \
  X(IfLessFloat, "fftt")                                                                             \
  X(IfAtMostFloat, "fftt")                                                                           \
  X(IfBit, "xktt")                                                                                   \
  X(Switch, "ikTt")            /* value, the first case's value, cases, default */                   \
  X(SwitchTag, "2kTt")                                                                               \
  X(Act, "awkttt")             /* starts or goes on; k: its arguments' offset in the frame; */       \
                               /* targets: running, success, failure */                              \
  X(IfPolled, "wtt")           /* an action runs in the action slot, and is not pending */                  \
  X(IfPending, "awtt")                                                                               \
  X(IfMail, "tt")              /* the second target only if no letter has arrived or will */         \
  X(IfTracing, "tt")           /* the first target if someone listens to Trace */                    \
  X(Sleep, "l")                /* until this time the agent's turns would do nothing */              \
  X(Cancel, "w")               /* whatever action runs in the action slot */                                \
  X(CallExtern, "erR")                                                                               \
  X(CallService, "srR")                                                                              \
  X(Call, "ckkrR")             /* the callee's frame offset and first action slot, within the caller's */   \
  X(Return, "r")                                                                                     \
  X(Burn, "")                  /* spends one unit of the turn's budget */                            \
  X(Trace, "pr")               /* left out of the running code unless someone listens */
// clang-format on

namespace bhv::vm {

enum class Op : uint8_t {
#define BHV_ENUMERATOR(name, signature) name,
  BHV_OPCODES(BHV_ENUMERATOR)
#undef BHV_ENUMERATOR
};

// A short text without a pointer, so that a table of them adds little to a game.
struct Letters {
  char text[7];
  uint8_t size;

  constexpr operator std::string_view() const { return {text, size}; }
};

#define BHV_LETTERS(text) Letters{text, sizeof(text) - 1}

inline constexpr Letters kSignatures[] = {
#define BHV_SIGNATURE(name, signature) BHV_LETTERS(signature),
    BHV_OPCODES(BHV_SIGNATURE)
#undef BHV_SIGNATURE
};

inline constexpr std::string_view kOpNames[] = {
#define BHV_NAME(name, signature) #name,
    BHV_OPCODES(BHV_NAME)
#undef BHV_NAME
};

inline constexpr uint32_t kOpCount = sizeof kSignatures / sizeof kSignatures[0];
inline constexpr uint32_t kMaxOperands = 6;

constexpr std::string_view signature_of(Op op) { return kSignatures[uint8_t(op)]; }
constexpr std::string_view name_of(Op op) { return kOpNames[uint8_t(op)]; }

constexpr bool reads_register(char letter) {
  return letter == 'i' || letter == 'f' || letter == 'l' || letter == 'v' || letter == 'x' || letter == 'r';
}
constexpr bool writes_register(char letter) {
  return letter == 'I' || letter == 'F' || letter == 'L' || letter == 'V' || letter == 'X' || letter == 'R';
}
constexpr bool is_target(char letter) { return letter == 't' || letter == 'T'; }
constexpr bool is_list(char letter) { return letter == 'r' || letter == 'R' || letter == 'T'; }
constexpr bool is_slot(char letter) { return letter >= '1' && letter <= '8'; }
constexpr bool falls_through(Op op) { return op != Op::Return && !signature_of(op).ends_with('t'); }

// A slot operand is an offset, and in its lowest bit what the offset counts from.
constexpr uint32_t frame_slot(uint32_t offset) { return offset << 1; }
constexpr uint32_t field_slot(uint32_t offset) { return offset << 1 | 1; }
constexpr uint32_t slot_offset(uint32_t slot) { return slot >> 1; }
constexpr bool is_field(uint32_t slot) { return (slot & 1) != 0; }

}  // namespace bhv::vm
