#include "runtime/exec/equality.h"

namespace bhv::runtime::services {

// A tag or a length is compared like any other scalar, so it does not matter whose parts are visited.
bool Equality::of_bytes(const vm::Type& type, const void* a, const void* b, bool by_identity) {
  bool is_equal = r_.count_items(type.word_count);
  vm::for_each_scalar(type, a, [&](const vm::Scalar& scalar, uint32_t offset) {
    is_equal = is_equal && of_scalars(scalar, vm::read_scalar(scalar, vm::byte_at(a, offset)),
                                      vm::read_scalar(scalar, vm::byte_at(b, offset)), by_identity);
  });
  return is_equal;
}

bool Equality::of_lists(uint32_t element, uint64_t first, uint64_t second) {
  if (first == second) return true;
  const vm::List& a = r_.state.list(first);
  const vm::List& b = r_.state.list(second);
  if (a.words.size() != b.words.size()) return false;
  // The lists must have the type that is expected here, or a forged one could contain itself.
  if (!a.words.empty() && (a.element != element || b.element != element)) return false;
  const vm::Type& type = r_.state.module().types[element];
  for (size_t at = 0; at < a.words.size(); at += type.word_count) {
    if (!r_.count_items(1) ||
        !of_values(type, a.words.subspan(at, type.word_count), b.words.subspan(at, type.word_count), true))
      return false;
  }
  return true;
}

}  // namespace bhv::runtime::services
