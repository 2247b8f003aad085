// Three minutes in the valley. Nobody wins or dies; the game counts what happens.
#pragma once

#include <array>

#include "examples/shared/game.h"
#include "village.hpp"

namespace village {

namespace api = village_bhv;
using games::Vec2;

inline constexpr float kRiverWest = 26.5F;
inline constexpr float kRiverEast = 31;

enum class Kind : uint8_t { Woodcutter, Villager, Warden, Wolf };

struct Creature {
  const char* name = "";
  Kind kind = Kind::Villager;
  bhv::Agent agent = bhv::Agent::none;
  Vec2 position;
  Vec2 facing{1, 0};

  // The behaviors' inputs.
  float health = 100;
  bhv::Agent foe = bhv::Agent::none;

  bool is_scripted = false;
  float since_blow = 9;      // seconds since it last struck
  const char* caption = "";  // what its action shows in this tick
};

class Day final : public games::Game {
 public:
  Day(const games::Behaviors& behaviors, uint64_t seed);

  void step(const games::Controls& controls) override;
  bool is_over() const override;
  std::string status() const override;
  std::vector<games::Count> counts() const override;
  std::vector<games::Character> characters() const override;
  void draw(games::Scene& scene, std::optional<size_t> selected) const override;
  std::string press(const std::string& key, std::optional<size_t> selected) override;

 private:
  struct Tally {
    int32_t loads = 0;
    int32_t spears = 0;
    int32_t buckets = 0;
    int32_t bites = 0;
    int32_t blows = 0;
    int32_t alarms = 0;
    int32_t pulls = 0;
    int32_t to_script = 0;
    int32_t to_personality = 0;
  };

  void transfer(games::Archive& archive) override;
  void bind();
  Vec2 position_of(bhv::Node node) const;
  Vec2 position_of(bhv::NodeName name) const;
  bhv::Answer attack(Creature& attacker, bhv::Agent enemy);
  void finish(api::Job job);
  void look_around(Creature& creature) const;
  void count_handover(Creature& creature);
  void draw_paths(games::Scene& scene) const;
  void draw_landmarks(games::Scene& scene) const;
  void draw_creature(games::Scene& scene, const Creature& creature) const;

  std::array<Creature, 11> creatures_;
  float beacon_seconds_ = 0;
  bool is_beacon_lit_ = false;
  Tally tally_;
};

}  // namespace village
