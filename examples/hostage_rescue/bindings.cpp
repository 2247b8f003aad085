// The game's side of body.bhv. An action only states its wish for this tick, so none needs a cancel function,
// and moving and aiming can run side by side.
#include "examples/hostage_rescue/match.h"
#include "examples/hostage_rescue/navigation.h"

namespace hostage_rescue {
namespace {

using bhv::Answer;
using TimedRun = bhv::Run<games::Timer>;

constexpr float kArrivalRadius = 0.4F;
constexpr float kArmsLength = 1.4F;
constexpr float kOnTargetCosine = 0.9995F;
constexpr float kUntieSeconds = 2;

Answer head_for(Body& body, Vec2 goal, api::Gait gait, float near_enough) {
  if (distance(body.position, goal) <= near_enough) return Answer::success;
  body.intent.go_to = steer(body.position, goal);
  body.intent.gait = gait;
  return body.intent.go_to ? Answer::running : Answer::failure;
}

bool is_facing(const Body& body, Vec2 spot) {
  return dot(body.facing, spot - body.position) >= kOnTargetCosine * distance(body.position, spot);
}

}  // namespace

void Match::bind() {
  const auto move_to = [this](bhv::Call call, Vec2 spot, api::Gait gait) {
    return head_for(bodies_[call.row()], spot, gait, kArrivalRadius);
  };
  const auto approach = [this](bhv::Call call, bhv::Agent whom, api::Gait gait) {
    const Body* other = body_of(whom);
    return other != nullptr ? head_for(bodies_[call.row()], other->position, gait, kArmsLength)
                            : Answer::failure;
  };
  const auto look_at = [this](bhv::Call call, Vec2 spot) {
    bodies_[call.row()].intent.look_at = spot;
    return is_facing(bodies_[call.row()], spot) ? Answer::success : Answer::running;
  };
  const auto aim_at = [this](bhv::Call call, bhv::Agent whom) {
    const Body* enemy = body_of(whom);
    if (enemy == nullptr || !bodies_[call.row()].can_see(*enemy)) return Answer::failure;
    bodies_[call.row()].intent.look_at = enemy->position;
    return Answer::running;
  };
  const auto fire = [this](bhv::Call call) {
    Body& body = bodies_[call.row()];
    if (body.magazine <= 0) return Answer::failure;
    body.intent.fires = body.can_fire() && is_facing(body, body.intent.look_at.value_or(body.position));
    return body.intent.fires ? Answer::success : Answer::running;
  };
  const auto reload = [this](TimedRun run) {
    if (!run.scratch().has_run(kReloadSeconds)) return Answer::running;
    bodies_[run.row()].magazine = 1;
    return Answer::success;
  };
  const auto untie = [this](TimedRun run, bhv::Agent whom) {
    const Body* hostage = body_of(whom);
    if (hostage == nullptr || distance(hostage->position, bodies_[run.row()].position) > 2 * kArmsLength)
      return Answer::failure;
    if (!run.scratch().has_run(kUntieSeconds)) return Answer::running;
    return run.world().send_from(run.agent(), whom, api::messages::Untied) ? Answer::success
                                                                           : Answer::failure;
  };
  const auto equip = [this](bhv::Call call, api::Weapon weapon) { bodies_[call.row()].weapon = weapon; };
  const auto cover_from = [this](bhv::Call call, Vec2 threat) {
    return find_cover(bodies_[call.row()].position, threat);
  };

  // With this a timer goes on from where it was saved.
  const bhv::Flags keep = bhv::Flags::keep_running;
  namespace inputs = api::inputs;
  namespace actions = api::actions;
  games::need(api::bind(
      world(), inputs::health(bodies_, &Body::health), inputs::magazine(bodies_, &Body::magazine),
      inputs::foe(bodies_, &Body::foe), inputs::is_piloted(bodies_, &Body::is_piloted),
      actions::move_to(move_to, keep), actions::approach(approach, keep), actions::look_at(look_at, keep),
      actions::aim_at(aim_at, keep), actions::fire(fire, keep), actions::reload(reload, keep),
      actions::untie(untie, keep), api::functions::equip(equip), api::functions::cover_from(cover_from)));
}

}  // namespace hostage_rescue
