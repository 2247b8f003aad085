// The rule about states that wait for a plain message, which they do not hear while they are suspended.
#pragma once

#include <unordered_map>

#include "tools/lint/context.h"
#include "tools/lint/flow.h"

namespace bhv::lint {

class SuspensionChecker {
 public:
  explicit SuspensionChecker(Context& context);

  void check(const Flow& flow) const;

 private:
  void check_state(const Flow& flow, uint32_t index, const sema::Rule* outer_interrupt) const;

  Context& context_;
  // What runs somewhere with nothing around it that can cancel it. The value is an interrupt that can suspend
  // it in such a place, or null.
  std::unordered_map<const sema::Declaration*, const sema::Rule*> uncancellable_;
};

}  // namespace bhv::lint
