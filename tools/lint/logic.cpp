#include "tools/lint/logic.h"

#include <algorithm>
#include <utility>

namespace bhv::lint {
namespace {

// In visits of a node. The first also bounds the depth of a search, by about its square root.
constexpr size_t kWorkPerQuestion = 200'000;
constexpr size_t kWorkInAll = 5'000'000;
constexpr size_t kWorkPerNewNode = 20;

uint32_t index_of(Formula formula) { return uint32_t(formula) / 2; }
bool is_negated(Formula formula) { return uint32_t(formula) % 2 != 0; }

}  // namespace

Logic::Logic() : nodes_(1) {}

Term Logic::term(Key key, ValueSet values, bool is_fresh) {
  const auto [found, is_new] = known_terms_.try_emplace(std::move(key), Term(terms_.size()));
  if (is_new) terms_.push_back({std::move(values), is_fresh});
  return found->second;
}

Term Logic::fresh(ValueSet values) {
  terms_.push_back({std::move(values), true});
  return Term(terms_.size() - 1);
}

Formula Logic::add(Key key, Node node) {
  work_ += kWorkPerNewNode;
  const auto [found, is_new] = known_nodes_.try_emplace(std::move(key), Formula(2 * nodes_.size()));
  if (is_new) nodes_.push_back(std::move(node));
  return found->second;
}

Formula Logic::is_in(Term term, const ValueSet& values) {
  if (!values_of(term).meets(values)) return Formula::False;
  if (values_of(term).is_within(values)) return Formula::True;
  Key key{int64_t(term)};
  for (const ValueSet::Span& span : values.spans()) key.insert(key.end(), {span.low, span.high});
  return add(std::move(key), {.is_atom = true, .term = term, .values = values});
}

Formula Logic::negation(Formula formula) { return Formula(uint32_t(formula) ^ 1U); }

Formula Logic::both(Formula a, Formula b) {
  if (a == Formula::False || b == Formula::False || a == negation(b)) return Formula::False;
  if (a == Formula::True || a == b) return b;
  if (b == Formula::True) return a;
  // An atom's key has an odd length.
  return add({int64_t(a), int64_t(b)}, {.left = a, .right = b});
}

bool Logic::is_exhausted() const { return work_ > kWorkInAll; }

std::vector<uint32_t> Logic::nodes_of(Formula formula) {
  ++visits_;
  std::vector<uint32_t> found;
  for (std::vector<uint32_t> waiting{index_of(formula)}; !waiting.empty();) {
    const uint32_t index = waiting.back();
    waiting.pop_back();
    Node& node = nodes_[index];
    if (index == 0 || std::exchange(node.visit, visits_) == visits_) continue;
    found.push_back(index);
    if (!node.is_atom) waiting.insert(waiting.end(), {index_of(node.left), index_of(node.right)});
  }
  work_ += found.size();
  std::ranges::sort(found);
  return found;
}

std::vector<Term> Logic::terms_in(Formula formula) {
  std::vector<Term> terms;
  for (const uint32_t index : nodes_of(formula)) {
    if (nodes_[index].is_atom) terms.push_back(nodes_[index].term);
  }
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

Logic::Truth Logic::truth_of(Formula formula) const {
  const Truth truth = nodes_[index_of(formula)].truth;
  if (truth == Truth::Unknown || !is_negated(formula)) return truth;
  return truth == Truth::True ? Truth::False : Truth::True;
}

Logic::Truth Logic::solve(Formula formula) {
  if (index_of(formula) == 0) return truth_of(formula);
  if (is_exhausted()) return Truth::Unknown;
  const std::vector<uint32_t> nodes = nodes_of(formula);
  return search(formula, nodes, work_ + kWorkPerQuestion);
}

// Splits the values of one term at a time, until those that are left decide the formula.
Logic::Truth Logic::search(Formula formula, const std::vector<uint32_t>& nodes, size_t work_limit) {
  if (work_ > work_limit) return Truth::Unknown;
  for (const uint32_t index : nodes) {
    Node& node = nodes_[index];
    work_ += 1 + node.values.spans().size();
    bool may_hold = false;
    bool must_hold = false;
    if (node.is_atom) {
      may_hold = values_of(node.term).meets(node.values);
      must_hold = values_of(node.term).is_within(node.values);
    } else {
      may_hold = truth_of(node.left) != Truth::False && truth_of(node.right) != Truth::False;
      must_hold = truth_of(node.left) == Truth::True && truth_of(node.right) == Truth::True;
    }
    node.truth = may_hold == must_hold ? Truth(may_hold) : Truth::Unknown;
  }
  if (truth_of(formula) != Truth::Unknown) return truth_of(formula);

  // Callers put the condition in question last, and deciding that first finds a clash soonest.
  Formula part = formula;
  bool wants_true = !is_negated(part);
  while (!nodes_[index_of(part)].is_atom) {
    const Node& node = nodes_[index_of(part)];
    part = truth_of(node.right) == Truth::Unknown ? node.right : node.left;
    wants_true = wants_true != is_negated(part);
  }
  const Node& atom = nodes_[index_of(part)];
  ValueSet& values = terms_[size_t(atom.term)].values;
  const ValueSet before = values;
  Truth result = Truth::False;
  for (const bool is_inside : {wants_true, !wants_true}) {
    values = before & (is_inside ? atom.values : ~atom.values);
    result = search(formula, nodes, work_limit);
    if (result != Truth::False) break;
  }
  values = before;
  return result;
}

}  // namespace bhv::lint
