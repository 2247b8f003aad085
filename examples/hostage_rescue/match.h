// One match. It moves bodies, and settles what they see, hear and hit; it decides nothing for them.
#pragma once

#include <array>

#include "examples/hostage_rescue/level.h"
#include "examples/shared/game.h"
#include "hostage_rescue.hpp"

namespace hostage_rescue {

namespace api = hostage_rescue_bhv;

inline constexpr float kReloadSeconds = 2;
inline constexpr float kSightRange = 18;
// Half of the field of view, which is 130 degrees wide.
inline constexpr float kSightCosine = 0.42F;

enum class Side : uint8_t { Rescuer, Defender, Hostage };

// What a body's actions, or a person's keys, ask of it for one tick.
struct Intent {
  std::optional<Vec2> go_to;
  api::Gait gait = api::Gait::Walk;
  std::optional<Vec2> look_at;
  bool fires = false;
};

struct Body {
  const char* name = "";
  Side side = Side::Hostage;
  bhv::Agent agent = bhv::Agent::none;
  Vec2 position;
  Vec2 facing{1, 0};
  api::Weapon weapon = api::Weapon::Rifle;

  // The behaviors' inputs.
  float health = 100;
  float magazine = 1;
  bhv::Agent foe = bhv::Agent::none;
  bool is_piloted = false;

  float since_shot = 9;  // seconds
  Vec2 shot_end;
  Intent intent;

  bool is_alive() const { return health > 0; }
  bool is_enemy_of(const Body& other) const {
    return side != other.side && side != Side::Hostage && other.side != Side::Hostage;
  }
  bool can_fire() const;
  bool can_see(const Body& other) const;
};

class Match final : public games::Game {
 public:
  Match(const games::Behaviors& behaviors, uint64_t seed, bhv::KindName rescuer_kind);

  void step(const games::Controls& controls) override;
  bool is_over() const override { return outcome() != Outcome::Open; }
  std::string status() const override;
  std::vector<games::Count> counts() const override;
  std::vector<games::Character> characters() const override;
  void draw(games::Scene& scene, std::optional<size_t> selected) const override;
  std::string press(const std::string& key, std::optional<size_t> selected) override;
  bool uses_button() const override;

 private:
  enum class Outcome { Open, RescuersWin, DefendersWin, OutOfTime };

  void transfer(games::Archive& archive) override;
  void bind();
  const Body* body_of(bhv::Agent agent) const;
  Outcome outcome() const;
  int count(Side side, bool (*fits)(const Body&)) const;

  void look_around();
  void pilot(Body& body, const games::Controls& controls);
  void move(Body& body);
  void shoot(Body& shooter);
  void make_noise(const Body& source, api::Sound sound);
  void report_to_world();
  bool is_a_duty_shared() const;

  std::array<Body, 8> bodies_;
  games::Timer pilot_reload_;
  int32_t ticks_with_shared_duty_ = 0;
};

}  // namespace hostage_rescue
