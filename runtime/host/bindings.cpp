#include "runtime/host/bindings.h"

#include "runtime/support/text_buffer.h"

namespace bhv::runtime {

bool Bindings::prepare() {
  return inputs_.resize(allocator_, module_.inputs.size()) &&
         input_rows_.resize(allocator_, module_.inputs.size()) &&
         input_sources_.resize(allocator_, module_.inputs.size()) &&
         input_defaults_.resize(allocator_, module_.inputs.size()) &&
         actions_.resize(allocator_, module_.actions.size()) &&
         externs_.resize(allocator_, module_.externs.size()) &&
         kinds_.resize(allocator_, module_.kinds.size());
}

void Bindings::attach_callbacks(vm::Context& context) const {
  context.actions = actions_.begin();
  context.externs = externs_.begin();
}

void Bindings::set_input(uint32_t index, vm::InputBinding binding, uint32_t rows) {
  if (binding.base != inputs_[index].base || binding.stride != inputs_[index].stride) ++inputs_version_;
  if (own_chunks(kAllKinds, index) != nullptr) {
    chunks_[0][index].unbind();
    ++inputs_version_;
  }
  inputs_[index] = binding;
  input_rows_[index] = rows;
  input_sources_[index] = Source::Game;
}

// It does nothing for an input without a default.
void Bindings::set_default(uint32_t input, Source source) {
  const vm::Input& declared = module_.inputs[input];
  if (!declared.has_default) return;
  input_defaults_[input] = {module_.types[declared.type], declared.initial};
  set_input(input, {input_defaults_[input].bytes(), 0}, UINT32_MAX);
  input_sources_[input] = source;
}

const uint8_t* Bindings::input_at(uint32_t kind, uint32_t input, uint32_t row) const {
  if (const Chunks* chunks = chunks_of(kind, input)) {
    const Chunks::Chunk& chunk = chunks->find(row);
    return chunk.is_gap ? nullptr : chunk.at(row);
  }
  return row < input_rows_[input] ? inputs_[input].base + row * inputs_[input].stride : nullptr;
}

bool Bindings::has_row(uint32_t kind, uint32_t row) const {
  for (const uint32_t input : kinds_[kind].inputs) {
    if (input_at(kind, input, row) == nullptr && !(may_lack_rows_ && chunks_of(kind, input) != nullptr))
      return false;
  }
  return kinds_[kind].is_bound;
}

bhv_result Bindings::bind_input(const char* declaration, vm::InputBinding binding, uint32_t rows,
                                Agents* agents, bhv_error& error) {
  const Names::Entry* entry = program_.names.match(Space::Input, 0, declaration, "input", error);
  if (entry == nullptr) return error.code;
  bhv_result result = BHV_OK;
  for_each_like(*entry, [&](uint32_t input) {
    if (agents == nullptr) return;
    for (const uint32_t kind : agents->kinds()) {
      const vm::Vector<uint32_t>& used = kinds_[kind].inputs;
      if (result == BHV_OK && own_chunks(kind, input) == nullptr &&
          std::binary_search(used.begin(), used.end(), input))
        result = check_rows(input, rows, *agents, kind, error);
    }
  });
  if (result == BHV_OK) for_each_like(*entry, [&](uint32_t input) { set_input(input, binding, rows); });
  return result;
}

bhv_result Bindings::bind_default(const char* declaration, bhv_error& error) {
  const Names::Entry* entry = program_.names.match(Space::Input, 0, declaration, "input", error);
  if (entry == nullptr) return error.code;
  bool has_default = true;
  for_each_like(*entry, [&](uint32_t input) { has_default &= module_.inputs[input].has_default; });
  if (!has_default)
    return set_error(&error, BHV_ERROR_UNBOUND, "the input `%s` has no default",
                     c_string(entry->declaration));
  for_each_like(*entry, [&](uint32_t input) { set_default(input, Source::Default); });
  return BHV_OK;
}

void Bindings::bind_defaults() {
  for (uint32_t input = 0; input < inputs_.size(); ++input) {
    if (input_sources_[input] == Source::Unbound) set_default(input, Source::Default);
  }
}

void Bindings::default_new_inputs(const bhv_program& old_program) {
  for (uint32_t input = 0; input < inputs_.size(); ++input) {
    if (input_sources_[input] == Source::Unbound &&
        old_program.names.find(Space::Input, 0, module_.inputs[input].name) == kNothing)
      set_default(input, Source::NewDefault);
  }
}

void Bindings::report_new_inputs(bhv_reset_handler handler, void* user) const {
  for (uint32_t input = 0; input < inputs_.size(); ++input) {
    if (input_sources_[input] != Source::NewDefault) continue;
    const char* name = c_string(module_.inputs[input].name);
    bhv_error text;
    set_error(&text, BHV_OK, "the input `%.180s` is new and not bound, so it has its default", name);
    const bhv_reset reset{BHV_RESET_INPUT, 0, name, text.message};
    handler(user, &reset);
  }
}

bhv_result Bindings::check_rows(uint32_t input, uint32_t rows, Agents& agents, uint32_t kind,
                                bhv_error& error) {
  return agents.rows_are_below(kind, rows) ? BHV_OK
                                           : too_few_rows(input, rows, agents.highest_row(kind), error);
}

bhv_result Bindings::lacks_row(uint32_t kind, uint32_t input, uint32_t row, bhv_error& error) const {
  if (chunks_of(kind, input) == nullptr) return too_few_rows(input, input_rows_[input], row, error);
  return set_error(&error, BHV_ERROR_ARGUMENT,
                   "no chunk of the input `%s` has row %u, which an agent of the kind %s needs",
                   c_string(module_.inputs[input].name), row, c_string(module_.kinds[kind].name));
}

bhv_result Bindings::too_few_rows(uint32_t input, uint32_t rows, uint32_t row, bhv_error& error) const {
  return set_error(&error, BHV_ERROR_ARGUMENT, "the input `%s` has %u rows, but an agent needs row %u",
                   module_.inputs[input].name.data(), rows, row);
}

bhv_result Bindings::bind(Space space, const char* signature, vm::Binding binding, bhv_error& error) {
  const bool is_action = space == Space::Action;
  const Names::Entry* entry =
      program_.names.match(space, 0, signature, is_action ? "action" : "extern fn", error);
  if (entry == nullptr) return error.code;
  for_each_like(*entry, [&](uint32_t index) { (is_action ? actions_ : externs_)[index] = binding; });
  return BHV_OK;
}

bool Bindings::inherit(const Bindings& other) {
  const auto for_each_successor = [&](Space space, bhv_declaration_kind kind, uint32_t index, auto visit) {
    bhv_error ignored;
    const char* declaration = other.program_.names.declaration(kind, index);
    if (const Names::Entry* entry = program_.names.match(space, 0, declaration, "", ignored))
      for_each_like(*entry, visit);
  };
  bool has_memory = true;
  for (uint32_t old = 0; old < other.inputs_.size(); ++old) {
    const Source source = other.input_sources_[old];
    for_each_successor(Space::Input, BHV_DECLARED_INPUT, old, [&](uint32_t index) {
      if (source == Source::Game) set_input(index, other.inputs_[old], other.input_rows_[old]);
      has_memory &= inherit_chunks(other, old, index);
    });
    if (source != Source::Game && source != Source::Unbound) {
      // Unless the game supplies values for some kind, a changed type does not matter.
      for (const Names::Entry& each : program_.names.all(Space::Input, 0, other.module_.inputs[old].name)) {
        if (input_sources_[each.index] == Source::Unbound &&
            other.has_any_chunks(old) == has_any_chunks(each.index))
          set_default(each.index, Source::Default);
      }
    }
  }
  for (uint32_t old = 0; old < other.actions_.size(); ++old)
    for_each_successor(Space::Action, BHV_DECLARED_ACTION, old,
                       [&](uint32_t index) { actions_[index] = other.actions_[old]; });
  for (uint32_t old = 0; old < other.externs_.size(); ++old)
    for_each_successor(Space::Function, BHV_DECLARED_FUNCTION, old,
                       [&](uint32_t index) { externs_[index] = other.externs_[old]; });
  return has_memory;
}

bool Bindings::keeps_all_running() const {
  return std::all_of(actions_.begin(), actions_.end(), [](const vm::Binding& each) {
    return each.call == nullptr || (each.flags & BHV_KEEP_RUNNING) != 0;
  });
}

Bindings::Dependence Bindings::first_dependence(uint32_t kind) const {
  for (const uint32_t index : kinds_[kind].actions) {
    if ((actions_[index].flags & BHV_INDEPENDENT) == 0)
      return {"action", program_.names.declaration(BHV_DECLARED_ACTION, index)};
  }
  for (const uint32_t index : kinds_[kind].externs) {
    if ((externs_[index].flags & BHV_INDEPENDENT) == 0)
      return {"extern fn", program_.names.declaration(BHV_DECLARED_FUNCTION, index)};
  }
  return {};
}

bhv_result Bindings::admit(uint32_t kind, uint32_t row, bhv_error& error) {
  if (const bhv_result result = admit(kind, error); result != BHV_OK) return result;
  for (const uint32_t input : kinds_[kind].inputs) {
    if (input_at(kind, input, row) == nullptr) return lacks_row(kind, input, row, error);
  }
  return BHV_OK;
}

bhv_result Bindings::admit_all(Agents& agents, bhv_error& error) {
  for (const uint32_t kind : agents.kinds()) {
    if (agents.is_empty(kind)) continue;
    if (const bhv_result result = admit(kind, error); result != BHV_OK) return result;
    for (const uint32_t input : kinds_[kind].inputs) {
      if (chunks_of(kind, input) == nullptr &&
          check_rows(input, input_rows_[input], agents, kind, error) != BHV_OK)
        return error.code;
    }
    if (check_chunks(agents, kind, error) != BHV_OK) return error.code;
  }
  return BHV_OK;
}

bool Bindings::find_uses(std::span<const uint32_t> roots, KindUse& use) const {
  OrderedSet reached;
  OrderedSet used;
  vm::Vector<uint32_t> unvisited;
  bool has_memory = unvisited.append(allocator_, roots);
  while (has_memory && !unvisited.empty()) {
    const uint32_t index = unvisited.pop();
    if (reached.contains(index)) continue;
    has_memory = reached.add(allocator_, index);
    for (const vm::Instruction& instruction : module_.functions[index].code) {
      vm::for_each_operand(module_.functions[index], instruction, [&](char letter, uint32_t value) {
        if (letter == 'c') has_memory &= unvisited.push(allocator_, value);
        use.watches |= letter == 's' && vm::Service(value) == vm::Service::InputOf;
        vm::Vector<uint32_t>* list =
            letter == 'n' ? &use.inputs
                          : (letter == 'a' ? &use.actions : (letter == 'e' ? &use.externs : nullptr));
        const uint64_t identity = uint64_t(letter) << 32 | value;
        if (list != nullptr && !used.contains(identity))
          has_memory &= used.add(allocator_, identity) && list->push(allocator_, value);
      });
    }
  }
  for (vm::Vector<uint32_t>* list : {&use.inputs, &use.actions, &use.externs}) {
    std::make_heap(list->begin(), list->end());
    std::sort_heap(list->begin(), list->end());
  }
  return has_memory;
}

bhv_result Bindings::admit_function(uint32_t function, uint32_t kind, uint32_t row, bhv_error& error) const {
  KindUse use;
  if (function < module_.functions.size() && !find_uses({&function, 1}, use)) return out_of_memory(&error);
  const char* missing = nullptr;
  for (const uint32_t input : use.inputs) {
    if (input_at(kind, input, row) == nullptr)
      missing = program_.names.declaration(BHV_DECLARED_INPUT, input);
  }
  for (const uint32_t index : use.externs) {
    if (externs_[index].call == nullptr) missing = program_.names.declaration(BHV_DECLARED_FUNCTION, index);
  }
  return missing == nullptr
             ? BHV_OK
             : set_error(&error, BHV_ERROR_UNBOUND, "the patch needs `%s`, which is not bound", missing);
}

bhv_result Bindings::check_kind(uint32_t kind, bhv_error& error) {
  const vm::Kind& layout = module_.kinds[kind];
  const uint32_t roots[] = {layout.spawn, layout.turn, layout.stop, layout.active_list,
                            layout.on_patched != 0 ? layout.on_patched - 1 : layout.stop};
  KindUse use{.is_bound = true};
  if (!find_uses(roots, use)) return out_of_memory(&error);

  TextBuffer missing(allocator_);
  const char* separator = "";
  const auto report = [&](const char* what, bhv_declaration_kind declared, uint32_t index) {
    missing << std::exchange(separator, ", ") << what << " `" << program_.names.declaration(declared, index)
            << "`";
  };
  for (const uint32_t index : use.inputs) {
    if (input_sources_[index] == Source::Unbound && own_chunks(kind, index) == nullptr)
      report("input", BHV_DECLARED_INPUT, index);
  }
  for (uint32_t index = 0; use.watches && index < inputs_.size(); ++index) {
    if (module_.inputs[index].is_watched && input_sources_[index] == Source::Unbound &&
        !has_any_chunks(index) && !std::binary_search(use.inputs.begin(), use.inputs.end(), index))
      report("input", BHV_DECLARED_INPUT, index);
  }
  for (const uint32_t index : use.actions) {
    if (actions_[index].call == nullptr) report("action", BHV_DECLARED_ACTION, index);
  }
  for (const uint32_t index : use.externs) {
    if (externs_[index].call == nullptr) report("extern fn", BHV_DECLARED_FUNCTION, index);
  }
  if (*separator != '\0') {
    return set_error(&error, BHV_ERROR_UNBOUND, "%s needs what is not bound: %s", layout.name.data(),
                     missing.c_str());
  }
  kinds_[kind] = std::move(use);
  return BHV_OK;
}

}  // namespace bhv::runtime
