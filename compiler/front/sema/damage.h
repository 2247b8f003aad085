// What a syntax error has done to the declaration that is being checked.
//
// The parser leaves out each item that has a syntax error, and the checker still checks the rest. It must
// then keep quiet about errors that the missing items may have caused.
#pragma once

#include <string_view>
#include <unordered_set>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/syntax/ast.h"

namespace bhv::sema {

struct Context;

// While it exists, the Context's Enclosing points to it, unless the declaration has no syntax error. Make it
// inside a Scope: it declares the locals of the missing items there, with the type Error.
class Damage {
 public:
  Damage(Context& context, const ast::Declaration& syntax);
  Damage(const Damage&) = delete;
  Damage& operator=(const Damage&) = delete;
  ~Damage();

  // Whether the syntax error alone can cause an error with this code.
  bool may_cause(Code code) const;
  bool may_have_declared(std::string_view name) const { return lost_names_.contains(name); }
  // Takes the errors that are not reported.
  Diagnostics& discarded() { return discarded_; }

 private:
  Context& context_;
  bool has_wrong_braces_;
  std::unordered_set<std::string_view> lost_names_;
  Diagnostics discarded_;
};

}  // namespace bhv::sema
