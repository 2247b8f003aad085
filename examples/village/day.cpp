#include "examples/village/day.h"

#include <algorithm>

#include "examples/village/product.h"

namespace village {
namespace {

using bhv::Answer;
using games::kTickSeconds;
using games::need;
using games::value_of;

constexpr float kDaySeconds = 180;
constexpr float kSightRange = 10;
constexpr float kWardenSightRange = 18;
constexpr float kAttackRange = 6;
constexpr float kReach = 1.3F;
constexpr float kChargeSpeed = 5.5F;
constexpr float kSpeedInWater = 2;
constexpr float kSecondsBetweenBlows = 1.2F;
constexpr float kHealingPerSecond = 2;
constexpr float kBeaconSecondsPerPull = 3;

struct Chore {
  const char* caption;
  float seconds;
};

Chore chore_of(api::Job job) {
  switch (job) {
    case api::Job::Chop: return {"chop", 4};
    case api::Job::Stack: return {"stack", 1.5F};
    case api::Job::TakeSpear: return {"spear", 1};
    case api::Job::DrawWater: return {"water", 2.5F};
    case api::Job::Chat: return {"chat", 4};
    case api::Job::Howl: return {"howl", 2};
    case api::Job::BlowHorn: return {"ALARM", 1.5F};
    case api::Job::PullSwitch: return {"pull", 1};
    case api::Job::Rest: break;
  }
  return {"rest", 4};
}

// Each has a place of its own around a node, so that a crowd can be told apart.
Vec2 standing_offset(uint32_t row) {
  constexpr Vec2 kOffsets[] = {{1, 0.3F},    {-0.6F, 1},    {-0.5F, -1},   {1.2F, -1},
                               {0.6F, 1.4F}, {-1.5F, 0.1F}, {0.4F, -1.6F}, {0, 0}};
  return kOffsets[row % std::size(kOffsets)];
}

// Gives whether it has arrived.
bool move(Creature& creature, Vec2 goal, float speed) {
  const bool is_in_water = creature.position.x > kRiverWest && creature.position.x < kRiverEast;
  const float stride = (is_in_water ? std::min(speed, kSpeedInWater) : speed) * kTickSeconds;
  if (distance(creature.position, goal) <= stride) {
    creature.position = goal;
    return true;
  }
  creature.facing = direction(creature.position, goal);
  creature.position = creature.position + creature.facing * stride;
  return false;
}

}  // namespace

Day::Day(const games::Behaviors& behaviors, uint64_t seed)
    : Game(behaviors, seed),
      creatures_{{{.name = "Ash", .kind = Kind::Woodcutter, .position = {8, 8}},
                  {.name = "Birch", .kind = Kind::Woodcutter, .position = {24, 16}},
                  {.name = "Cedar", .kind = Kind::Woodcutter, .position = {41, 20}},
                  {.name = "Daisy", .kind = Kind::Villager, .position = {15, 17}},
                  {.name = "Elder", .kind = Kind::Villager, .position = {7, 17}},
                  {.name = "Fern", .kind = Kind::Villager, .position = {9, 27}},
                  {.name = "Gorse", .kind = Kind::Villager, .position = {19, 27}},
                  {.name = "Warden", .kind = Kind::Warden, .position = {19, 7}},
                  {.name = "Fang", .kind = Kind::Wolf, .position = {52, 29}},
                  {.name = "Gray", .kind = Kind::Wolf, .position = {51, 19}},
                  {.name = "Shade", .kind = Kind::Wolf, .position = {42, 29}}}} {
  bind();
  const bhv::KindName kinds[] = {api::kinds::Woodcutter, api::kinds::Villager, api::kinds::Warden,
                                 api::kinds::Wolf};
  for (uint32_t row = 0; row < creatures_.size(); ++row) {
    Creature& creature = creatures_[row];
    creature.agent = value_of(world().spawn(kinds[size_t(creature.kind)], row));
    creature.is_scripted = creature.kind == Kind::Woodcutter;
    need(world().place_at(creature.agent, creature.position, api::networks::Valley));
  }
}

void Day::bind() {
  const auto going = [this](float speed, const char* caption) {
    return [this, speed, caption](bhv::Call call, bhv::Node goal) {
      if (goal == bhv::Node::none) return Answer::failure;
      Creature& creature = creatures_[call.row()];
      creature.caption = caption;
      const bool has_arrived = move(creature, position_of(goal) + standing_offset(call.row()), speed);
      return has_arrived ? Answer::success : Answer::running;
    };
  };
  const auto work = [this](bhv::Run<games::Timer> run, api::Job job) {
    creatures_[run.row()].caption = chore_of(job).caption;
    if (!run.scratch().has_run(chore_of(job).seconds)) return Answer::running;
    finish(job);
    return Answer::success;
  };
  const auto strike = [this](bhv::Call call, bhv::Agent enemy) {
    return attack(creatures_[call.row()], enemy);
  };

  const bhv::Flags keep = bhv::Flags::keep_running;
  namespace inputs = api::inputs;
  namespace actions = api::actions;
  need(api::bind(
      world(), inputs::health(creatures_, &Creature::health), inputs::foe(creatures_, &Creature::foe),
      inputs::is_beacon_lit(&is_beacon_lit_, creatures_.size(), size_t{0}),
      actions::walk_to(going(2.6F, ""), keep), actions::run_to(going(4.6F, ""), keep),
      actions::swim_to(going(2.6F, "swim"), keep), actions::climb_to(going(2, "climb"), keep),
      actions::jump_to(going(8, "jump"), keep), actions::work(work, keep), actions::attack(strike, keep)));
}

Vec2 Day::position_of(bhv::Node node) const {
  const bhv::Vec3 position = value_of(world().position(node));
  return {position.x, position.y};
}

Vec2 Day::position_of(bhv::NodeName name) const {
  return position_of(value_of(world().program().find_node(name)));
}

Answer Day::attack(Creature& attacker, bhv::Agent enemy) {
  const auto victim = std::ranges::find(creatures_, enemy, &Creature::agent);
  if (victim == creatures_.end() || distance(attacker.position, victim->position) > kAttackRange)
    return Answer::failure;
  const bool is_wolf = attacker.kind == Kind::Wolf;
  attacker.caption = is_wolf ? "bite" : "strike";
  if (distance(attacker.position, victim->position) > kReach) {
    move(attacker, victim->position, kChargeSpeed);
    return Answer::running;
  }
  if (attacker.since_blow < kSecondsBetweenBlows) return Answer::running;
  attacker.since_blow = 0;
  victim->health = std::max(1.0F, victim->health - (is_wolf ? 18.0F : 35.0F));
  ++(is_wolf ? tally_.bites : tally_.blows);
  need(world().send(enemy, api::messages::Attacked, attacker.agent));
  return Answer::success;
}

void Day::finish(api::Job job) {
  if (job == api::Job::Stack) ++tally_.loads;
  if (job == api::Job::TakeSpear) ++tally_.spears;
  if (job == api::Job::DrawWater) ++tally_.buckets;
  if (job == api::Job::BlowHorn) ++tally_.alarms;
  if (job == api::Job::PullSwitch) {
    ++tally_.pulls;
    beacon_seconds_ += kBeaconSecondsPerPull;
  }
}

void Day::step(const games::Controls&) {
  is_beacon_lit_ = beacon_seconds_ > 0;
  beacon_seconds_ = std::max(0.0F, beacon_seconds_ - kTickSeconds);
  for (Creature& creature : creatures_) {
    look_around(creature);
    creature.caption = "";
    creature.since_blow += kTickSeconds;
    creature.health = std::min(100.0F, creature.health + kHealingPerSecond * kTickSeconds);
  }
  need(world().tick(games::kTick));
  for (Creature& creature : creatures_) {
    need(world().place_at(creature.agent, creature.position, api::networks::Valley));
    count_handover(creature);
  }
}

void Day::look_around(Creature& creature) const {
  creature.foe = bhv::Agent::none;
  float nearest = creature.kind == Kind::Warden ? kWardenSightRange : kSightRange;
  for (const Creature& other : creatures_) {
    const float gap = distance(creature.position, other.position);
    if ((creature.kind == Kind::Wolf) != (other.kind == Kind::Wolf) && gap < nearest) {
      creature.foe = other.agent;
      nearest = gap;
    }
  }
}

// Every parent script here has an `all` entry, so one that is in use always decides.
void Day::count_handover(Creature& creature) {
  const bool is_scripted = value_of(world().used<bhv::ParentScript>(creature.agent)).text != nullptr;
  if (is_scripted != creature.is_scripted) ++(is_scripted ? tally_.to_script : tally_.to_personality);
  creature.is_scripted = is_scripted;
}

void Day::transfer(games::Archive& archive) {
  archive(beacon_seconds_, is_beacon_lit_, tally_.loads, tally_.spears, tally_.buckets, tally_.bites,
          tally_.blows, tally_.alarms, tally_.pulls, tally_.to_script, tally_.to_personality);
  for (Creature& creature : creatures_) {
    archive(creature.agent, creature.position, creature.facing, creature.health, creature.foe,
            creature.is_scripted, creature.since_blow);
  }
}

bool Day::is_over() const { return seconds() >= kDaySeconds; }

std::string Day::status() const {
  return "loads " + std::to_string(tally_.loads) + ", bites " + std::to_string(tally_.bites) + ", alarms " +
         std::to_string(tally_.alarms);
}

std::vector<games::Count> Day::counts() const {
  return {{"loads of wood", tally_.loads},
          {"spears fetched", tally_.spears},
          {"buckets of water", tally_.buckets},
          {"bites", tally_.bites},
          {"blows", tally_.blows},
          {"alarms", tally_.alarms},
          {"pulls of the switch", tally_.pulls},
          {"handovers to a script", tally_.to_script},
          {"handovers to a personality", tally_.to_personality}};
}

std::string Day::press(const std::string& key, std::optional<size_t>) {
  if (key != "A") return "";
  need(world().send(value_of(world().program().find_group(api::groups::Folk)), api::messages::Alarm));
  ++tally_.alarms;
  return "You sound the alarm";
}

games::Product product() {
  const auto start = [](const games::Behaviors& behaviors, uint64_t seed, const std::string&) {
    return std::make_unique<Day>(behaviors, seed);
  };
  return {"village", GAME_BYTECODE, GAME_SOURCE, "A sound the alarm", {}, start};
}

}  // namespace village
