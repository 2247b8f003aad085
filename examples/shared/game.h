// What the games have in common: a bhv world, a fixed tick, chance, saves and a hash. Errors are exceptions.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "examples/shared/archive.h"
#include "examples/shared/scene.h"

namespace games {

inline constexpr std::chrono::milliseconds kTick{25};
inline constexpr float kTickSeconds = float(kTick.count()) / 1000;

inline void need(const bhv::Result<>& result) {
  if (!result) throw std::runtime_error(result.message());
}

template <class T>
T value_of(bhv::Result<T> result) {
  need(result);
  return *std::move(result);
}

// Compiled behaviors, with their native code if the JIT was asked for.
struct Behaviors {
  bhv::Program program;
  bhv::Native native;
};

// What the person at the window is holding down.
struct Controls {
  std::set<std::string> keys;  // by SDL's names
  Vec2 pointer;
  bool is_button_down = false;
};

struct Character {
  std::string name;
  bhv::Agent agent;
  Vec2 position;
  Color color;
  std::string summary;
};

// A figure that adds up over matches.
struct Count {
  std::string name;
  int64_t value;
};

// The scratch of an action that takes a fixed time.
struct Timer {
  float elapsed = 0;

  bool has_run(float seconds) { return (elapsed += kTickSeconds) >= seconds; }
};

class Recording;

// One match.
class Game {
 public:
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  virtual ~Game();

  virtual void step(const Controls& controls) = 0;
  virtual bool is_over() const = 0;
  virtual std::string status() const = 0;
  virtual std::vector<Count> counts() const = 0;
  // Always the same ones, in the same order.
  virtual std::vector<Character> characters() const = 0;
  virtual void draw(Scene& scene, std::optional<size_t> selected) const = 0;
  // Handles a key of this game's own, and gives what to tell the person, if anything.
  virtual std::string press(const std::string& key, std::optional<size_t> selected) = 0;
  // Whether the mouse button belongs to the game just now, and so does not select.
  virtual bool uses_button() const { return false; }

  bhv::World& world() { return world_; }
  const bhv::World& world() const { return world_; }
  float seconds() const { return std::chrono::duration<float>(world_.now()).count(); }
  const std::vector<std::string>& faults() const { return faults_; }

  uint64_t hash();
  std::string save();
  // After an error the match goes on unchanged.
  void load(const std::string& bytes);

  // Records the rest of the match. `source` is the main .bhv file, or empty.
  void record(const std::string& path, const std::string& source);
  void end_recording();

 protected:
  Game(const Behaviors& behaviors, uint64_t seed);

  // Names every field that lasts from one step to the next.
  virtual void transfer(Archive& archive) = 0;
  // Evenly from -1 to 1.
  float random_offset();

 private:
  void transfer_all(Archive& archive);
  std::string own_state();

  uint64_t random_state_;
  std::vector<std::string> faults_;
  bhv::World world_;
  std::unique_ptr<Recording> recording_;
};

// What the shared code must know of a game.
struct Product {
  std::string name;
  std::string bytecode_path;
  std::string source_path;
  std::string keys;                   // its own, for the help line
  std::vector<std::string> variants;  // for --variant; the first is the default
  std::function<std::unique_ptr<Game>(const Behaviors&, uint64_t seed, const std::string& variant)> start;
};

}  // namespace games
