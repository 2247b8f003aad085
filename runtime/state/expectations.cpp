#include "runtime/state/expectations.h"

#include <bit>

namespace bhv::runtime {

bool Expectations::make_room(const vm::Allocator& allocator, const vm::Kind& kind, uint32_t population) {
  condition_count_ = uint32_t(kind.conditions.size());
  capture_count_ = kind.capture_count;
  const uint64_t words = (uint64_t{population} + kLanes - 1) / kLanes;
  return words <= rows_.size() ||
         (conditions_.resize(allocator, words * condition_count_) &&
          captures_.resize(allocator, words * capture_count_ * kLanes) &&
          row_of_each_.resize(allocator, words * kLanes) && rows_.resize(allocator, words));
}

bool Expectations::assign(const vm::Allocator& allocator, const Expectations& other) {
  condition_count_ = other.condition_count_;
  capture_count_ = other.capture_count_;
  rows_.truncate(0);
  return conditions_.assign(allocator, other.conditions_) && captures_.assign(allocator, other.captures_) &&
         row_of_each_.assign(allocator, other.row_of_each_) && rows_.assign(allocator, other.rows_);
}

void Expectations::set(uint32_t agent, const Findings& findings) {
  const size_t word = agent / kLanes;
  const uint32_t lane = agent % kLanes;
  const uint64_t others = ~lane_bit(agent);
  Condition* own = &conditions_[word * condition_count_];
  for (uint32_t index = 0; index < condition_count_; ++index) {
    own[index].holds = (own[index].holds & others) | (findings.holds >> index & 1) << lane;
    own[index].fails = (own[index].fails & others) | (findings.fails >> index & 1) << lane;
  }
  for (uint32_t rest = findings.captured; rest != 0; rest &= rest - 1) {
    const auto column = uint32_t(std::countr_zero(rest));
    if (column < capture_count_)
      captures_[(word * capture_count_ + column) * kLanes + lane] = findings.captures[column];
  }
}

}  // namespace bhv::runtime
