#include "examples/shared/scene.h"

#include <algorithm>
#include <numbers>

namespace games {
namespace {

constexpr int kCircleCorners = 32;

Vec2 on_circle(Vec2 centre, float radius, int corner) {
  const float angle = 2 * std::numbers::pi_v<float> * float(corner) / kCircleCorners;
  return centre + Vec2{std::cos(angle), std::sin(angle)} * radius;
}

}  // namespace

void Scene::polygon(std::vector<Vec2> corners, Color color) { items.push_back({std::move(corners), color}); }

void Scene::box(Vec2 corner, Vec2 size, Color color) {
  polygon({corner, corner + Vec2{size.x, 0}, corner + size, corner + Vec2{0, size.y}}, color);
}

void Scene::disc(Vec2 centre, float radius, Color color) {
  std::vector<Vec2> corners(kCircleCorners);
  for (int corner = 0; corner < kCircleCorners; ++corner) corners[corner] = on_circle(centre, radius, corner);
  polygon(std::move(corners), color);
}

void Scene::ring(Vec2 centre, float radius, float width, Color color) {
  for (int corner = 0; corner < kCircleCorners; ++corner) {
    polygon({on_circle(centre, radius, corner), on_circle(centre, radius + width, corner),
             on_circle(centre, radius + width, corner + 1), on_circle(centre, radius, corner + 1)},
            color);
  }
}

void Scene::line(Vec2 from, Vec2 to, float width, Color color) {
  const Vec2 side = perpendicular(direction(from, to)) * (width / 2);
  polygon({from + side, to + side, to - side, from - side}, color);
}

void Scene::text(Vec2 corner, std::string text, Color color) {
  if (!text.empty()) items.push_back({{corner}, color, std::move(text)});
}

void Scene::label(Vec2 top_centre, const std::string& text, Color color) {
  this->text(top_centre - Vec2{float(text.size()) * kLetterWidth / 2, 0}, text, color);
}

void Scene::gauge(Vec2 centre, float share, Color color) {
  const Vec2 size{1.5F, 0.19F};
  box(centre - size * 0.5F, size, kBlack.faded(200));
  box(centre - size * 0.5F, {size.x * std::clamp(share, 0.0F, 1.0F), size.y}, color);
}

}  // namespace games
