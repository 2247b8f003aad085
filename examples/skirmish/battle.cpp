#include "examples/skirmish/battle.h"

#include <algorithm>
#include <span>

#include "examples/skirmish/product.h"

namespace skirmish {
namespace {

using bhv::Answer;
using games::kTickSeconds;
using games::need;
using games::value_of;

constexpr float kMatchSeconds = 240;
constexpr float kSightRange = 9;
constexpr float kReach = 1.4F;
constexpr float kSpeed = 4;
constexpr float kBlow = 14;
constexpr float kSecondsBetweenBlows = 0.8F;
constexpr float kHealingPerSecond = 12;
constexpr float kBaseHealth = 900;
constexpr int32_t kPrice = 30;
constexpr int32_t kLoad = 10;

// Each has a place of its own around a node, so that a crowd can be told apart.
Vec2 standing_offset(uint32_t row) {
  const uint32_t line = row % Battle::kRowsPerSide / 4;
  return Vec2{float(row % Battle::kRowsPerSide % 4) - 1.5F, float(line) - 1.5F} * 0.7F;
}

}  // namespace

Battle::Battle(const games::Behaviors& behaviors, uint64_t seed)
    : Game(behaviors, seed), terrain_([this] { return random_offset(); }) {
  bind();
  terrain_.supply(world());
  for (uint32_t side = 0; side < 2; ++side) {
    bhv::SpawnOptions options;
    options.row = side * kRowsPerSide;
    options.node = node_at(Terrain::kBases[side]);
    Unit& general = units_[options.row] = {
        .position = Terrain::centre_of(Terrain::kBases[side]), .health = kBaseHealth, .gold = 3 * kPrice};
    general.agent = value_of(world().spawn(api::kinds::General, options, node_at(Terrain::kBases[1 - side])));
  }
}

void Battle::bind() {
  const auto walk_to = [this](bhv::Call call, bhv::Node node) {
    const bhv::Result<uint32_t> cell = call.world().level(api::networks::Level).key(node);
    return cell ? walk(call.row(), Terrain::centre_of(*cell) + standing_offset(call.row())) : Answer::failure;
  };
  const auto dig = [this](bhv::Run<games::Timer> run, bhv::Node node) -> bhv::Outcome<int32_t, api::Trouble> {
    const bhv::Result<uint32_t> cell = run.world().level(api::networks::Level).key(node);
    if (!cell || terrain_.cells[*cell].gold <= 0) return bhv::fail(api::Trouble::Exhausted);
    if (!run.scratch().has_run(1.5F)) return Answer::running;
    units_[run.row()].deeds.mine = *cell;
    return bhv::succeed(kLoad);
  };
  const auto unload = [this](bhv::Call call, int32_t amount) { units_[call.row()].deeds.unloaded += amount; };
  const auto hit = [this](bhv::Call call, bhv::Agent enemy) { return strike(call.row(), enemy); };
  const auto recruit = [this](bhv::Run<games::Timer> run, api::Trade trade) { return train(run, trade); };

  const bhv::Flags anywhere = bhv::Flags::keep_running | bhv::Flags::independent;
  namespace inputs = api::inputs;
  namespace actions = api::actions;
  need(api::bind(world(), inputs::health(units_, &Unit::health), inputs::visible(units_, &Unit::visible),
                 inputs::gold(units_, &Unit::gold), actions::walk_to(walk_to, anywhere),
                 actions::strike(hit, anywhere), actions::dig(dig, anywhere),
                 actions::unload(unload, anywhere), actions::train(recruit, bhv::Flags::keep_running)));
}

Answer Battle::walk(uint32_t row, Vec2 goal) {
  Unit& unit = units_[row];
  const float left = distance(unit.position, goal);
  unit.deeds.stride = direction(unit.position, goal) * std::min(left, kSpeed * kTickSeconds);
  return left <= kSpeed * kTickSeconds ? Answer::success : Answer::running;
}

Answer Battle::strike(uint32_t row, bhv::Agent enemy) {
  Unit& unit = units_[row];
  const auto victim = std::ranges::find(units_, enemy, &Unit::agent);
  if (enemy == bhv::Agent::none || victim == units_.end() ||
      distance(unit.position, victim->position) > kSightRange)
    return Answer::failure;
  if (distance(unit.position, victim->position) > kReach) {
    walk(row, victim->position);
    return Answer::running;
  }
  if (unit.since_blow < kSecondsBetweenBlows) return Answer::running;
  unit.deeds.victim = uint32_t(victim - units_.begin());
  return Answer::success;
}

bhv::Outcome<bhv::Agent> Battle::train(bhv::Run<games::Timer> run, api::Trade trade) {
  Unit& general = units_[run.row()];
  const std::span<Unit> side(&general, kRowsPerSide);
  const auto vacancy = std::ranges::find(side, bhv::Agent::none, &Unit::agent);
  if (general.gold < kPrice || vacancy == side.end()) return Answer::failure;
  if (!run.scratch().has_run(2)) return Answer::running;
  general.gold -= kPrice;
  ++tally_.trained;

  bhv::SpawnOptions options;
  options.row = run.row() + uint32_t(vacancy - side.begin());
  options.node = node_at(Terrain::kBases[side_of(run.row())]);
  const bool is_worker = trade == api::Trade::Digging;
  *vacancy = {.role = is_worker ? Role::Worker : Role::Soldier, .position = general.position, .health = 100};

  vacancy->agent =
      value_of(is_worker ? world().spawn(api::kinds::Worker, options, options.node, general.agent)
                         : world().spawn(api::kinds::Soldier, options, options.node, general.agent));
  return bhv::succeed(vacancy->agent);
}

void Battle::step(const games::Controls& controls) {
  pointer_ = controls.pointer;
  std::array<bool, std::tuple_size_v<decltype(units_)>> was_fleeing{};
  const auto is_fleeing = [&](const Unit& unit) {
    return world().is_in(unit.agent, api::behaviors::Flee).value_or(false);
  };
  for (uint32_t row = 0; row < units_.size(); ++row) {
    look_around(row);
    was_fleeing[row] = is_fleeing(units_[row]);
  }
  need(world().tick(games::kTick));
  for (uint32_t row = 0; row < units_.size(); ++row) {
    if (!was_fleeing[row] && is_fleeing(units_[row])) ++tally_.flights;
    if (units_[row].agent != bhv::Agent::none) apply_deeds(row);
  }
  for (Unit& unit : units_) {
    if (unit.agent == bhv::Agent::none || unit.role == Role::General || unit.health > 0) continue;
    need(world().despawn(std::exchange(unit, {}).agent));
    ++tally_.deaths;
  }
}

void Battle::look_around(uint32_t row) {
  Unit& unit = units_[row];
  std::vector<std::pair<float, bhv::Agent>> enemies;
  for (uint32_t other = 0; other < units_.size(); ++other) {
    const float gap = distance(unit.position, units_[other].position);
    if (side_of(other) != side_of(row) && units_[other].agent != bhv::Agent::none && gap < kSightRange)
      enemies.emplace_back(gap, units_[other].agent);
  }
  std::ranges::sort(enemies);
  unit.visible = {};
  for (const auto& [gap, enemy] : enemies) unit.visible.push_back(enemy);
}

void Battle::apply_deeds(uint32_t row) {
  Unit& unit = units_[row];
  const Unit::Deeds deeds = std::exchange(unit.deeds, {});
  unit.position = unit.position + deeds.stride;
  need(world().place_at(unit.agent, unit.position, api::networks::Level));
  unit.since_blow = deeds.victim ? 0 : unit.since_blow + kTickSeconds;
  if (deeds.victim) {
    units_[*deeds.victim].health -= kBlow * (1 + random_offset() / 2);
    ++tally_.blows;
  }
  if (deeds.mine) {
    int32_t& gold = terrain_.cells[*deeds.mine].gold;
    gold -= kLoad;
    if (gold == 0) {
      terrain_.supply(world(), *deeds.mine);
      ++tally_.exhausted;
    }
  }
  general_of(row).gold += deeds.unloaded;
  tally_.gold += deeds.unloaded;
  if (unit.role != Role::General && unit.health > 0 && distance(unit.position, general_of(row).position) < 3)
    unit.health = std::min(100.0F, unit.health + kHealingPerSecond * kTickSeconds);
}

// No save of bhv's holds the level, so the game supplies it again.
void Battle::transfer(games::Archive& archive) {
  archive(tally_.gold, tally_.exhausted, tally_.trained, tally_.blows, tally_.deaths, tally_.flights);
  for (Unit& unit : units_)
    archive(unit.agent, unit.role, unit.position, unit.since_blow, unit.health, unit.gold);
  terrain_.transfer(archive);
  if (archive.is_reading()) terrain_.supply(world());
}

bool Battle::is_over() const { return has_fallen(0) || has_fallen(1) || seconds() >= kMatchSeconds; }

std::string Battle::status() const {
  if (has_fallen(0) != has_fallen(1)) return has_fallen(1) ? "blue wins" : "red wins";
  if (is_over()) return "a draw";
  return "gold " + std::to_string(units_[0].gold) + " : " + std::to_string(units_[kRowsPerSide].gold);
}

std::vector<games::Count> Battle::counts() const {
  return {{"bases taken", has_fallen(0) || has_fallen(1) ? 1 : 0},
          {"gold brought home", tally_.gold},
          {"mines exhausted", tally_.exhausted},
          {"units trained", tally_.trained},
          {"blows", tally_.blows},
          {"deaths", tally_.deaths},
          {"flights", tally_.flights}};
}

std::string Battle::press(const std::string& key, std::optional<size_t> selected) {
  if (key != "G" && key != "Q" && key != "C") return "";
  if (!selected || units_[*selected].role == Role::General) return "Select a worker or a soldier first";
  const bhv::Agent agent = units_[*selected].agent;
  if (key == "C") {
    need(world().send(agent, api::messages::Charge));
    return "Charge!";
  }
  uint32_t goal = Terrain::kBases[0];
  for (uint32_t cell = 0; cell < Terrain::kCells; ++cell) {
    if (!terrain_.cells[cell].is_rock &&
        distance(pointer_, Terrain::centre_of(cell)) < distance(pointer_, Terrain::centre_of(goal)))
      goal = cell;
  }
  need(world().send(agent, api::messages::Command, api::Order(api::Order::Move{node_at(goal)}),
                    key == "G" ? api::Queueing::First : api::Queueing::Last));
  return key == "G" ? "It goes there first" : "It goes there last";
}

games::Product product() {
  const auto start = [](const games::Behaviors& behaviors, uint64_t seed, const std::string&) {
    return std::make_unique<Battle>(behaviors, seed);
  };
  return {"skirmish", GAME_BYTECODE, GAME_SOURCE, "G go there first  Q queue it  C charge", {}, start};
}

}  // namespace skirmish
