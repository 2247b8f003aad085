// What the valley looks like. The paths and landmarks follow the nodes, also when a reload moves them.
#include <algorithm>

#include "examples/village/day.h"

namespace village {
namespace {

using games::Color;
using games::Scene;
namespace nodes = api::nodes::Valley;

constexpr Color kGrass{66, 94, 62};
constexpr Color kForestFloor{50, 76, 55};
constexpr Color kWater{56, 100, 140};
constexpr Color kPath{112, 104, 76};
constexpr Color kRock{100, 104, 108};
constexpr Color kTimber{168, 118, 72};
constexpr Color kRoof{150, 82, 62};
constexpr Color kLeaves{34, 62, 46};
constexpr Color kShadow = games::kBlack.faded(70);

Color color_of(const Creature& creature) {
  constexpr Color kColors[] = {{255, 180, 110}, games::kWhite, games::kBlue, games::kRed};
  return kColors[size_t(creature.kind)];
}

void draw_ground(Scene& scene) {
  const Vec2 size = games::kFieldSize;
  scene.box({}, size, kGrass);
  scene.box({kRiverEast, 0}, {size.x - kRiverEast, size.y}, kForestFloor);
  scene.polygon({{size.x, 0}, {size.x, 11}, {49, 11.5F}, {43, 9.5F}, {39.5F, 6}, {38.5F, 0}}, {70, 74, 78});
  scene.polygon({{size.x, 0}, {size.x, 10}, {49, 10.5F}, {43.4F, 8.6F}, {40.2F, 5.4F}, {39.4F, 0}}, kRock);
}

void draw_river(Scene& scene) {
  const float height = games::kFieldSize.y;
  scene.box({kRiverWest - 0.3F, 0}, {kRiverEast - kRiverWest + 0.6F, height}, kPath);
  scene.box({kRiverWest, 0}, {kRiverEast - kRiverWest, height}, kWater);
  for (int ripple = 0; ripple < 16; ++ripple) {
    const Vec2 at{kRiverWest + 0.6F + float(ripple * 7 % 5) * 0.8F, 0.6F + float(ripple) * 2.1F};
    scene.box(at, {0.1F, 0.9F}, games::kWhite.faded(45));
  }
}

void draw_house(Scene& scene, Vec2 corner, Vec2 size) {
  scene.box(corner + Vec2{0.3F, 0.3F}, size, kShadow);
  scene.box(corner, size, kRoof);
  scene.box(corner, {size.x, size.y / 2}, games::kWhite.faded(35));
}

void draw_trees(Scene& scene) {
  constexpr Vec2 kTrees[] = {{34, 3},     {36, 7},  {33.5F, 10}, {45, 15},    {48, 13.5F},
                             {54, 14},    {37, 23}, {34, 21},    {46, 24},    {48.5F, 26},
                             {54.5F, 23}, {36, 32}, {39, 25},    {46, 32.5F}, {40, 32},
                             {2, 3},      {24, 5},  {2, 22},     {15, 32},    {22.5F, 22}};
  for (const Vec2 tree : kTrees) {
    scene.disc(tree + Vec2{0.3F, 0.3F}, 1.3F, kShadow);
    scene.disc(tree, 1.3F, kLeaves);
    scene.disc(tree - Vec2{0.3F, 0.3F}, 0.75F, games::kGreen.faded(30));
  }
}

}  // namespace

// The API does not list links, but two nodes are linked if the way from one to the other takes a single hop.
void Day::draw_paths(Scene& scene) const {
  std::vector<bhv::Node> all;
  for (uint32_t number = 1; world().program().name(bhv::Node{number}) != nullptr; ++number)
    all.push_back(bhv::Node{number});
  for (const bhv::Node from : all) {
    scene.disc(position_of(from), 0.9F, kPath);
    for (const bhv::Node to : all) {
      if (from != to && games::value_of(world().route(from, to)).next_hop == to)
        scene.line(position_of(from), position_of(to), 0.6F, kPath);
    }
  }
}

void Day::draw_landmarks(Scene& scene) const {
  // A landmark whose node has been edited away is left out.
  const auto at_node = [&](bhv::NodeName name, const char* label, const auto& draw) {
    const bhv::Result<bhv::Node> node = world().program().find_node(name);
    if (!node) return;
    const Vec2 at = position_of(*node);
    scene.label(at + draw(at), label, games::kWhite.faded(150));
  };
  at_node(nodes::home, "home", [&](Vec2 at) {
    draw_house(scene, at + Vec2{-2.5F, -5}, {5, 3});
    return Vec2{0, -6.2F};
  });
  at_node(nodes::farm, "farm", [&](Vec2 at) {
    draw_house(scene, at + Vec2{-6.5F, -1}, {4, 3});
    for (const float row : {2.6F, 3.5F, 4.4F}) scene.box(at + Vec2{-6.5F, row}, {9, 0.45F}, {150, 146, 72});
    return Vec2{-4.5F, -2.2F};
  });
  at_node(nodes::well, "well", [&](Vec2 at) {
    scene.disc(at + Vec2{-3, 0}, 1, kRock);
    scene.disc(at + Vec2{-3, 0}, 0.6F, kWater);
    return Vec2{-3, -2.2F};
  });
  at_node(nodes::woodpile, "woodpile", [&](Vec2 at) {
    for (const float log : {1.6F, 2.1F, 2.6F}) scene.box(at + Vec2{1.6F, log - 0.6F}, {2.2F, 0.38F}, kTimber);
    return Vec2{5.9F, 1.1F};
  });
  for (const auto& [name, label] : {std::pair{nodes::cave, "cave"}, std::pair{nodes::den, "den"}}) {
    at_node(name, label, [&](Vec2 at) {
      scene.disc(at + Vec2{2, 0}, 1.5F, {78, 80, 84});
      scene.disc(at + Vec2{1.7F, 0}, 1, games::kBlack);
      return Vec2{2, 1.7F};
    });
  }
  at_node(nodes::beacon, "beacon and switch", [&](Vec2 at) {
    const Vec2 fire = at + Vec2{0, -3};
    scene.disc(fire, 1, kRock);
    scene.disc(fire, 0.6F, is_beacon_lit_ ? games::kYellow : games::kBlack);
    if (is_beacon_lit_) {
      for (const float radius : {1.6F, 2.8F, 4.4F}) scene.disc(fire, radius, games::kYellow.faded(36));
    }
    return Vec2{-1, -5.4F};
  });
}

void Day::draw_creature(Scene& scene, const Creature& creature) const {
  const Vec2 at = creature.position;
  const Color color = color_of(creature);
  const Vec2 side = perpendicular(creature.facing);
  if (creature.kind == Kind::Wolf) {
    for (const auto& [size, fill] : {std::pair{1.25F, games::kBlack}, std::pair{0.95F, color}}) {
      const Vec2 ahead = creature.facing * size;
      scene.polygon({at + ahead, at + side * (size / 2), at - ahead * 0.7F, at - side * (size / 2)}, fill);
    }
  } else {
    const auto has = [&](bhv::Variable<bool> item) {
      return world().get(creature.agent, item).value_or(false);
    };
    if (creature.kind == Kind::Warden || has(api::variables::has_spear))
      scene.line(at + side * 0.6F - creature.facing * 0.5F, at + side * 0.6F + creature.facing * 1.3F, 0.14F,
                 games::kWhite);
    if (has(api::variables::has_wood))
      scene.line(at - creature.facing * 0.6F - side * 0.9F, at - creature.facing * 0.6F + side * 0.9F, 0.45F,
                 kTimber);
    scene.disc(at, 0.58F, games::kBlack);
    scene.disc(at, 0.48F, color);
  }
  // The dot marks one who follows a parent script.
  if (creature.is_scripted) scene.disc(at, 0.2F, games::kBlack);
  if (creature.health < 100) scene.gauge(at - Vec2{0, 1.1F}, creature.health / 100, color);
  scene.label(at + Vec2{0, 0.7F}, creature.caption, color);
}

void Day::draw(Scene& scene, std::optional<size_t>) const {
  draw_ground(scene);
  draw_paths(scene);
  draw_river(scene);
  draw_trees(scene);
  draw_landmarks(scene);
  for (const Creature& creature : creatures_) draw_creature(scene, creature);
}

std::vector<games::Character> Day::characters() const {
  struct Summary {
    const char* kind;
    std::vector<bhv::Variable<float>> drives;
  };
  namespace drives = api::variables;
  const Summary summaries[] = {{"woodcutter", {drives::anger}},
                               {"villager", {drives::fear, drives::boredom}},
                               {"warden", {}},
                               {"wolf", {drives::hunger, drives::fear}}};
  std::vector<games::Character> all;
  for (const Creature& creature : creatures_) {
    const Summary& summary = summaries[size_t(creature.kind)];
    std::string text = summary.kind;
    for (const bhv::Variable<float> drive : summary.drives) {
      if (const bhv::Result<float> level = world().get(creature.agent, drive))
        text += std::string(", ") + drive.name + " " + std::to_string(int(*level));
    }
    all.push_back({creature.name, creature.agent, creature.position, color_of(creature), text});
  }
  return all;
}

}  // namespace village
