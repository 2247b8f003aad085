// A frame as a list of shapes and texts. The games describe their picture here, and never see SDL.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "examples/shared/vec2.h"

namespace games {

// Scenes are measured in metres. The field is on the left, the panel on the right, and the keys are below.
inline constexpr Vec2 kFieldSize{56, 34};
inline constexpr Vec2 kSceneSize{76, 35.5F};
inline constexpr float kPixelsPerMetre = 16;
inline constexpr float kLetterWidth = 0.45F;
inline constexpr float kLineHeight = 0.95F;

struct Color {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;
  uint8_t alpha = 255;

  constexpr Color faded(uint8_t opacity) const { return {red, green, blue, opacity}; }
};

inline constexpr Color kWhite{236, 239, 244};
inline constexpr Color kGray{140, 150, 166};
inline constexpr Color kBlack{20, 23, 30};
inline constexpr Color kYellow{250, 210, 100};
inline constexpr Color kGreen{130, 210, 140};
inline constexpr Color kBlue{105, 175, 255};
inline constexpr Color kRed{255, 115, 100};

struct Scene {
  // Without a text, a polygon all of which can be seen from its first corner. With one, its top left corner.
  struct Item {
    std::vector<Vec2> corners;
    Color color;
    std::string text;
  };

  void polygon(std::vector<Vec2> corners, Color color);
  void box(Vec2 corner, Vec2 size, Color color);
  void disc(Vec2 centre, float radius, Color color);
  void ring(Vec2 centre, float radius, float width, Color color);
  void line(Vec2 from, Vec2 to, float width, Color color);
  void text(Vec2 corner, std::string text, Color color);
  void label(Vec2 top_centre, const std::string& text, Color color);
  // A bar that is filled to `share`, from 0 to 1.
  void gauge(Vec2 centre, float share, Color color);

  std::vector<Item> items;  // from back to front
};

}  // namespace games
