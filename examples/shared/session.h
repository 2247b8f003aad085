// A person's visit to a game: pausing, selecting, saving and live reload. It knows nothing of SDL.
#pragma once

#include "examples/shared/debugging.h"
#include "examples/shared/files.h"
#include "examples/shared/options.h"

namespace games {

class Session {
 public:
  Session(Product product, Options options);

  // Keys have SDL's names, and places are in the scene's metres.
  void set_key(const std::string& key, bool is_down);
  void set_button(bool is_down);
  void move_pointer(Vec2 place) { controls_.pointer = place; }

  // Lets this much real time pass.
  void advance(std::chrono::milliseconds time);
  Scene scene() const;

  Game& game() { return *game_; }

 private:
  void press(const std::string& key);
  void step();
  void reload();
  // Runs the work, and shows its error instead of ending the program.
  bool attempt(const std::string& what, const std::function<void()>& work);

  Product product_;
  Options options_;
  Behaviors behaviors_;
  std::optional<SourceWatch> watch_;
  std::unique_ptr<Game> game_;
  Debugging debugging_;
  Controls controls_;
  std::optional<size_t> selected_;
  bool is_paused_ = false;
  std::chrono::milliseconds unplayed_{0};
  std::chrono::milliseconds unwatched_{0};
  std::string notice_;
};

}  // namespace games
