// Hands the result or the reason of an activity to whoever takes it.
#include <algorithm>

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

Pointer Code::outcome(const sema::Type& type) {
  uint32_t& size = lowering.output.outcome_size;
  size = std::max(size, size_of(type));
  return Pointer::to_temporary(integer(vm::kTemporary));
}

void Code::clear_outcome(const sema::Type* type) {
  if (type != nullptr) memory_.store_constant(outcome(*type), *type, {});
}

void Code::store_outcome(uint32_t slot, const sema::Type* type) {
  if (type != nullptr) memory_.copy(Pointer::to_slot(slot), outcome(*type), *type);
}

void Code::load_outcome(uint32_t slot, const sema::Type* type) {
  if (type != nullptr) memory_.copy(outcome(*type), Pointer::to_slot(slot), *type);
}

void Code::take_outcome(const sema::Action& action, bool has_failed, uint32_t slot) {
  const sema::Type* type = has_failed ? action.outcome.reason : action.outcome.result;
  if (type == nullptr) return;
  const Pointer to = outcome(*type);
  Value operands = integers({action.index, has_failed ? 1U : 0U});
  operands.insert(operands.end(), {memory_.address(to), memory_.address(Pointer::to_slot(slot))});
  service(Service::TakeOutcome, operands);
  memory_.note_write(to);
}

}  // namespace bhv::lower
