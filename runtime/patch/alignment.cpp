#include "runtime/patch/alignment.h"

#include <algorithm>

namespace bhv::runtime {
namespace {

class Aligner {
 public:
  Aligner(std::span<Sibling> all, uint32_t old_count, LastResort last_resort, std::span<uint32_t> order)
      : all_(all),
        old_count_(old_count),
        new_count_(uint32_t(all.size()) - old_count),
        last_resort_(last_resort),
        order_(order) {}

  void run() {
    if (last_resort_ == LastResort::Position && have_same_outlines()) {
      for (uint32_t index = 0; index < old_count_; ++index) pair(index, old_count_ + index);
      return;
    }
    for_each_group(Sibling::WithoutNumbers, &Aligner::pair_tuned);
    pair_unchanged_ends();
    for (uint8_t level = 0; level < Sibling::kLevels; ++level)
      for_each_group(Sibling::Level(level), &Aligner::pair_gaps);
  }

 private:
  using Group = std::span<const uint32_t>;

  bool is_free(uint32_t index) const { return all_[index].partner == kNothing; }
  bool are_alike(uint32_t a, uint32_t b, Sibling::Level level) const {
    return all_[a].digests[level] != 0 && all_[a].digests[level] == all_[b].digests[level];
  }
  void pair(uint32_t old, uint32_t now) {
    all_[old].partner = now - old_count_;
    all_[now].partner = old;
  }

  bool have_same_outlines() const {
    for (uint32_t index = 0; index < old_count_ && old_count_ == new_count_; ++index) {
      if (!are_alike(index, old_count_ + index, Sibling::Outline)) return false;
    }
    return old_count_ == new_count_;
  }

  // Among equal things, this tells which of them was added or removed.
  void pair_unchanged_ends() {
    const auto try_pair = [&](uint32_t old, uint32_t now) {
      if (!are_alike(old, now, Sibling::Exact)) return false;
      if (is_free(old) && is_free(now)) pair(old, now);
      return true;
    };
    const uint32_t most = std::min(old_count_, new_count_);
    uint32_t count = 0;
    while (count < most && try_pair(count, old_count_ + count)) ++count;
    for (uint32_t back = 1; count < most && try_pair(old_count_ - back, uint32_t(all_.size()) - back); ++back)
      ++count;
  }

  void for_each_group(Sibling::Level level, void (Aligner::*visit)(Group, Group)) {
    level_ = level;
    const auto is_before = [&](uint32_t a, uint32_t b) {
      return std::pair(all_[a].digests[level], a) < std::pair(all_[b].digests[level], b);
    };
    std::make_heap(order_.begin(), order_.end(), is_before);
    std::sort_heap(order_.begin(), order_.end(), is_before);
    for (size_t first = 0; first < order_.size();) {
      size_t end = first;
      size_t old = 0;
      for (; end < order_.size() && are_alike(order_[first], order_[end], level); ++end)
        old += order_[end] < old_count_ ? 1 : 0;
      (this->*visit)(order_.subspan(first, old), order_.subspan(first + old, end - first - old));
      first = std::max(end, first + 1);
    }
  }

  // A tuned number may make one thing equal to what its neighbor was. That must not count as a move.
  void pair_tuned(Group old, Group now) {
    if (old.size() != now.size()) return;
    uint64_t difference = 0;
    for (size_t index = 0; index < old.size(); ++index)
      difference += all_[old[index]].digests[Sibling::Exact] - all_[now[index]].digests[Sibling::Exact];
    for (size_t index = 0; index < old.size() && difference != 0; ++index) pair(old[index], now[index]);
  }

  // Takes the free things at the start of the group, and the paired one behind them.
  Group take_gap(Group& group) const {
    size_t size = 0;
    while (size < group.size() && is_free(group[size])) ++size;
    return std::exchange(group, group.subspan(std::min(size + 1, group.size()))).first(size);
  }

  void pair_gaps(Group old, Group now) {
    const bool is_last = level_ == Sibling::Sort;
    const bool may_guess = level_ == Sibling::Exact || (is_last && last_resort_ == LastResort::Position);
    while (!old.empty() && !now.empty()) {
      const Group a = take_gap(old);
      const Group b = take_gap(now);
      if (a.size() != b.size() && !may_guess) continue;
      for (size_t index = 0; index < std::min(a.size(), b.size()); ++index) {
        if (!is_last || are_related(all_[a[index]], all_[b[index]])) pair(a[index], b[index]);
      }
    }
  }

  bool are_related(const Sibling& a, const Sibling& b) const {
    size_t shared = 0;
    for (const uint32_t name : a.activities)
      shared += std::find(b.activities.begin(), b.activities.end(), name) != b.activities.end() ? 1 : 0;
    return last_resort_ == LastResort::Position ||
           shared >= std::min(a.activities.size(), b.activities.size()) ||
           (shared > 0 && last_resort_ == LastResort::SharedActivity);
  }

  std::span<Sibling> all_;
  uint32_t old_count_;
  uint32_t new_count_;
  LastResort last_resort_;
  std::span<uint32_t> order_;
  Sibling::Level level_ = Sibling::Exact;
};

}  // namespace

bool align(std::span<Sibling> all, uint32_t old_count, LastResort last_resort,
           const vm::Allocator& allocator) {
  vm::Vector<uint32_t> order;
  if (!order.resize(allocator, all.size())) return false;
  for (uint32_t index = 0; index < order.size(); ++index) order[index] = index;
  Aligner(all, old_count, last_resort, {order.data(), order.size()}).run();
  return true;
}

}  // namespace bhv::runtime
