// What a match looks like.
#include "examples/hostage_rescue/match.h"

namespace hostage_rescue {
namespace {

using games::Color;
using games::Scene;

constexpr Color kStreet{43, 49, 61};
constexpr Color kIndoors{58, 55, 60};
constexpr Color kWallEdge{126, 136, 154};
constexpr Color kWallTop{92, 101, 119};
constexpr Box kCompound{{35.5F, 5.5F}, {20, 23}};
constexpr float kTracerSeconds = 0.15F;
constexpr int kSightRays = 260;

Color color_of(const Body& body) {
  return body.side == Side::Rescuer    ? games::kBlue
         : body.side == Side::Defender ? games::kRed
                                       : games::kYellow;
}

void draw_ground(Scene& scene) {
  const Vec2 size = games::kFieldSize;
  scene.box({}, size, kStreet);
  scene.box(kCompound.corner, kCompound.size, kIndoors);
  for (int x = 1; x < int(size.x); x += 2) scene.box({float(x), 0}, {0.06F, size.y}, games::kWhite.faded(7));
  for (int y = 1; y < int(size.y); y += 2) scene.box({0, float(y)}, {size.x, 0.06F}, games::kWhite.faded(7));
  scene.box(kRescueZone.corner, kRescueZone.size, games::kGreen.faded(45));
  scene.label(kRescueZone.corner + Vec2{kRescueZone.size.x / 2, 0.3F}, "rescue zone", games::kGreen);
}

void draw_walls(Scene& scene) {
  const Vec2 edge{0.1F, 0.1F};
  for (const Box& wall : walls()) scene.box(wall.corner + edge * 2.5F, wall.size, games::kBlack.faded(110));
  for (const Box& wall : walls()) scene.box(wall.corner - edge, wall.size + edge * 2, kWallEdge);
  for (const Box& wall : walls()) scene.box(wall.corner, wall.size, kWallTop);
}

void draw_sight(Scene& scene, const Body& body, uint8_t opacity) {
  std::vector<Vec2> outline{body.position};
  for (int ray = 0; ray <= kSightRays; ++ray) {
    const float angle = std::acos(kSightCosine) * (2 * float(ray) / kSightRays - 1);
    const Vec2 reach = turned(body.facing, std::tan(angle)) * kSightRange;
    outline.push_back(body.position + reach * open_share(body.position, body.position + reach));
  }
  scene.polygon(std::move(outline), color_of(body).faded(opacity));
}

void draw_body(Scene& scene, const Body& body) {
  const Vec2 at = body.position;
  const Color color = color_of(body);
  if (!body.is_alive()) {
    for (const Vec2 arm : {Vec2{0.4F, 0.4F}, Vec2{0.4F, -0.4F}})
      scene.line(at - arm, at + arm, 0.2F, color.faded(150));
    return;
  }
  if (body.side != Side::Hostage) {
    const float barrel = body.weapon == api::Weapon::ScopedRifle ? 1.4F : 1;
    scene.line(at, at + body.facing * barrel, 0.2F, games::kWhite);
    scene.gauge(at - Vec2{0, 1.1F}, body.health / 100, color);
  }
  scene.disc(at, kBodyRadius + 0.18F, games::kBlack);
  scene.disc(at, kBodyRadius + 0.08F, color);
  scene.label(at - Vec2{0, 0.42F}, std::string(body.name, 1), games::kBlack);
  if (body.is_piloted) scene.label(at + Vec2{0, 0.9F}, "you", games::kWhite);
  if (body.side == Side::Hostage) scene.label(at + Vec2{0, 0.7F}, "hostage", color);
}

}  // namespace

void Match::draw(Scene& scene, std::optional<size_t> selected) const {
  draw_ground(scene);
  for (size_t row = 0; row < bodies_.size(); ++row) {
    const Body& body = bodies_[row];
    if (body.is_alive() && body.side != Side::Hostage) draw_sight(scene, body, row == selected ? 44 : 20);
  }
  draw_walls(scene);
  for (const Body& body : bodies_) {
    if (body.since_shot >= kTracerSeconds) continue;
    scene.line(body.position, body.shot_end, 0.08F, games::kYellow);
    scene.disc(body.shot_end, 0.18F, games::kWhite);
  }
  for (const Body& body : bodies_) draw_body(scene, body);
}

std::vector<games::Character> Match::characters() const {
  std::vector<games::Character> all;
  for (const Body& body : bodies_) {
    std::string summary = "hostage";
    if (body.side != Side::Hostage) {
      const auto value = [&](bhv::DescriptorValue root) {
        return std::string(world().descriptor(body.agent, root.descriptor).value_or(root).value);
      };
      summary = value(api::descriptors::Role::Role) + ", " +
                value(api::descriptors::AttackStyle::AttackStyle) + ", health " +
                std::to_string(int(body.health));
    }
    all.push_back({body.name, body.agent, body.position, color_of(body), summary});
  }
  return all;
}

}  // namespace hostage_rescue
