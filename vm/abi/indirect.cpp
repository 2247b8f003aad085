#include "vm/abi/indirect.h"

#include "vm/abi/values.h"

namespace bhv::vm {
namespace {

// Hands out Context::exchange from its start. The verifier has made that large enough.
class Exchange {
 public:
  explicit Exchange(const Context& context) : context_(context), next_(context.exchange) {}

  uint64_t* zeros_for(const Type& type) {
    BHV_ASSERT(next_ + type.word_count <= context_.exchange + context_.module->exchange_words);
    std::fill_n(next_, type.word_count, 0);
    return std::exchange(next_, next_ + type.word_count);
  }

  // Gives where the game finds or writes the value of the cell.
  void* prepare(const Type& type, bhv_value& cell) {
    std::memset(&cell, 0, sizeof cell);
    if (type.is_by_pointer) cell.as_pointer = zeros_for(type);
    return bytes_of(type, cell);
  }

  Value used() const { return {context_.exchange, next_}; }

 private:
  const Context& context_;
  uint64_t* next_;
};

// A bad address leaves `to` as it is.
void copy_from_address(const Context& context, const Type& type, uint64_t address, void* to) {
  if (const uint8_t* from = context.memory_at(address, type.extent.size)) copy_value(type, from, to);
}

void append(const Context& context, const Type& type, std::span<const uint64_t> registers, size_t first,
            Exchange& exchange) {
  uint64_t* words = exchange.zeros_for(type);
  if (!type.is_indirect) {
    std::copy_n(value_in(registers, first, type).begin(), type.word_count, words);
  } else if (first < registers.size()) {
    copy_from_address(context, type, registers[first], words);
  }
}

}  // namespace

Value value_in_registers(Context& context, const Type& type, std::span<const uint64_t> registers,
                         size_t first) {
  if (!type.is_indirect) return value_in(registers, first, type);
  Exchange exchange(context);
  append(context, type, registers, first, exchange);
  return exchange.used();
}

Value fields_in_registers(Context& context, Table<Parameter> fields, std::span<const uint64_t> registers) {
  Exchange exchange(context);
  size_t first = 0;
  for (const Parameter& field : fields) {
    const Type& type = context.module->types[field.type];
    append(context, type, registers, first, exchange);
    first += type.register_count();
  }
  return exchange.used();
}

// Bytecode may ask at any time, so a pointer in a cell is not trusted.
const void* answered_value(const Context& context, const Signature& action, bool has_failed) {
  const Type& result = context.module->types[action.result];
  if (!has_failed) return result.is_by_pointer ? static_cast<const void*>(context.exchange) : &context.result;
  if (!context.module->types[action.reason].is_by_pointer) return &context.reason;
  return context.exchange + (result.is_by_pointer ? result.word_count : 0);
}

void pass_pointers(Context& context, uint32_t action, const uint8_t* arguments) {
  const Signature& callee = context.module->actions[action];
  Exchange exchange(context);
  exchange.prepare(context.module->types[callee.result], context.result);
  exchange.prepare(context.module->types[callee.reason], context.reason);
  context.was_finished = false;
  bhv_value* cell = context.arguments;
  for (const Parameter& parameter : callee.parameters) {
    const Type& type = context.module->types[parameter.type];
    copy_value(type, arguments, exchange.prepare(type, *cell++));
    arguments += type.extent.size;
  }
}

bool call_with_pointers(Context& context, uint32_t function) {
  const Signature& callee = context.module->externs[function];
  Exchange exchange(context);
  const uint64_t* next = context.words;
  bhv_value* cell = context.arguments;
  for (const Parameter& parameter : callee.parameters) {
    const Type& type = context.module->types[parameter.type];
    void* bytes = exchange.prepare(type, *cell++);
    if (type.is_indirect) {
      copy_from_address(context, type, *next, bytes);
    } else {
      write_value(type, {next, type.word_count}, bytes);
    }
    next += type.register_count();
  }
  const Type& type = context.module->types[callee.result];
  exchange.prepare(type, context.result);
  context.call.scratch = nullptr;
  const Binding& binding = context.externs[function];
  if (binding.call(binding.user, &context.call) == BHV_FAULT) return context.raise(Fault::Game);

  // The game may have pointed the cell at a value of its own, or cleared it.
  const void* result = bytes_of(type, context.result);
  if (result == nullptr) result = type.zeros;
  if (!type.is_indirect) {
    read_value(type, result, context.words);
  } else if (uint8_t* to = context.memory_at(*next, type.extent.size)) {
    copy_value(type, result, to);
  }
  return true;
}

void copy_input(Context& context, uint32_t address, uint32_t input, uint32_t offset, uint32_t type) {
  const Module& module = *context.module;
  uint8_t* to = context.memory_at(address, module.size_of(type));
  if (to == nullptr || uint64_t{offset} + module.size_of(type) > module.size_of(module.inputs[input].type))
    return;
  const InputBinding& binding = context.inputs[input];
  copy_value(module.types[type], binding.base + binding.stride * context.call.row + offset, to);
}

}  // namespace bhv::vm
