// What code may do in the place where it stands: in a constant, in an agent, or in a test. Each `allow_`
// function reports an error and returns false if the use is not allowed there.
#pragma once

#include <string_view>

#include "compiler/front/sema/context.h"

namespace bhv::sema {

class PlacementRules : CheckerBase {
 public:
  explicit PlacementRules(Context& context) : CheckerBase(context) {}

  bool allow_run_time(SourceRange range);
  bool allow_agent_use(SourceRange range);
  bool allow_state_use(SourceRange range);
  bool is_writable(const Expr& target);
  bool has_writable_elements(const Expr& list);
  bool allow_in_tests(SourceRange range, std::string_view what, bool only_in_body = false);
  void note_call(const Declaration& callee, SourceRange range);
};

}  // namespace bhv::sema
