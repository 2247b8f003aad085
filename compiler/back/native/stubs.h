// The instructions that take several blocks, as functions. A small function has them inlined, and a large one
// calls them. Each takes the context, the agent and two addresses.
#pragma once

#include <vector>

#include "compiler/back/native/builder.h"

namespace bhv::native {

class Stubs {
 public:
  Stubs(const vm::Module& source, llvm::Module& module)
      : source_(source), module_(module), acts_(source.actions.size()) {}

  // For an action slot and the arguments. It gives a bhv_answer. BHV_RUNNING means that the slot is polled.
  llvm::Function* act(uint32_t action);
  // For an action slot.
  llvm::Function* cancel();
  // For a timer, which goes on if it was paused.
  llvm::Function* is_timer_due();

 private:
  llvm::Function* declare(llvm::Type* result, const llvm::Twine& name);

  const vm::Module& source_;
  llvm::Module& module_;
  std::vector<llvm::Function*> acts_;
  llvm::Function* cancel_ = nullptr;
  llvm::Function* is_timer_due_ = nullptr;
};

}  // namespace bhv::native
