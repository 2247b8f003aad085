// The shortest decimal that reads back as a float. std::to_chars would make games link the C++ library.
#pragma once

#include <cstdint>

namespace bhv::runtime {

// digits * 10^exponent, with no zero at the end of the digits unless they are 0.
struct Decimal {
  uint32_t digits;
  int exponent;
};

// For a finite value, whose sign is ignored. Of equally short decimals it gives the nearest.
Decimal shortest_decimal(float value);

}  // namespace bhv::runtime
