// Checks at compile time that the columns of the opcode table and of the service table agree with each other.
#include "vm/bytecode/effects.h"

#include "vm/bytecode/services.h"

namespace bhv::vm {
namespace {

using enum Effects;

constexpr bool has_operand(Op op, std::string_view letters) {
  for (const char letter : letters) {
    for (const char operand : signature_of(op)) {
      if (operand == letter) return true;
    }
  }
  return false;
}

constexpr bool implies(bool premise, bool conclusion) { return !premise || conclusion; }

constexpr bool effects_fit_operands(Op op) {
  const Effects effects = effects_of(op);
  if (has_operand(op, "cs")) return effects == Anything;
  const bool gives_result = !signature_of(op).empty() && writes_register(signature_of(op)[0]);
  return has_any(effects, Branches) == has_operand(op, "tT") &&
         has_any(effects, Branches) == signature_of(op).ends_with('t') &&
         has_any(effects, ReadsSlot | WritesSlot) ==
             (has_operand(op, "1248") || op == Op::Act || uses_address(op)) &&
         has_any(effects, ReadsInputs) == has_operand(op, "n") &&
         has_any(effects, ReadsActions | WritesActions) == has_operand(op, "w") &&
         implies(has_operand(op, "e"), has_any(effects, CallsGame)) &&
         implies(has_operand(op, "p"), has_any(effects, Traces)) &&
         implies(only_gives_result(op) || is_pure_unless_it_faults(op), gives_result);
}

constexpr bool form_fits(Op op) {
  const std::string_view signature = signature_of(op);
  const Effects effects = effects_of(op);
  switch (form_of(op)) {
    case Form::Constant: return effects == Pure && !has_operand(op, "iflvxr");
    case Form::Load: return effects == ReadsSlot && signature.size() == 2 && is_slot(signature[1]);
    case Form::Store: return effects == WritesSlot && signature.size() == 2;
    case Form::Comparison:
      return effects == Branches && signature.size() == 4 && reads_register(signature[0]) &&
             signature[1] == signature[0] && is_two_way_branch(op);
    case Form::Switch: return has_only(effects, Branches | ReadsSlot) && signature.substr(1) == "kTt";
    case Form::Other: break;
  }
  return !has_operand(op, "T");
}

constexpr bool effects_fit_service(Service service) {
  const Effects effects = effects_of(service);
  if (is_for_tests(service)) return effects == (ForTests | Anything);
  const bool changes_something = has_any(effects, WritesSlot | WritesMail | WritesTargets | WritesScratch |
                                                      WritesShared | Sends | CallsGame | Sleeps);
  // A service has no target among its operands. One without a result must be called for
  // something.
  return !has_any(effects, Branches | Returns) &&
         implies(kServices[uint8_t(service)].results.size == 0, changes_something) &&
         implies(has_any(effects, AddsTargets), has_any(effects, WritesTargets));
}

#define BHV_CHECK(name, ...)                                                                          \
  static_assert(effects_fit_operands(Op::name), "the effects of " #name " do not fit its signature"); \
  static_assert(form_fits(Op::name), "the form of " #name " does not fit its other columns");
BHV_OPCODES(BHV_CHECK)
#undef BHV_CHECK

#define BHV_CHECK(name, ...) \
  static_assert(effects_fit_service(Service::name), "the effects of " #name " do not fit its signature");
BHV_SERVICES(BHV_CHECK)
#undef BHV_CHECK

}  // namespace
}  // namespace bhv::vm
