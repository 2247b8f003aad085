// Formulas over unknown values, and whether one can hold.
//
// Different terms are taken to be independent. That admits more cases than a run can have, never fewer, so
// "impossible" is a proof. The work is capped, and past the cap nothing is proved.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "tools/lint/value_set.h"

namespace bhv::lint {

enum class Term : uint32_t {};
enum class Formula : uint32_t { False, True };

class Logic {
 public:
  using Key = std::vector<int64_t>;

  Logic();

  // Equal keys give the same term. It is fresh if it is made from a fresh one.
  Term term(Key key, ValueSet values, bool is_fresh = false);
  // One that says nothing of any other, such as the answer to one call of a query.
  Term fresh(ValueSet values);
  const ValueSet& values_of(Term term) const { return terms_[size_t(term)].values; }
  bool is_fresh(Term term) const { return terms_[size_t(term)].is_fresh; }

  Formula is_in(Term term, const ValueSet& values);
  Formula is_true(Term term) { return is_in(term, {1, 1}); }
  Formula maybe() { return is_true(fresh({0, 1})); }
  Formula negation(Formula formula);
  Formula both(Formula a, Formula b);
  Formula either(Formula a, Formula b) { return negation(both(negation(a), negation(b))); }

  // Both are false if the search gives up.
  bool is_impossible(Formula formula) { return solve(formula) == Truth::False; }
  bool is_possible(Formula formula) { return solve(formula) == Truth::True; }
  bool implies(Formula a, Formula b) { return is_impossible(both(a, negation(b))); }

  // Each once.
  std::vector<Term> terms_in(Formula formula);
  bool is_exhausted() const;

 private:
  enum class Truth : uint8_t { False, True, Unknown };
  struct Unknown {
    ValueSet values;
    bool is_fresh = false;
  };
  // A formula is twice the index of its node, plus one if it is negated. Node 0 is `false`.
  struct Node {
    bool is_atom = false;
    Term term{};
    ValueSet values;
    Formula left{};
    Formula right{};
    Truth truth = Truth::False;  // during a search
    uint32_t visit = 0;
  };

  Formula add(Key key, Node node);
  std::vector<uint32_t> nodes_of(Formula formula);
  Truth truth_of(Formula formula) const;
  Truth solve(Formula formula);
  Truth search(Formula formula, const std::vector<uint32_t>& nodes, size_t work_limit);

  std::vector<Unknown> terms_;
  std::map<Key, Term> known_terms_;
  std::vector<Node> nodes_;  // each after its parts
  std::map<Key, Formula> known_nodes_;
  uint32_t visits_ = 0;
  size_t work_ = 0;
};

}  // namespace bhv::lint
