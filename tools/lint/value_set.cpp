#include "tools/lint/value_set.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>

namespace bhv::lint {
namespace {

// Calls `visit` with each span that both have, for as long as it gives true.
template <typename Visit>
bool for_each_overlap(const std::vector<ValueSet::Span>& a, const std::vector<ValueSet::Span>& b,
                      Visit visit) {
  for (size_t i = 0, j = 0; i < a.size() && j < b.size(); ++(a[i].high < b[j].high ? i : j)) {
    const ValueSet::Span both{std::max(a[i].low, b[j].low), std::min(a[i].high, b[j].high)};
    if (both.low <= both.high && !visit(both)) return false;
  }
  return true;
}

}  // namespace

int64_t point_of(float value) {
  if (std::isnan(value)) return kNaN;
  const int64_t magnitude = std::bit_cast<uint32_t>(std::fabs(value));
  return value < 0 ? -magnitude : magnitude;
}

float float_at(int64_t point) {
  const auto magnitude = std::bit_cast<float>(uint32_t(std::abs(point)));
  return point < 0 ? -magnitude : magnitude;
}

ValueSet::ValueSet(int64_t low, int64_t high) {
  if (low <= high) spans_.push_back({low, high});
}

ValueSet::ValueSet(std::vector<int64_t> points) {
  std::ranges::sort(points);
  for (const int64_t point : points) {
    if (empty() || (point != high() && point - 1 != high())) spans_.push_back({point, point});
    spans_.back().high = point;
  }
}

bool ValueSet::meets(const ValueSet& other) const {
  return !for_each_overlap(spans_, other.spans_, [](Span) { return false; });
}

bool ValueSet::is_within(const ValueSet& other) const {
  size_t matched = 0;
  for_each_overlap(spans_, other.spans_, [&](Span both) {
    const bool is_whole = both.low == spans_[matched].low && both.high == spans_[matched].high;
    matched += is_whole ? 1 : 0;
    return is_whole;
  });
  return matched == spans_.size();
}

ValueSet ValueSet::operator&(const ValueSet& other) const {
  ValueSet result;
  for_each_overlap(spans_, other.spans_, [&](Span both) {
    result.spans_.push_back(both);
    return true;
  });
  return result;
}

ValueSet ValueSet::operator~() const {
  ValueSet result;
  int64_t from = INT64_MIN;
  for (const Span& span : spans_) {
    if (from < span.low) result.spans_.push_back({from, span.low - 1});
    if (span.high == INT64_MAX) return result;
    from = span.high + 1;
  }
  result.spans_.push_back({from, INT64_MAX});
  return result;
}

}  // namespace bhv::lint
