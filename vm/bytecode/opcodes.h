// The instruction set. The enum, the file encoding, the verifier, the compiler's IR, the interpreter's
// dispatch table and the disassembler all derive from this one table. A row has an opcode's name, its
// signature, its Form and its Effects. To learn what an instruction does, use the predicates at the end of
// this file: an opcode's position in the table means nothing.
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
// An *address* is an int that names a byte among the agent's fields and frame, or with kTemporary a byte of
// the temporaries. Each use checks it: a bad one reads as zero, and a write to it does nothing.
//
// An instruction with a target never falls through, and neither does Return. Files store an opcode as
// its position in the table, so new ones go at the end.
#pragma once

#include <cstdint>
#include <string_view>

#include "vm/bytecode/effects.h"

// clang-format off
#define BHV_OPCODES(X)                                                                                       \
  X(Const32, "Vk", Constant, Pure)                                                                           \
  X(Const64, "Lkk", Constant, Pure)  /* low half, high half */                                               \
  X(Move, "Xx", Other, Pure)                                                                                 \
  X(Load8, "I1", Load, ReadsSlot)                                                                            \
  X(Load16, "I2", Load, ReadsSlot)                                                                           \
  X(Load32, "V4", Load, ReadsSlot)                                                                           \
  X(Load64, "L8", Load, ReadsSlot)                                                                           \
  X(Store8, "i1", Store, WritesSlot)                                                                         \
  X(Store16, "i2", Store, WritesSlot)                                                                        \
  X(Store32, "v4", Store, WritesSlot)                                                                        \
  X(Store64, "l8", Store, WritesSlot)                                                                        \
  X(SetTag, "2k", Store, WritesSlot)                                                                         \
  X(Input, "Xnk", Other, ReadsInputs)  /* one word of an input, read from the game's memory */               \
  X(Now, "L", Other, ReadsClock)                                                                             \
  X(Self, "L", Other, ReadsSelf)                                                                             \
  X(AddInt, "Iii", Other, Pure)                                                                              \
  X(SubtractInt, "Iii", Other, Pure)                                                                         \
  X(MultiplyInt, "Iii", Other, Pure)                                                                         \
  X(DivideInt, "Iii", Other, Faults)  /* faults if the divisor is zero */                                    \
  X(RemainderInt, "Iii", Other, Faults)                                                                      \
  X(AddFloat, "Fff", Other, Pure)                                                                            \
  X(SubtractFloat, "Fff", Other, Pure)                                                                       \
  X(MultiplyFloat, "Fff", Other, Pure)                                                                       \
  X(DivideFloat, "Fff", Other, Pure)                                                                         \
  X(NegateFloat, "Ff", Other, Pure)                                                                          \
  X(AbsFloat, "Ff", Other, Pure)                                                                             \
  X(Floor, "Ff", Other, Pure)                                                                                \
  X(Ceil, "Ff", Other, Pure)                                                                                 \
  X(Sqrt, "Ff", Other, Pure)                                                                                 \
  X(ClampDrive, "Ff", Other, Pure)  /* to 0..100, and NaN to 0 */                                            \
  X(IntToFloat, "Fi", Other, Pure)                                                                           \
  X(FloatToInt, "If", Other, Pure)                                                                           \
  X(AddDuration, "Lll", Other, Pure)                                                                         \
  X(SubtractDuration, "Lll", Other, Pure)                                                                    \
  X(Seconds, "Fl", Other, Pure)                                                                              \
  X(SetBit, "Llk", Other, Pure)  /* bit numbers are taken modulo 64 */                                       \
  X(RandomFloat, "F8", Other, ReadsSlot | WritesSlot)  /* draws from the stream in the slot */               \
  X(RandomInt, "I8ii", Other, ReadsSlot | WritesSlot)                                                        \
  /* A timer holds its deadline (>= 0), or ~remainder while it is paused. */                                 \
  X(StartTimer, "l8", Other, ReadsClock | WritesSlot)                                                        \
  X(PauseTimer, "8", Other, ReadsClock | ReadsSlot | WritesSlot)                                             \
  /* Resumes a paused timer first. */                                                                        \
  X(IfTimerDue, "8tt", Other, Branches | ReadsClock | ReadsSlot | WritesSlot)                                \
  X(Jump, "t", Other, Branches)                                                                              \
  X(IfSame, "xxtt", Comparison, Branches)  /* compares all 64 bits */                                        \
  X(IfEqualInt, "iitt", Comparison, Branches)                                                                \
  X(IfLessInt, "iitt", Comparison, Branches)                                                                 \
  X(IfLessDuration, "lltt", Comparison, Branches)                                                            \
  X(IfEqualFloat, "fftt", Comparison, Branches)                                                              \
  X(IfLessFloat, "fftt", Comparison, Branches)                                                               \
  X(IfAtMostFloat, "fftt", Comparison, Branches)                                                             \
  X(IfBit, "xktt", Other, Branches)                                                                          \
  X(Switch, "ikTt", Switch, Branches)  /* value, the first case's value, cases, default */                   \
  X(SwitchTag, "2kTt", Switch, Branches | ReadsSlot)                                                         \
  /* Starts or polls an action. k: the offset of its arguments. Targets: running, success, failure. */       \
  X(Act, "awkttt", Other, Branches | ReadsSlot | ReadsActions | WritesActions | CallsGame | Faults)          \
  X(IfPolled, "wtt", Other, Branches | ReadsActions)  /* an action runs there, and is not pending */         \
  X(IfPending, "awtt", Other, Branches | ReadsActions)                                                       \
  /* Takes the second target only if the turn can find no message. */                                        \
  X(IfMail, "tt", Other, Branches | ReadsMail)                                                               \
  X(IfTracing, "tt", Other, Branches | Traces)  /* the first target if someone listens to traces */          \
  X(Sleep, "l", Other, Sleeps)  /* until this time, the agent's turns would do nothing */                    \
  /* Cancels whatever action runs in the action slot. */                                                     \
  X(Cancel, "w", Other, ReadsActions | WritesActions | CallsGame)                                            \
  X(CallExtern, "erR", Other, CallsGame | Faults)                                                            \
  X(CallService, "srR", Other, Anything)  /* the service table has the exact effects */                      \
  /* kk: the callee's frame offset and first action slot, within the caller's. */                            \
  X(Call, "ckkrR", Other, Anything)                                                                          \
  X(Return, "r", Other, Returns)                                                                             \
  X(Burn, "", Other, SpendsBudget)  /* spends one unit of the turn's budget */                               \
  X(Trace, "pr", Other, Traces)  /* left out of the running code unless someone listens */                   \
  X(AndInt, "Iii", Other, Pure)                                                                              \
  X(OrInt, "Iii", Other, Pure)                                                                               \
  X(XorInt, "Iii", Other, Pure)                                                                              \
  X(ShiftLeft, "Iii", Other, Pure)                                                                           \
  X(ShiftRight, "Iii", Other, Pure)                                                                          \
  /* index, length, stride, fault: gives index * stride, or the fault unless 0 <= index < length. */         \
  X(Index, "Iiikk", Other, Faults)                                                                           \
  X(Address, "I1i", Other, ReadsSlot)  /* of the byte that lies so far behind the slot */                    \
  X(LoadAt8, "Iik", Other, ReadsSlot)  /* an address, and an offset from it */                               \
  X(LoadAt32, "Vik", Other, ReadsSlot)                                                                       \
  X(LoadAt64, "Lik", Other, ReadsSlot)                                                                       \
  X(StoreAt8, "iik", Other, WritesSlot)  /* a value, an address and an offset */                             \
  X(StoreAt32, "vik", Other, WritesSlot)                                                                     \
  X(StoreAt64, "lik", Other, WritesSlot)                                                                     \
  X(Copy, "iik", Other, ReadsSlot | WritesSlot)  /* to, from, size; the two may overlap */                   \
  /* An input, an offset in it and a type: gives the first scalar of that type. */                           \
  X(InputAt, "Xnik", Other, ReadsInputs)                                                                     \
  X(CopyInput, "inik", Other, ReadsInputs | WritesSlot)  /* the same, but copies it to an address */      \
  /* A Call with one result. Any fault in the callee but Budget only gives the result kCaughtFault + fault. */ \
  X(Try, "ckkrR", Other, Anything)
