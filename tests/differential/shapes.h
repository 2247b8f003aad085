// The layout of a type that passes by pointer, worked out from its spelling by the rules of C. It shares no
// code with bhv, so that it checks bhv's own layout.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bhv::differential {

struct Shape {
  enum class Kind { Plain, Struct, Union, BoundedList };

  // Like "[Job{Rest, Go(to: vec3)}; 3]". The result lives until its thread ends.
  static const Shape& of(const std::string& spelling);

  Kind kind = Kind::Plain;
  std::string name;
  std::vector<Shape> parts;  // the fields, a struct for each case, or all the places
  uint32_t offset = 0;       // within the shape around it
  uint32_t size = 0;
  uint32_t alignment = 1;
};

// Splits at the commas that are not inside brackets.
std::vector<std::string> split_types(const std::string& list);

}  // namespace bhv::differential
