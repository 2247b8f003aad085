// The register interpreter.
#pragma once

#include "vm/abi/context.h"
#include "vm/interpreter/steps.h"
#include "vm/verify/program.h"

namespace bhv::vm {

// What a Call leaves on the stack, just below its callee's registers.
struct CallRecord {
  const Step* call;
  uint64_t* registers;
  uint8_t* frame;
  uint8_t* action_slots;
};

inline constexpr uint32_t kCallRecordWords = sizeof(CallRecord) / sizeof(uint64_t);

// Immutable once prepared, so worlds on several threads can share one.
class Interpreter final : public Engine {
 public:
  Interpreter(const Program& program, const Allocator& allocator) : program_(program), arena_(allocator) {}

  // Translates the bytecode into steps. With traces, no agent sleeps. Gives false if memory ran out.
  bool prepare(bool with_traces);

  // The memory that Context::set_memory must be given.
  uint32_t stack_words() const { return stack_words_; }

  bool take_turns(Context& context, uint32_t kind, uint8_t* const* agents) const override;
  bool invoke(Context& context, uint32_t function, uint8_t* frame, ActionSlot* action_slots) const override;

 private:
  const Program& program_;
  Arena arena_;
  std::span<Edge> entries_;  // of each function
  Vector<uint64_t> constants_;
  uint32_t stack_words_ = 0;
};

}  // namespace bhv::vm
