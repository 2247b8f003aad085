// Points and directions on the ground. Only operations that IEEE 754 defines exactly are used, so a match
// does not depend on the C library's trigonometry.
#pragma once

#include <bhv/bhv.hpp>
#include <cmath>

namespace games {

struct Vec2 {
  float x = 0;
  float y = 0;

  friend Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec2 operator*(Vec2 a, float factor) { return {a.x * factor, a.y * factor}; }
  friend bool operator==(Vec2 a, Vec2 b) = default;
};

inline float dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
inline float length(Vec2 a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec2 a, Vec2 b) { return length(a - b); }
inline Vec2 perpendicular(Vec2 a) { return {-a.y, a.x}; }

// Of length 1, or zero if the points are the same.
inline Vec2 direction(Vec2 from, Vec2 to) {
  const float gap = distance(from, to);
  return gap > 1e-6F ? (to - from) * (1 / gap) : Vec2{};
}

// Turned by the angle with this tangent.
inline Vec2 turned(Vec2 facing, float tangent) {
  return direction({}, facing + perpendicular(facing) * tangent);
}

}  // namespace games

// Behaviors see a Vec2 as a vec3 whose z is 0. A point that is not finite reaches the game as the origin.
template <>
struct bhv::Type<games::Vec2> {
  static constexpr const char* name = "vec3";
  static constexpr bool is_in_place = false;
  static games::Vec2 read(const bhv_value& value) {
    const games::Vec2 point{value.as_vec3[0], value.as_vec3[1]};
    return std::isfinite(dot(point, point)) ? point : games::Vec2{};
  }
  static void write(bhv_value& value, games::Vec2 point) { Type<Vec3>::write(value, {point.x, point.y, 0}); }
};
