// The conditions on inputs that a kind's agents can sleep on.
//
// A sleep check says which conditions it has found true and which false. As long as they stay so, the agent's
// turns would do nothing. The runtime evaluates them for many agents at a time, from a table of terms. A term
// is 32 bits, and comes after its operands. A comparison gives all ones or zero.
#pragma once

#include <cstdint>

namespace bhv::vm {

inline constexpr uint32_t kMaxConditions = 64;
inline constexpr uint32_t kMaxTerms = 256;
inline constexpr uint32_t kMaxCaptures = 32;

// clang-format off
#define BHV_TERM_OPERATIONS(X) \
  X(AddFloat) X(SubtractFloat) X(MultiplyFloat) X(DivideFloat) X(AddInt) X(SubtractInt) X(MultiplyInt) \
  X(And) X(Or) X(Xor) \
  /* These two have the same operand twice. */ \
  X(Sqrt) X(IntToFloat)
#define BHV_TERM_COMPARISONS(X) X(EqualInt) X(LessInt) X(EqualFloat) X(LessFloat) X(AtMostFloat)
// clang-format on

// Files hold these numbers.
enum class TermOp : uint8_t {
  Constant,  // `a` has the bits
  Input,     // the input `a` at the offset `b`, as the first scalar of the type `c`, which has 1 or 4 bytes
  Capture,   // what the agent's sleep check has put into the column `a`
#define BHV_ENUMERATOR(name) name,
  BHV_TERM_OPERATIONS(BHV_ENUMERATOR) BHV_TERM_COMPARISONS(BHV_ENUMERATOR)
#undef BHV_ENUMERATOR
};

constexpr bool has_operands(TermOp op) { return op > TermOp::Capture; }
constexpr bool is_comparison(TermOp op) { return op >= TermOp::EqualInt && op <= TermOp::AtMostFloat; }

struct Term {
  TermOp op = TermOp::Constant;
  uint32_t a = 0;
  uint32_t b = 0;
  uint32_t c = 0;
};

}  // namespace bhv::vm
