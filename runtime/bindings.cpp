#include "runtime/bindings.h"

#include "runtime/text_buffer.h"

namespace bhv::runtime {
namespace {

bool is_space(char letter) { return letter == ' ' || letter == '\t'; }

bool equal_but_for_spaces(const char* a, const char* b) {
  for (;; ++a, ++b) {
    while (is_space(*a)) ++a;
    while (is_space(*b)) ++b;
    if (*a != *b) return false;
    if (*a == '\0') return true;
  }
}

vm::Text name_in(const char* signature) {
  while (is_space(*signature)) ++signature;
  return {signature, std::strcspn(signature, " \t(:")};
}

void spell(const vm::Module& module, const vm::Input& input, TextBuffer& text) {
  text << input.name << ": " << module.types[input.type].name;
}

void spell(const vm::Module& module, const vm::Signature& signature, TextBuffer& text) {
  text << signature.name << "(";
  const char* separator = "";
  for (const vm::Parameter& parameter : signature.parameters) {
    text << std::exchange(separator, ", ") << module.types[parameter.type].name;
  }
  text << ")";
  if (module.kind_of(signature.result) != vm::TypeKind::Void)
    text << " -> " << module.types[signature.result].name;
}

// Calls `bind` for each declaration that is spelled like `wanted`. Private ones may share a name.
template <class Declaration, class Bind>
bhv_result for_each_match(const vm::Module& module, vm::Table<Declaration> declared, const char* what,
                          const char* wanted, const vm::Allocator& allocator, bhv_error& error, Bind bind) {
  const vm::Text name = name_in(wanted);
  TextBuffer spelling(allocator);
  bool is_named = false;
  bool is_matched = false;
  for (uint32_t index = 0; index < declared.size(); ++index) {
    if (declared[index].name != name) continue;
    is_named = true;
    spelling.clear();
    spell(module, declared[index], spelling);
    if (spelling.failed()) return out_of_memory(&error);
    if (!equal_but_for_spaces(spelling.c_str(), wanted)) continue;
    is_matched = true;
    if (const bhv_result result = bind(index); result != BHV_OK) return result;
  }
  if (is_matched) return BHV_OK;
  if (is_named) {
    return set_error(&error, BHV_ERROR_TYPE, "the program declares the %s `%s`, not `%s`", what,
                     spelling.c_str(), wanted);
  }
  return set_error(&error, BHV_ERROR_NOT_FOUND, "the program has no %s `%.*s`", what, int(name.size()),
                   name.data());
}

}  // namespace

bool Bindings::prepare() {
  return inputs_.resize(allocator_, module_.inputs.size()) &&
         input_rows_.resize(allocator_, module_.inputs.size()) &&
         actions_.resize(allocator_, module_.actions.size()) &&
         externs_.resize(allocator_, module_.externs.size()) &&
         kinds_.resize(allocator_, module_.kinds.size());
}

void Bindings::attach(vm::Context& context) const {
  context.inputs = inputs_.begin();
  context.actions = actions_.begin();
  context.externs = externs_.begin();
}

void Bindings::set_input(uint32_t index, vm::InputBinding binding, uint32_t rows) {
  inputs_[index] = binding;
  input_rows_[index] = rows;
}

bhv_result Bindings::bind_input(const char* declaration, vm::InputBinding binding, uint32_t rows,
                                Agents& agents) {
  const auto for_each = [&](auto bind) {
    return for_each_match(module_, module_.inputs, "input", declaration, allocator_, error_, bind);
  };
  const bhv_result checked = for_each([&](uint32_t input) { return check_rows(input, rows, agents); });
  if (checked != BHV_OK) return checked;
  return for_each([&](uint32_t input) {
    set_input(input, binding, rows);
    return bhv_result{BHV_OK};
  });
}

bhv_result Bindings::check_rows(uint32_t input, uint32_t rows, Agents& agents) {
  for (const uint32_t kind : agents.kinds()) {
    KindUse& use = kinds_[kind];
    if (use.rows_needed <= rows || std::find(use.inputs.begin(), use.inputs.end(), input) == use.inputs.end())
      continue;
    // The agents that had the highest rows may be gone.
    use.rows_needed = 0;
    for (uint32_t index = 0; index < agents.count(kind); ++index) {
      const AgentRef agent = agents.at(kind, index);
      if (agent.life() != vm::Life::Gone) use.rows_needed = std::max(use.rows_needed, agent.header().row + 1);
    }
    if (use.rows_needed > rows) return lacks_row(input, rows, use.rows_needed - 1);
  }
  return BHV_OK;
}

bhv_result Bindings::lacks_row(uint32_t input, uint32_t rows, uint32_t row) {
  return set_error(&error_, BHV_ERROR_ARGUMENT, "the input `%s` has %u rows, but an agent needs row %u",
                   module_.inputs[input].name.data(), rows, row);
}

bhv_result Bindings::bind_action(const char* signature, vm::Binding binding) {
  return bind_callable("action", module_.actions, actions_, signature, binding);
}

bhv_result Bindings::bind_extern(const char* signature, vm::Binding binding) {
  return bind_callable("extern fn", module_.externs, externs_, signature, binding);
}

bhv_result Bindings::bind_callable(const char* what, vm::Table<vm::Signature> declared,
                                   vm::Vector<vm::Binding>& bound, const char* signature,
                                   vm::Binding binding) {
  return for_each_match(module_, declared, what, signature, allocator_, error_, [&](uint32_t index) {
    bound[index] = binding;
    return bhv_result{BHV_OK};
  });
}

bhv_result Bindings::admit(uint32_t kind, uint32_t row) {
  KindUse& use = kinds_[kind];
  if (const bhv_result result = use.is_bound ? BHV_OK : check_kind(kind); result != BHV_OK) return result;
  for (const uint32_t input : use.inputs) {
    if (row >= input_rows_[input]) return lacks_row(input, input_rows_[input], row);
  }
  if (!use.inputs.empty()) use.rows_needed = std::max(use.rows_needed, row + 1);
  return BHV_OK;
}

bhv_result Bindings::check_kind(uint32_t kind) {
  const vm::Kind& layout = module_.kinds[kind];
  vm::Vector<bool> is_reached;
  vm::Vector<bool> uses_input;
  vm::Vector<bool> uses_action;
  vm::Vector<bool> uses_extern;
  vm::Vector<uint32_t> inputs;
  if (!is_reached.resize(allocator_, module_.functions.size()) ||
      !uses_input.resize(allocator_, inputs_.size()) || !uses_action.resize(allocator_, actions_.size()) ||
      !uses_extern.resize(allocator_, externs_.size()) || !inputs.reserve(allocator_, inputs_.size())) {
    return out_of_memory(&error_);
  }
  is_reached[layout.spawn] = is_reached[layout.turn] = is_reached[layout.stop] = true;
  // Callees stand before their callers, so one pass backwards reaches them all.
  for (uint32_t index = is_reached.size(); index-- > 0;) {
    if (!is_reached[index]) continue;
    for (const vm::Instruction& instruction : module_.functions[index].code) {
      vm::for_each_operand(module_.functions[index], instruction, [&](char letter, uint32_t value) {
        if (letter == 'c') is_reached[value] = true;
        if (letter == 'n') uses_input[value] = true;
        if (letter == 'a') uses_action[value] = true;
        if (letter == 'e') uses_extern[value] = true;
      });
    }
  }

  TextBuffer missing(allocator_);
  const char* separator = "";
  const auto report = [&](const char* what, const auto& declaration) {
    missing << std::exchange(separator, ", ") << what << " `";
    spell(module_, declaration, missing);
    missing << "`";
  };
  for (uint32_t index = 0; index < inputs_.size(); ++index) {
    if (!uses_input[index]) continue;
    inputs.push_reserved(index);
    if (inputs_[index].base == nullptr) report("input", module_.inputs[index]);
  }
  for (uint32_t index = 0; index < actions_.size(); ++index) {
    if (uses_action[index] && actions_[index].call == nullptr) report("action", module_.actions[index]);
  }
  for (uint32_t index = 0; index < externs_.size(); ++index) {
    if (uses_extern[index] && externs_[index].call == nullptr) report("extern fn", module_.externs[index]);
  }
  if (*separator != '\0') {
    return set_error(&error_, BHV_ERROR_UNBOUND, "%s needs what is not bound: %s", layout.name.data(),
                     missing.c_str());
  }
  kinds_[kind] = {std::move(inputs), true, 0};
  return BHV_OK;
}

}  // namespace bhv::runtime
