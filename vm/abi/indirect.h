// How running code hands over values that do not fit in registers or in a bhv_value. They are gathered in
// Context::exchange, which holds what one instruction passes.
#pragma once

#include "vm/abi/context.h"

namespace bhv::vm {

// The value that begins at `registers[first]`. For an indirect type that register is its address, and the
// result is a copy.
Value value_in_registers(Context& context, const Type& type, std::span<const uint64_t> registers,
                         size_t first);

// The same for all the fields of a message, one after another.
Value fields_in_registers(Context& context, Table<Parameter> fields, std::span<const uint64_t> registers);

// The result or the reason with which the game has just answered this action.
const void* answered_value(const Context& context, const Signature& action, bool has_failed);

// The rest are Helpers. These two are for a Signature that has pointers. The first fills in
// Context::arguments from a frame, and makes room for what the action hands back. The second finds its
// arguments in Context::words, leaves its result there, and gives false after a fault.
void pass_pointers(Context& context, uint32_t action, const uint8_t* arguments);
bool call_with_pointers(Context& context, uint32_t function);

// The instruction CopyInput.
void copy_input(Context& context, uint32_t address, uint32_t input, uint32_t offset, uint32_t type);

}  // namespace bhv::vm
