// `watch` and `sentries` as a programmer writes them by hand: a switch that looks at every agent in every
// tick.
#include <cmath>

#include "tests/bench/engine.h"

namespace bench {
namespace {

template <class Agent>
class Switch final : public LongEngine {
 public:
  Switch(Timeline& game, uint32_t count) : game_(game) {
    agents_.reserve(count);
    for (uint32_t row = 0; row < count; ++row) agents_.emplace_back(row);
  }

  void tick(std::span<const uint32_t> finished) override {
    for (const uint32_t row : finished) agents_[row].is_finished = true;
    now_ += kFrameMicros;
    uint32_t row = 0;
    for (Agent& agent : agents_) agent.step(game_, row++, now_);
  }

  size_t bytes() const override { return agents_.size() * sizeof(Agent); }

 private:
  Timeline& game_;
  std::vector<Agent> agents_;
  int64_t now_ = 0;
};

struct Guard {
  enum Mode : uint8_t { Patrol, Fight, Retreat };
  enum Step : uint8_t { Walk, Look, Aim, Shoot, Reload, Flee, FirstAim, Idle };

  explicit Guard(uint32_t row) : aims_twice(is_sniper(row)) {}

  Action action() const { return doing == FirstAim ? kAim : Action(doing); }

  void begin(Timeline& game, uint32_t row, Step next) {
    doing = next;
    is_finished = false;
    game.start(0, row, action(), next == Walk ? waypoint : 0);
  }

  void stop(Timeline& game, uint32_t row) {
    if (doing != Idle && !is_finished) game.cancel(0, row, action());
    doing = Idle;
    is_finished = false;
  }

  void open_fire(Timeline& game, uint32_t row) {
    begin(game, row, game.columns.ammo[row] == 0 ? Reload : (aims_twice ? FirstAim : Aim));
  }

  void step(Timeline& game, uint32_t row, int64_t /*now*/) {
    const Columns& inputs = game.columns;
    const Mode wanted =
        inputs.health[row] < 25 ? Retreat : (inputs.enemy_distance[row] < 30 ? Fight : Patrol);
    if (wanted != mode || (wanted == Fight && doing != Reload && inputs.ammo[row] == 0)) {
      stop(game, row);
      mode = wanted;
    }
    if (doing == Idle)
      return mode == Fight ? open_fire(game, row) : begin(game, row, mode == Patrol ? Walk : Flee);
    if (!is_finished) return;
    switch (doing) {
      case Walk: waypoint = (waypoint + 1) % 4; return begin(game, row, Look);
      case Look: return begin(game, row, Walk);
      case FirstAim: return begin(game, row, Aim);
      case Aim: return begin(game, row, Shoot);
      case Reload: return open_fire(game, row);
      default: return stop(game, row);
    }
  }

  Mode mode = Patrol;
  Step doing = Idle;
  uint8_t waypoint = 0;
  bool aims_twice;
  bool is_finished = false;
};

struct Sentry {
  enum State : uint8_t { Walk, Look, Aim, Shoot, Stunned };

  explicit Sentry(uint32_t row) : radius(radius_of(row)) {}

  static float distance(const Body& body) {
    const float x = body.spot[0] - body.foe[0];
    const float y = body.spot[1] - body.foe[1];
    const float z = body.spot[2] - body.foe[2];
    return std::sqrt(x * x + y * y + z * z);
  }

  State next_state(const Body& body, int64_t now) const {
    if ((body.flags & Body::kStunned) != 0) return Stunned;
    switch (state) {
      case Walk: return distance(body) < radius ? Aim : (is_finished ? Look : Walk);
      case Look: return distance(body) < radius ? Aim : (is_finished || now >= look_ends ? Walk : Look);
      case Aim: return distance(body) > radius * 1.5F ? Look : (is_finished ? Shoot : Aim);
      case Shoot: return is_finished ? Aim : Shoot;
      default: return Look;
    }
  }

  void step(Timeline& game, uint32_t row, int64_t now) {
    if (now >= next_beat) {
      next_beat += 5'000'000;
      ++beats;
    }
    for (State next = Walk; (next = next_state(game.bodies[row], now)) != state;) {
      if (is_acting && !is_finished) game.cancel(0, row, Action(state));
      is_acting = is_finished = false;
      state = next;
      look_ends = now + 2'200'000;
    }
    if (is_acting || state == Stunned) return;
    is_acting = true;
    game.start(0, row, Action(state), state == Walk ? beats % 4 : 0);
  }

  int64_t next_beat = 5'000'000;
  int64_t look_ends = 0;
  float radius;
  int32_t beats = 0;
  State state = Walk;
  bool is_acting = false;
  bool is_finished = false;
};

}  // namespace

std::unique_ptr<LongEngine> make_long_switch(Timeline& game, uint32_t agents) {
  if (game.bodies.empty()) return std::make_unique<Switch<Guard>>(game, agents);
  return std::make_unique<Switch<Sentry>>(game, agents);
}

}  // namespace bench
