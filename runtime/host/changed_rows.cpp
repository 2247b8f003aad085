#include "runtime/host/changed_rows.h"

namespace bhv::runtime {
namespace {

bool mark(const vm::Allocator& allocator, vm::Vector<uint64_t>& bits, std::span<const uint32_t> rows) {
  for (const uint32_t row : rows) {
    if (row / 64 >= bits.size() && !bits.resize(allocator, row / 64 + 1)) return false;
    bits[row / 64] |= uint64_t{1} << row % 64;
  }
  return true;
}

}  // namespace

void ChangedRows::add(const vm::Allocator& allocator, std::span<const uint32_t> rows, bool is_ticking) {
  is_next_lost_ |= !mark(allocator, next_, rows);
  is_next_told_ |= !is_ticking;
  if (is_ticking && are_known_) are_known_ = mark(allocator, present_, rows);
}

void ChangedRows::begin_tick(uint64_t inputs_version) {
  are_known_ = is_next_told_ && !is_next_lost_ && inputs_version == inputs_version_;
  inputs_version_ = inputs_version;
  is_next_told_ = is_next_lost_ = false;
  std::swap(present_, next_);
  std::fill(next_.begin(), next_.end(), 0);
}

uint64_t ChangedRows::among(std::span<const uint32_t> rows) const {
  uint64_t bits = 0;
  for (size_t lane = 0; lane < rows.size(); ++lane)
    bits |= (word(rows[lane] / 64) >> rows[lane] % 64 & 1) << lane;
  return bits;
}

}  // namespace bhv::runtime
