// Sets of the values that an expression may have.
//
// Every scalar is a point on one line of integers. Floats keep their order, with neighbors one apart, both
// zeros at 0, and NaN above infinity. So "less than" needs no open intervals, and no rounding.
#pragma once

#include <cstdint>
#include <vector>

namespace bhv::lint {

inline constexpr int64_t kInfinity = 0x7F80'0000;
inline constexpr int64_t kNaN = kInfinity + 1;

int64_t point_of(float value);
float float_at(int64_t point);

class ValueSet {
 public:
  struct Span {  // with both ends
    int64_t low;
    int64_t high;
  };

  ValueSet() = default;
  ValueSet(int64_t low, int64_t high);
  explicit ValueSet(std::vector<int64_t> points);
  static ValueSet everything() { return {INT64_MIN, INT64_MAX}; }

  const std::vector<Span>& spans() const { return spans_; }
  bool empty() const { return spans_.empty(); }
  bool is_single() const { return !empty() && low() == high(); }
  int64_t low() const { return spans_.front().low; }
  int64_t high() const { return spans_.back().high; }

  bool meets(const ValueSet& other) const;
  bool is_within(const ValueSet& other) const;
  ValueSet operator&(const ValueSet& other) const;
  ValueSet operator~() const;
  ValueSet operator|(const ValueSet& other) const { return ~(~*this & ~other); }

 private:
  std::vector<Span> spans_;  // ascending, with gaps between them
};

}  // namespace bhv::lint
