// One call of a service, as the files that implement the services see it. Bytecode is not trusted, so a
// service checks every handle and index among its arguments.
#pragma once

#include "runtime/exec/executor.h"
#include "runtime/exec/services.h"
#include "runtime/support/limits.h"
#include "vm/abi/indirect.h"
#include "vm/abi/values.h"

namespace bhv::runtime::services {

using vm::as_duration;
using vm::as_float;
using vm::as_int;
using vm::Fault;

// The results overwrite the arguments. Whatever returns a bool here returns false after it has raised a
// fault.
class ServiceCall {
 public:
  ServiceCall(vm::Context& context, uint32_t count)
      : activation(static_cast<Activation&>(context)),
        executor(*activation.executor),
        state(*activation.state),
        count_(count) {}

  uint64_t operator[](size_t index) const {
    BHV_ASSERT(index < count_);
    return activation.words[index];
  }
  std::span<const uint64_t> rest(size_t from) const { return {activation.words + from, count_ - from}; }
  // The value of this type that begins with the argument `from`.
  vm::Value value(size_t from, const vm::Type& type) const {
    return vm::value_in_registers(activation, type, rest(0), from);
  }

  // For the Read and Write services, whose last three arguments say which bytes of the value go where.
  bool read_from(vm::Value value);
  bool write_to(std::span<uint64_t> value);

  // It is 0 in the body of a test.
  bhv_agent self() const { return activation.call.agent; }
  // The running agent's item in the column, or null.
  template <class T>
  T* own(Column<T>& column) const {
    return self() != 0 ? column.find(self()) : nullptr;
  }

  template <class... Results>
  bool give(Results... results) {
    [[maybe_unused]] uint64_t* word = activation.words;
    ((*word++ = vm::to_word(results)), ...);
    return true;
  }
  bool give_position(const Position& position) { return give(position[0], position[1], position[2]); }
  bool raise(Fault fault) { return activation.raise(fault); }
  bool allocated(bool succeeded) { return succeeded || raise(Fault::OutOfMemory); }

  bool count_items(uint64_t count) { return (usage().items += count) <= kMaxItems || raise(Fault::Budget); }
  bool count_messages(uint64_t count) {
    return (usage().messages += count) <= kMaxMessages || raise(Fault::TooMany);
  }
  // It is cleared here and not in the loop over agents, where that would cost every turn.
  Activation::Usage& usage() {
    if (activation.usage.agent != self()) activation.usage = {self()};
    return activation.usage;
  }

  Activation& activation;
  Executor& executor;
  State& state;

 private:
  // The memory at the address, or null after a fault.
  uint8_t* transferred_memory(size_t value_size);

  uint32_t count_;
};

}  // namespace bhv::runtime::services

// Begins the definition of a service. Its body has the call as `r`.
#define SERVICE(name)                                                                              \
  static bool run_##name(ServiceCall r);                                                           \
  bool serve_##name(vm::Context& context, uint32_t count) { return run_##name({context, count}); } \
  static bool run_##name(ServiceCall r)
