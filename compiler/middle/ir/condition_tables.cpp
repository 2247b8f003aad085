#include "compiler/middle/ir/condition_tables.h"

#include <algorithm>

namespace bhv::ir {

uint32_t ConditionTables::term(const vm::Term& term) {
  const auto [entry, is_new] =
      term_numbers_.try_emplace({uint32_t(term.op), term.a, term.b, term.c}, uint32_t(terms_.size()));
  if (is_new) terms_.push_back(term);
  return entry->second;
}

template <class Key>
std::optional<uint32_t> ConditionTables::claim(const Kinds& kinds, std::map<uint32_t, Key> Tables::* table,
                                               const Key& key, uint32_t count) {
  for (uint32_t number = 0; number < count; ++number) {
    const bool fits = std::ranges::all_of(kinds, [&](uint32_t kind) {
      const auto taken = (kinds_[kind].*table).find(number);
      return taken == (kinds_[kind].*table).end() || taken->second == key;
    });
    if (!fits) continue;
    for (const uint32_t kind : kinds) (kinds_[kind].*table)[number] = key;
    return number;
  }
  return std::nullopt;
}

std::optional<uint32_t> ConditionTables::column(const Kinds& kinds, const CaptureKey& key) {
  return claim(kinds, &Tables::columns, key, vm::kMaxCaptures);
}

// It stops as soon as there are too many.
std::set<uint32_t> ConditionTables::terms_under(uint32_t root) const {
  std::set<uint32_t> found;
  for (std::vector<uint32_t> work{root}; !work.empty() && found.size() <= vm::kMaxTerms;) {
    const uint32_t next = work.back();
    work.pop_back();
    if (found.insert(next).second && vm::has_operands(terms_[next].op))
      work.insert(work.end(), {terms_[next].a, terms_[next].b});
  }
  return found;
}

std::optional<uint32_t> ConditionTables::condition(const Kinds& kinds, uint32_t term) {
  const std::set<uint32_t> needed = terms_under(term);
  for (const uint32_t kind : kinds) {
    const std::set<uint32_t>& own = kinds_[kind].terms;
    const auto added =
        size_t(std::ranges::count_if(needed, [&](uint32_t each) { return !own.contains(each); }));
    if (own.size() + added > vm::kMaxTerms) return std::nullopt;
  }
  const std::optional<uint32_t> number = claim(kinds, &Tables::conditions, term, vm::kMaxConditions);
  for (const uint32_t kind : kinds) {
    if (number) kinds_[kind].terms.insert(needed.begin(), needed.end());
  }
  return number;
}

void ConditionTables::store(Program& program) const {
  for (size_t index = 0; index < kinds_.size(); ++index) {
    const Tables& own = kinds_[index];
    if (own.conditions.empty()) continue;
    vm::Kind& kind = program.module.kinds[index];
    std::map<uint32_t, uint32_t> numbers;
    std::vector<vm::Term> terms;
    for (const uint32_t each : own.terms) {
      vm::Term term = terms_[each];
      if (vm::has_operands(term.op)) term = {term.op, numbers.at(term.a), numbers.at(term.b)};
      if (term.op == vm::TermOp::Capture) kind.capture_count = std::max(kind.capture_count, term.a + 1);
      numbers[each] = uint32_t(terms.size());
      terms.push_back(term);
    }
    // No agent of this kind sleeps on a number that it has skipped.
    std::vector<uint32_t> conditions(own.conditions.rbegin()->first + 1,
                                     numbers.at(own.conditions.begin()->second));
    for (const auto& [number, term] : own.conditions) conditions[number] = numbers.at(term);
    kind.terms = program.storage.table(terms);
    kind.conditions = program.storage.table(conditions);
  }
}

}  // namespace bhv::ir
