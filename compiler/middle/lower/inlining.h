// Decides whether a callee is expanded where it is called, or becomes a unit that its callers share.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "compiler/front/model/program.h"

namespace bhv::lower {

// A measure of the size of a block's code: the number of its statements, at any depth.
uint32_t weight_of(const sema::Block& block);

bool is_worth_expanding(uint32_t weight, uint32_t call_count);

// In how many places the program's activities start a callee, or pass it by name.
class CallCounts {
 public:
  explicit CallCounts(const sema::Program& program);

  uint32_t of(const sema::Declaration& callee) const;
  uint32_t of_manage_tasks() const { return manage_tasks_; }

 private:
  class Counter;

  std::unordered_map<const sema::Declaration*, uint32_t> counts_;
  uint32_t manage_tasks_ = 0;
};

}  // namespace bhv::lower
