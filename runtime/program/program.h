// The immutable objects behind the C API's opaque pointers.
#pragma once

#include "bhv/bhv.h"
#include "runtime/program/aot.h"
#include "runtime/program/kept_values.h"
#include "runtime/program/names.h"
#include "vm/interpreter/interpreter.h"
#include "vm/support/memory_limit.h"

struct bhv_program {
  explicit bhv_program(const bhv::vm::Allocator& allocator)
      : memory(allocator, bhv::vm::kMaxProgramMemory, &is_at_memory_limit),
        verified(memory.allocator()),
        interpreter(verified, memory.allocator()),
        names(memory.allocator()),
        kept(memory.allocator()) {}

  const bhv::vm::Module& module() const { return verified.module(); }

  // Any other number gives the empty one.
  bhv::vm::Text string(uint64_t number) const {
    if (number < module().strings.size()) return module().strings[size_t(number)];
    const auto* entry = kept.find(number);
    return entry != nullptr ? entry->text : module().strings[0];
  }
  const bhv::vm::List& list(uint64_t number) const {
    if (number < module().lists.size()) return module().lists[size_t(number)];
    const auto* entry = kept.find(number);
    return entry != nullptr && !entry->list.words.empty() ? entry->list : module().lists[0];
  }

  std::atomic<bool> is_at_memory_limit = false;
  bhv::vm::MemoryLimit memory;
  bhv::vm::Program verified;
  bhv::vm::Interpreter interpreter;
  bhv::runtime::Names names;
  mutable bhv::runtime::KeptValues kept;
  bhv::runtime::NativeEngine linked;             // of an ahead-of-time object
  const bhv::vm::Engine* engine = &interpreter;  // the default backend of its worlds
  bool walks_groups = false;                     // in an activity, which needs the members in spawn order
};

struct bhv_native {
  const bhv_program* program;
  const bhv::vm::Engine* engine;
  uint32_t abi;
};

namespace bhv::runtime {

bhv_result load_program(std::span<const uint8_t> bytes, const vm::Allocator& memory, bhv_program** program,
                        bhv_error* error);
void destroy(bhv_program* program);

}  // namespace bhv::runtime
