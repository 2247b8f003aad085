// Turns conditions into formulas.
//
// Two expressions that are written alike are the same term, until code that may change them has run. A query
// or a draw is new each time. A test of named constants alone is a switch that may be set either way.
#pragma once

#include <map>
#include <string>

#include "tools/lint/logic.h"
#include "tools/lint/survey.h"

namespace bhv::lint {

// When each thing last changed, by the clock of one Conditions.
struct Moment {
  uint32_t start = 0;     // everything
  uint32_t anything = 0;  // all but locals
  uint32_t world = 0;     // any one thing but a local
  std::map<const void*, uint32_t> writes;
};

class Conditions {
 public:
  struct Operand {
    Term term{};
    bool has_named_constant = false;
  };

  explicit Conditions(const Survey& survey) : survey_(survey) {}

  Logic logic;

  // These move `moment` past the expression's own effects.
  Formula holds(const sema::Expr& condition, Moment& moment);
  Operand value(const sema::Expr& expression, Moment& moment);

  // One that has nothing in common with any earlier moment.
  Moment new_moment();
  void pass(const Effects& effects, Moment& moment);
  // The local must be read-only.
  void bind(const sema::Local& local, Term term) { bound_[&local] = {.operand = {term}}; }

 private:
  enum class Tag : int64_t;
  struct Binding {
    Operand operand;
    std::optional<Formula> formula;
  };

  Binding binding(const sema::Expr& expression, Moment& moment);
  std::optional<Binding> expand(const sema::expr::Call& call, Moment& moment);
  Formula comparison(const sema::expr::Binary& node, Moment& moment);
  Formula relation(sema::BinaryOp op, Operand a, Operand b, const sema::Type& type);
  Formula membership(const sema::expr::Binary& node, Moment& moment);
  Operand leaf(const sema::Expr& expression, Moment& moment);
  Operand constant(const sema::expr::Value& node, const sema::Type& type);
  Operand builtin(const sema::expr::BuiltinCall& call, const sema::Expr& whole, Moment& moment);
  Operand compound(Tag tag, int64_t detail, uint32_t version, const std::vector<Operand>& parts,
                   ValueSet values);
  std::vector<Operand> values(const sema::Arguments& arguments, Moment& moment);

  const Survey& survey_;
  std::map<const sema::Local*, Binding> bound_;
  std::map<std::string, int64_t> strings_;
  uint32_t clock_ = 0;
  uint32_t depth_ = 0;       // of expanded functions
  uint32_t expansions_ = 0;  // within the outermost of them
};

}  // namespace bhv::lint
