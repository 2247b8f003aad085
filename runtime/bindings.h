// The game's inputs, actions and functions, and the checks that they fit the program.
#pragma once

#include "runtime/agents.h"
#include "runtime/error.h"
#include "vm/context.h"
#include "vm/program.h"

namespace bhv::runtime {

class Bindings {
 public:
  Bindings(const vm::Program& program, const vm::Allocator& allocator, bhv_error& error)
      : module_(program.module()), allocator_(allocator), error_(error) {}

  bool prepare();

  // The tables never move, so a context can point to them.
  void attach(vm::Context& context) const;

  bhv_result bind_input(const char* declaration, vm::InputBinding binding, uint32_t rows, Agents& agents);
  bhv_result bind_action(const char* signature, vm::Binding binding);
  bhv_result bind_extern(const char* signature, vm::Binding binding);

  // By index and unchecked, for a caller that binds the whole program from its own tables.
  void set_input(uint32_t index, vm::InputBinding binding, uint32_t rows);
  void set_action(uint32_t index, vm::Binding binding) { actions_[index] = binding; }
  void set_extern(uint32_t index, vm::Binding binding) { externs_[index] = binding; }

  // Checks that all that the kind can use is bound, and that its inputs have this row.
  bhv_result admit(uint32_t kind, uint32_t row);

 private:
  struct KindUse {
    vm::Vector<uint32_t> inputs;
    bool is_bound = false;
    uint32_t rows_needed = 0;  // at most; despawning does not lower it
  };

  bhv_result bind_callable(const char* what, vm::Table<vm::Signature> declared,
                           vm::Vector<vm::Binding>& bound, const char* signature, vm::Binding binding);
  bhv_result check_kind(uint32_t kind);
  bhv_result check_rows(uint32_t input, uint32_t rows, Agents& agents);
  bhv_result lacks_row(uint32_t input, uint32_t rows, uint32_t row);

  const vm::Module& module_;
  const vm::Allocator& allocator_;
  bhv_error& error_;
  vm::Vector<vm::InputBinding> inputs_;
  vm::Vector<uint32_t> input_rows_;
  vm::Vector<vm::Binding> actions_;
  vm::Vector<vm::Binding> externs_;
  vm::Vector<KindUse> kinds_;
};

}  // namespace bhv::runtime
