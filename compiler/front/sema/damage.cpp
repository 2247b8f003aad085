#include "compiler/front/sema/damage.h"

#include "compiler/front/sema/context.h"

namespace bhv::sema {

Damage::Damage(Context& context, const ast::Declaration& syntax)
    : context_(context), has_wrong_braces_(syntax.has_wrong_braces) {
  if (!syntax.is_damaged) return;
  context.scopes.enclosing().damage = this;
  std::string_view previous;
  for (const ast::Word& word : syntax.lost_words) {
    lost_names_.insert(word.text);
    // Such a local may have hidden a top-level name of another type.
    if (previous == "let" || previous == "var") {
      context.scopes.bind(&context.program.locals.emplace_back(
          Local{word.text, word.range, context.types.get(TypeKind::Error), true}));
    }
    previous = word.text;
  }
}

Damage::~Damage() { context_.scopes.enclosing().damage = nullptr; }

bool Damage::may_cause(Code code) const {
  switch (code) {
    // These say that something is missing.
    case Code::Empty:
    case Code::MissingCase:
    case Code::MissingCell:
    case Code::MissingReturn:
    case Code::PercentSum:
    case Code::UnusedValue: return true;
    // These depend on the block that the code is in.
    case Code::ActivityAsStatement:
    case Code::Duplicate:
    case Code::Misplaced:
    case Code::NeedsAgent:
    case Code::UnknownName: return has_wrong_braces_;
    default: return false;
  }
}

}  // namespace bhv::sema
