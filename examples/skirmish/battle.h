// One match: it ends when a base falls, or after four minutes.
#pragma once

#include "examples/shared/game.h"
#include "examples/skirmish/terrain.h"
#include "skirmish.hpp"

namespace skirmish {

namespace api = skirmish_bhv;

enum class Role : uint8_t { General, Worker, Soldier };

// A row of the inputs. One without an agent is free.
struct Unit {
  bhv::Agent agent = bhv::Agent::none;
  Role role = Role::General;
  Vec2 position;
  float since_blow = 9;  // in seconds

  float health = 0;
  bhv::BoundedList<bhv::Agent, 4> visible;
  int32_t gold = 0;

  // An action writes only here, and the game acts on it after the tick. So units can tick on any thread.
  struct Deeds {
    Vec2 stride;
    std::optional<uint32_t> victim;  // a row
    std::optional<uint32_t> mine;    // a cell
    int32_t unloaded = 0;
  } deeds;
};

class Battle final : public games::Game {
 public:
  static constexpr uint32_t kRowsPerSide = 13;  // the general has the first

  Battle(const games::Behaviors& behaviors, uint64_t seed);

  void step(const games::Controls& controls) override;
  bool is_over() const override;
  std::string status() const override;
  std::vector<games::Count> counts() const override;
  std::vector<games::Character> characters() const override;
  void draw(games::Scene& scene, std::optional<size_t> selected) const override;
  std::string press(const std::string& key, std::optional<size_t> selected) override;

 private:
  struct Tally {
    int32_t gold = 0;
    int32_t exhausted = 0;
    int32_t trained = 0;
    int32_t blows = 0;
    int32_t deaths = 0;
    int32_t flights = 0;
  };

  static uint32_t side_of(size_t row) { return uint32_t(row / kRowsPerSide); }
  Unit& general_of(size_t row) { return units_[size_t{side_of(row)} * kRowsPerSide]; }
  bool has_fallen(uint32_t side) const { return units_[size_t{side} * kRowsPerSide].health <= 0; }

  bhv::Node node_at(uint32_t cell) const { return world().level(api::networks::Level).node(cell); }

  void transfer(games::Archive& archive) override;
  void bind();
  bhv::Answer walk(uint32_t row, Vec2 goal);
  bhv::Answer strike(uint32_t row, bhv::Agent enemy);
  bhv::Outcome<bhv::Agent> train(bhv::Run<games::Timer> run, api::Trade trade);
  void look_around(uint32_t row);
  void apply_deeds(uint32_t row);
  void draw_unit(games::Scene& scene, uint32_t row) const;

  Terrain terrain_;
  std::array<Unit, size_t{2} * kRowsPerSide> units_;
  Vec2 pointer_;
  Tally tally_;
};

}  // namespace skirmish
