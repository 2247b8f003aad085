#include "examples/hostage_rescue/match.h"

#include <algorithm>

#include "examples/hostage_rescue/product.h"

namespace hostage_rescue {
namespace {

using games::kTickSeconds;
using games::need;
using games::value_of;

constexpr float kTimeLimit = 180;
constexpr float kWalkSpeed = 2.4F;
constexpr float kRunSpeed = 4.5F;
constexpr float kTurnPerTick = 5 * kTickSeconds;  // radians
constexpr float kSensedFromBehind = 1.5F;
constexpr uint64_t kTicksPerFootstep = 16;
constexpr float kFootstepRange = 9;
constexpr float kGunfireRange = 26;
constexpr float kRangeThroughWalls = 0.6F;

struct Gun {
  float damage;
  float interval;
  float rounds;
  // The tangent of the widest miss.
  float spread_standing;
  float spread_walking;
  float spread_running;
};

Gun gun_of(const Body& body) {
  return body.weapon == api::Weapon::ScopedRifle ? Gun{40, 1.2F, 4, 0.022F, 0.12F, 0.2F}
                                                 : Gun{14, 0.2F, 16, 0.06F, 0.085F, 0.16F};
}

Vec2 turned_toward(Vec2 facing, Vec2 wanted) {
  const float aside = dot(perpendicular(facing), wanted);
  if (wanted == Vec2{}) return facing;
  if (dot(facing, wanted) > 0 && std::abs(aside) <= kTurnPerTick) return wanted;
  return turned(facing, aside < 0 ? -kTurnPerTick : kTurnPerTick);
}

bool is_safe(const Body& body) { return kRescueZone.contains(body.position); }
bool is_standing(const Body& body) { return body.is_alive(); }

}  // namespace

bool Body::can_fire() const { return magazine > 0 && since_shot >= gun_of(*this).interval; }

bool Body::can_see(const Body& other) const {
  const float gap = distance(position, other.position);
  const bool is_in_view =
      gap < kSensedFromBehind || dot(facing, other.position - position) > kSightCosine * gap;
  return other.is_alive() && gap < kSightRange && is_in_view && is_open_line(position, other.position);
}

Match::Match(const games::Behaviors& behaviors, uint64_t seed, bhv::KindName rescuer_kind)
    : Game(behaviors, seed),
      bodies_{{{.name = "Alfa", .side = Side::Rescuer, .position = {5, 17}},
               {.name = "Bravo", .side = Side::Rescuer, .position = {5, 15}},
               {.name = "Charlie", .side = Side::Rescuer, .position = {5, 19}},
               {.name = "Xray", .side = Side::Defender, .position = {45, 17}},
               {.name = "Yankee", .side = Side::Defender, .position = {45, 14}},
               {.name = "Zulu", .side = Side::Defender, .position = {45, 20}},
               {.name = "Hotel", .side = Side::Hostage, .position = {52.5F, 15.5F}},
               {.name = "India", .side = Side::Hostage, .position = {52.5F, 18.5F}}}} {
  bind();
  const bhv::KindName kinds[] = {rescuer_kind, api::kinds::Defender, api::kinds::Hostage};
  for (uint32_t row = 0; row < bodies_.size(); ++row)
    bodies_[row].agent = value_of(world().spawn(kinds[size_t(bodies_[row].side)], row));
  report_to_world();
}

void Match::transfer(games::Archive& archive) {
  archive(pilot_reload_.elapsed, ticks_with_shared_duty_);
  for (Body& body : bodies_) {
    archive(body.agent, body.position, body.facing, body.weapon, body.health, body.magazine, body.foe,
            body.is_piloted, body.since_shot, body.shot_end);
  }
}

void Match::step(const games::Controls& controls) {
  look_around();
  for (Body& body : bodies_) body.intent = {};
  need(world().tick(games::kTick));
  for (Body& body : bodies_) {
    if (body.is_piloted && body.is_alive()) pilot(body, controls);
    move(body);
  }
  // One who is killed in this tick still fires, so the order of the bodies favors nobody.
  for (Body& body : bodies_) {
    body.since_shot += kTickSeconds;
    if (body.intent.fires) shoot(body);
  }
  report_to_world();
  if (is_a_duty_shared()) ++ticks_with_shared_duty_;
}

void Match::look_around() {
  for (Body& body : bodies_) {
    body.foe = bhv::Agent::none;
    float nearest = kSightRange;
    for (const Body& other : bodies_) {
      const float gap = distance(body.position, other.position);
      if (body.is_alive() && body.is_enemy_of(other) && gap < nearest && body.can_see(other)) {
        body.foe = other.agent;
        nearest = gap;
      }
    }
  }
}

void Match::pilot(Body& body, const games::Controls& controls) {
  const auto held = [&](const char* key) { return controls.keys.contains(key) ? 1.0F : 0.0F; };
  const Vec2 way{held("D") - held("A"), held("S") - held("W")};
  if (way != Vec2{}) body.intent.go_to = body.position + way;
  body.intent.gait = controls.keys.contains("Left Shift") ? api::Gait::Walk : api::Gait::Run;
  body.intent.look_at = controls.pointer;
  body.intent.fires = controls.is_button_down && body.can_fire();
  if (body.magazine > 0) {
    pilot_reload_ = {};
  } else if (pilot_reload_.has_run(kReloadSeconds)) {
    body.magazine = 1;
  }
}

void Match::move(Body& body) {
  if (!body.is_alive()) return;
  const Intent& intent = body.intent;
  Vec2 step;
  if (intent.go_to) {
    const bool is_running = intent.gait == api::Gait::Run;
    step = direction(body.position, *intent.go_to) * ((is_running ? kRunSpeed : kWalkSpeed) * kTickSeconds);
    if (is_running && world().tick_count() % kTicksPerFootstep == 0) make_noise(body, api::Sound::Footsteps);
  }
  // Bodies push each other apart more slowly than they walk, so nobody can block a door.
  for (const Body& other : bodies_) {
    if (other.is_alive() && distance(body.position, other.position) < 2.5F * kBodyRadius)
      step = step + direction(other.position, body.position) * (0.4F * kWalkSpeed * kTickSeconds);
  }
  if (const auto sight = intent.look_at ? intent.look_at : intent.go_to)
    body.facing = turned_toward(body.facing, direction(body.position, *sight));
  if (step != Vec2{}) body.position = slide(body.position, step);
}

// A bullet stops at the first wall or enemy, and passes friends and hostages.
void Match::shoot(Body& shooter) {
  const Gun gun = gun_of(shooter);
  const float moving = shooter.intent.gait == api::Gait::Run ? gun.spread_running : gun.spread_walking;
  const Vec2 course =
      turned(shooter.facing, (shooter.intent.go_to ? moving : gun.spread_standing) * random_offset());
  float reach = kSightRange * open_share(shooter.position, shooter.position + course * kSightRange);
  Body* victim = nullptr;
  for (Body& other : bodies_) {
    const Vec2 offset = other.position - shooter.position;
    const float along = dot(offset, course);
    if (shooter.is_enemy_of(other) && other.is_alive() && along > 0 && along < reach &&
        std::abs(dot(offset, perpendicular(course))) < kBodyRadius) {
      victim = &other;
      reach = along;
    }
  }
  shooter.magazine = std::max(0.0F, shooter.magazine - 1 / gun.rounds);
  shooter.since_shot = 0;
  shooter.shot_end = shooter.position + course * reach;
  make_noise(shooter, api::Sound::Gunfire);
  if (victim == nullptr) return;
  victim->health = std::max(0.0F, victim->health - gun.damage);
  need(world().send(victim->agent, api::messages::Hit, shooter.position));
}

void Match::make_noise(const Body& source, api::Sound sound) {
  const float range = sound == api::Sound::Gunfire ? kGunfireRange : kFootstepRange;
  for (const Body& listener : bodies_) {
    if (!listener.is_enemy_of(source) || !listener.is_alive()) continue;
    const float muffling = is_open_line(source.position, listener.position) ? 1 : kRangeThroughWalls;
    if (distance(source.position, listener.position) < range * muffling)
      need(world().send(listener.agent, api::messages::Heard, source.position, sound));
  }
}

void Match::report_to_world() {
  for (const Body& body : bodies_) {
    need(world().place_at(body.agent, body.position));
    if (!body.is_alive() && world().is_alive(body.agent)) need(world().stop(body.agent));
  }
}

// The referee asks each defender, and not the library whose claims it checks.
bool Match::is_a_duty_shared() const {
  std::vector<bhv::Node> duties;
  for (const Body& body : bodies_) {
    if (body.side != Side::Defender || !body.is_alive()) continue;
    const bhv::Node duty = value_of(world().get(body.agent, api::variables::duty));
    if (duty != bhv::Node::none && std::ranges::count(duties, duty) > 0) return true;
    duties.push_back(duty);
  }
  return false;
}

const Body* Match::body_of(bhv::Agent agent) const {
  const auto found = std::ranges::find(bodies_, agent, &Body::agent);
  return found != bodies_.end() ? &*found : nullptr;
}

int Match::count(Side side, bool (*fits)(const Body&)) const {
  return int(
      std::ranges::count_if(bodies_, [&](const Body& body) { return body.side == side && fits(body); }));
}

Match::Outcome Match::outcome() const {
  if (count(Side::Hostage, is_safe) == count(Side::Hostage, is_standing)) return Outcome::RescuersWin;
  if (count(Side::Rescuer, is_standing) == 0) return Outcome::DefendersWin;
  return seconds() >= kTimeLimit ? Outcome::OutOfTime : Outcome::Open;
}

std::string Match::status() const {
  switch (outcome()) {
    case Outcome::RescuersWin: return "the rescuers win";
    case Outcome::DefendersWin: return "the defenders win";
    case Outcome::OutOfTime: return "out of time";
    case Outcome::Open: break;
  }
  return "rescuers " + std::to_string(count(Side::Rescuer, is_standing)) + ", defenders " +
         std::to_string(count(Side::Defender, is_standing));
}

std::vector<games::Count> Match::counts() const {
  return {{"rescuers win", outcome() == Outcome::RescuersWin},
          {"defenders win", outcome() == Outcome::DefendersWin},
          {"out of time", outcome() == Outcome::OutOfTime},
          {"ticks with a shared spot or route", ticks_with_shared_duty_}};
}

std::string Match::press(const std::string& key, std::optional<size_t> selected) {
  if (key != "T") return "";
  if (const auto piloted = std::ranges::find(bodies_, true, &Body::is_piloted); piloted != bodies_.end()) {
    piloted->is_piloted = false;
    return std::string(piloted->name) + " is a bot again";
  }
  if (!selected || bodies_[*selected].side == Side::Hostage || !bodies_[*selected].is_alive())
    return "Select a living rescuer or defender first";
  bodies_[*selected].is_piloted = true;
  return std::string("You are ") + bodies_[*selected].name;
}

bool Match::uses_button() const {
  return std::ranges::any_of(bodies_, [](const Body& body) { return body.is_piloted && body.is_alive(); });
}

games::Product product() {
  const auto start = [](const games::Behaviors& behaviors, uint64_t seed, const std::string& variant) {
    const bhv::KindName kind = variant == "team"   ? api::kinds::Rescuer
                               : variant == "solo" ? api::kinds::LoneRescuer
                                                   : api::kinds::PackRescuer;
    return std::make_unique<Match>(behaviors, seed, kind);
  };
  return {"hostage_rescue",
          GAME_BYTECODE,
          GAME_SOURCE,
          "T take over: WASD move, Shift walk, mouse aim and fire",
          {"team", "solo", "pack"},
          start};
}

}  // namespace hostage_rescue
