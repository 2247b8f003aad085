#include "examples/shared/session.h"

#include <algorithm>
#include <cstdio>

#include "examples/shared/panel.h"

namespace games {
namespace {

using namespace std::chrono_literals;

constexpr auto kWatchInterval = 250ms;
// After a stall the match slows down rather than rushing ahead.
constexpr auto kMostCatchUp = 250ms;
constexpr float kClickRadius = 1.5F;

std::optional<size_t> character_at(const std::vector<Character>& characters, Vec2 place) {
  const auto gap = [&](const Character& each) { return distance(each.position, place); };
  const auto nearest = std::ranges::min_element(characters, {}, gap);
  if (gap(*nearest) > kClickRadius) return std::nullopt;
  return nearest - characters.begin();
}

size_t character_named(const std::vector<Character>& characters, const std::string& name) {
  std::string names;
  for (size_t index = 0; index < characters.size(); ++index) {
    if (characters[index].name == name) return index;
    names += (index == 0 ? "" : ", ") + characters[index].name;
  }
  throw std::runtime_error("--select: nobody is called `" + name + "`; there are " + names);
}

}  // namespace

Session::Session(Product product, Options options)
    : product_(std::move(product)),
      options_(std::move(options)),
      behaviors_(load_behaviors(options_.program_path, options_.uses_jit)),
      game_(product_.start(behaviors_, options_.seed, options_.variant)),
      debugging_(options_) {
  // An attached editor reloads the game itself.
  if (!options_.source_path.empty() && !options_.is_debugged) watch_.emplace(options_.source_path);
  if (!options_.record_path.empty()) game_->record(options_.record_path, options_.source_path);
  if (!options_.selected_name.empty())
    selected_ = character_named(game_->characters(), options_.selected_name);
  while (game_->seconds() < float(options_.start_seconds) && !game_->is_over()) game_->step({});
  debugging_.open(*game_);
}

void Session::set_key(const std::string& key, bool is_down) {
  if (!is_down) {
    controls_.keys.erase(key);
  } else if (controls_.keys.insert(key).second) {
    press(key);
  }
}

void Session::set_button(bool is_down) {
  controls_.is_button_down = is_down;
  if (!is_down || (!is_paused_ && game_->uses_button())) return;
  selected_ = character_at(game_->characters(), controls_.pointer);
  if (selected_) debugging_.select(game_->characters()[*selected_]);
}

void Session::press(const std::string& key) {
  if (key == "Space") {
    is_paused_ = !is_paused_;
  } else if (key == ".") {
    is_paused_ = true;
    step();
  } else if (key == "F5") {
    attempt("Not saved", [&] {
      write_file(options_.save_path, game_->save());
      notice_ = "Saved to " + options_.save_path;
    });
  } else if (key == "F9") {
    attempt("Not loaded", [&] {
      game_->load(read_file(options_.save_path));
      notice_ = "Loaded " + options_.save_path;
    });
  } else if (key == "N") {
    attempt("No new match", [&] {
      game_->end_recording();
      std::unique_ptr<Game> next = product_.start(behaviors_, options_.seed + 1, options_.variant);
      debugging_.close();
      game_ = std::move(next);
      debugging_.open(*game_);
      notice_ = "Seed " + std::to_string(++options_.seed);
    });
  } else {
    attempt("Not done", [&] {
      if (std::string answer = game_->press(key, selected_); !answer.empty()) notice_ = std::move(answer);
    });
  }
}

void Session::advance(std::chrono::milliseconds time) {
  unwatched_ += time;
  if (watch_ && unwatched_ >= kWatchInterval) {
    unwatched_ = 0ms;
    if (watch_->has_changed()) attempt("Not reloaded", [&] { reload(); });
  }
  const bool may_step = debugging_.serve();
  unplayed_ = is_paused_ || !may_step ? 0ms : std::min(unplayed_ + time, kMostCatchUp);
  // A step may have reached a breakpoint.
  for (; unplayed_ >= kTick && !is_paused_ && debugging_.serve(); unplayed_ -= kTick) step();
}

// An edit may have removed something that the game asks for.
void Session::step() {
  if (game_->is_over()) return;
  const size_t known_faults = game_->faults().size();
  if (!attempt("Paused", [&] { game_->step(controls_); })) is_paused_ = true;
  if (game_->faults().size() > known_faults) notice_ = game_->faults().back();
}

void Session::reload() {
  const Behaviors edited = load_behaviors(options_.source_path, options_.uses_jit);
  int resets = 0;
  bhv::ReloadOptions how;
  how.native = edited.native;
  how.on_reset = [&](const bhv::Reset& reset) {
    std::fprintf(stderr, "%s\n", reset.text);
    ++resets;
  };
  need(game_->world().reload(edited.program, how));
  behaviors_ = edited;
  notice_ = "Reloaded. Resets: " + std::to_string(resets);
}

bool Session::attempt(const std::string& what, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const std::runtime_error& error) {
    notice_ = what + ": " + error.what();
    std::fprintf(stderr, "%s\n", notice_.c_str());
    return false;
  }
}

Scene Session::scene() const {
  Scene scene;
  game_->draw(scene, selected_);
  if (selected_) scene.ring(game_->characters()[*selected_].position, 0.8F, 0.1F, kWhite);
  draw_panel(scene, *game_, selected_, is_paused_, notice_);
  draw_keys(scene, "Click select  Space pause  . step  F5 save  F9 load  N new match  " + product_.keys);
  return scene;
}

}  // namespace games