// clang-format on

namespace bhv::vm {

enum class Op : uint8_t {
#define BHV_ENUMERATOR(name, ...) name,
  BHV_OPCODES(BHV_ENUMERATOR)
#undef BHV_ENUMERATOR
};

// Families of opcodes that the optimizer and the backends handle with one piece of code.
enum class Form : uint8_t {
  Constant,    // writes a register with a value that its operands give
  Load,        // copies a slot to a register, zero-extended
  Store,       // copies a register or a constant to a slot
  Comparison,  // branches on two registers
  Switch,      // branches through a list of cases
  Other,
};

// A short text that holds no pointer, so that a table of them needs no relocations.
struct Letters {
  char text[7];
  uint8_t size;

  constexpr operator std::string_view() const { return {text, size}; }
};

#define BHV_LETTERS(text) Letters{text, sizeof(text) - 1}

inline constexpr Letters kSignatures[] = {
#define BHV_SIGNATURE(name, signature, form, effects) BHV_LETTERS(signature),
    BHV_OPCODES(BHV_SIGNATURE)
#undef BHV_SIGNATURE
};

inline constexpr std::string_view kOpNames[] = {
#define BHV_NAME(name, ...) #name,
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

// A slot operand holds an offset. Its lowest bit says whether that counts from the frame or from the agent.
constexpr uint32_t frame_slot(uint32_t offset) { return offset << 1; }
constexpr uint32_t field_slot(uint32_t offset) { return offset << 1 | 1; }
constexpr uint32_t slot_offset(uint32_t slot) { return slot >> 1; }
constexpr bool is_field(uint32_t slot) { return (slot & 1) != 0; }

inline constexpr uint32_t kTemporary = 1U << 31;

namespace columns {
using enum Effects;

inline constexpr Effects kOpEffects[] = {
#define BHV_EFFECTS(name, signature, form, effects) effects,
    BHV_OPCODES(BHV_EFFECTS)
#undef BHV_EFFECTS
};

inline constexpr Form kOpForms[] = {
#define BHV_FORM(name, signature, form, effects) Form::form,
    BHV_OPCODES(BHV_FORM)
#undef BHV_FORM
};
}  // namespace columns

constexpr Effects effects_of(Op op) { return columns::kOpEffects[uint8_t(op)]; }
constexpr Form form_of(Op op) { return columns::kOpForms[uint8_t(op)]; }

constexpr bool is_constant(Op op) { return form_of(op) == Form::Constant; }
constexpr bool is_load(Op op) { return form_of(op) == Form::Load; }
constexpr bool is_store(Op op) { return form_of(op) == Form::Store; }
constexpr bool is_comparison(Op op) { return form_of(op) == Form::Comparison; }
constexpr bool is_switch(Op op) { return form_of(op) == Form::Switch; }

constexpr bool is_call(Op op) { return op == Op::Call || op == Op::Try; }

constexpr bool falls_through(Op op) { return !has_any(effects_of(op), Effects::Branches | Effects::Returns); }

// Whether it has exactly two targets. They are its last operands: first for "yes", and then for "no".
constexpr bool is_two_way_branch(Op op) {
  return signature_of(op).ends_with("tt") && !signature_of(op).ends_with("ttt");
}

// Whether it reads or writes at an address that a register holds.
constexpr bool uses_address(Op op) {
  return op == Op::LoadAt8 || op == Op::LoadAt32 || op == Op::LoadAt64 || op == Op::StoreAt8 ||
         op == Op::StoreAt32 || op == Op::StoreAt64 || op == Op::Copy || op == Op::CopyInput;
}

// Whether it only computes its first operand from its other operands, and cannot fault.
constexpr bool is_pure(Op op) { return effects_of(op) == Effects::Pure; }

// The same for an operation that may fault on some operands, as a division does.
constexpr bool is_pure_unless_it_faults(Op op) { return has_only(effects_of(op), Effects::Faults); }

// Whether it writes its first operand and does nothing else. Unlike a pure one, it may read memory.
constexpr bool only_gives_result(Op op) {
  using enum Effects;
  return has_only(effects_of(op), ReadsSlot | ReadsSelf | ReadsInputs | ReadsClock);
}

}  // namespace bhv::vm
