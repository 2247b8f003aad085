// The services for indirect values, which code names by their addresses.
#include "runtime/exec/equality.h"

namespace bhv::runtime::services {

uint8_t* ServiceCall::transferred_memory(size_t value_size) {
  const std::span<const uint64_t> range = rest(count_ - 3);
  const bool fits = range[0] <= value_size && range[2] <= value_size - range[0];
  uint8_t* memory = fits ? activation.memory_at(range[1], range[2]) : nullptr;
  if (memory == nullptr) raise(Fault::OutOfRange);
  return memory;
}

bool ServiceCall::read_from(vm::Value value) {
  uint8_t* to = transferred_memory(value.size_bytes());
  const auto offset = uint32_t((*this)[count_ - 3]);
  if (to != nullptr) std::copy_n(vm::byte_at(value.data(), offset), (*this)[count_ - 1], to);
  return to != nullptr;
}

bool ServiceCall::write_to(std::span<uint64_t> value) {
  const uint8_t* from = transferred_memory(value.size_bytes());
  const auto offset = uint32_t((*this)[count_ - 3]);
  if (from != nullptr)
    std::copy_n(from, (*this)[count_ - 1], reinterpret_cast<uint8_t*>(value.data()) + offset);
  return from != nullptr;
}

static const vm::Type* type_in(ServiceCall r) {
  const vm::Module& module = r.state.module();
  return r[0] < module.types.size() ? &module.types[size_t(r[0])] : nullptr;
}

SERVICE(MoveBytes) {
  const auto size = uint32_t(r[2]);
  uint8_t* to = r.activation.memory_at(r[0], size);
  const uint8_t* from = r.activation.memory_at(r[1], size);
  if (to == nullptr || from == nullptr) return true;
  std::memmove(to, from, size);
  // A small move costs no more than any other instruction.
  return size <= vm::kMaxValueSize || r.count_items(size);
}

SERVICE(AreEqual) {
  const vm::Type* type = type_in(r);
  if (type == nullptr) return r.give(false);
  const uint8_t* a = r.activation.memory_at(r[1], type->extent.size);
  const uint8_t* b = r.activation.memory_at(r[2], type->extent.size);
  Equality equality(r);
  return equality.give(a != nullptr && b != nullptr && equality.of_bytes(*type, a, b));
}

SERVICE(Contains) {
  const vm::Type* type = type_in(r);
  if (type == nullptr || type->kind != vm::TypeKind::BoundedList) return r.give(false);
  const uint8_t* list = r.activation.memory_at(r[1], type->extent.size);
  if (list == nullptr) return r.give(false);
  const vm::Type& element = *type->parts[0].type;
  const vm::UsedParts items(*type, list);
  const vm::ValueImage wanted(element, r.value(2, element));
  Equality equality(r);
  for (uint32_t index = 0; index < items.size(); ++index) {
    if (equality.of_bytes(element, wanted.bytes(), list + items[index].offset)) return r.give(true);
  }
  return equality.give(false);
}

SERVICE(FillList) {
  const vm::Type* type = type_in(r);
  uint8_t* to = type != nullptr ? r.activation.memory_at(r[1], type->extent.size) : nullptr;
  if (to == nullptr || type->kind != vm::TypeKind::BoundedList) return r.raise(Fault::OutOfRange);
  const vm::Value words = r.state.list(r[2]).words;
  const vm::Type& element = *type->parts[0].type;
  const auto length = uint32_t(words.size() / element.word_count);
  if (length > type->capacity) return r.raise(Fault::Full);
  vm::write(to, length);
  const vm::UsedParts items(*type, to);
  for (uint32_t index = 0; index < length; ++index)
    vm::write_value(element, vm::value_in(words, size_t{index} * element.word_count, element),
                    to + items[index].offset);
  return r.count_items(length);
}

SERVICE(NearestOf) {
  const uint64_t size = uint64_t{uint32_t(r[1])} * sizeof(uint32_t);
  const uint8_t* nodes = r.activation.memory_at(r[0], size);
  if (nodes == nullptr) return r.give(0);
  if (!r.count_items(uint32_t(r[1]))) return false;
  NearestNode nearest(r.state, position_in(r.rest(2)));
  for (size_t at = 0; at < size; at += sizeof(uint32_t)) nearest.consider(vm::read<uint32_t>(nodes + at));
  return r.give(nearest.node());
}

}  // namespace bhv::runtime::services
