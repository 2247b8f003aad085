// The real window and event loop, on SDL's dummy driver.
#include "examples/shared/window.h"

#include <SDL.h>

#include "examples/hostage_rescue/product.h"
#include "examples/village/product.h"
#include "tests/games/visit.h"

namespace games::test {
namespace {

void key(Uint32 type, SDL_Keycode code) {
  SDL_Event event{.type = type};
  event.key.keysym.sym = code;
  SDL_PushEvent(&event);
}

void tap(SDL_Keycode code) {
  key(SDL_KEYDOWN, code);
  key(SDL_KEYUP, code);
}

void button(Uint32 type, Vec2 place) {
  SDL_Event event{};
  event.button = {.type = type,
                  .button = SDL_BUTTON_LEFT,
                  .x = int(place.x * kPixelsPerMetre),
                  .y = int(place.y * kPixelsPerMetre)};
  SDL_PushEvent(&event);
}

// Runs one of the steps after each frame, and then presses Escape.
void act_out(Visit& visit, const std::vector<std::function<void()>>& steps) {
  SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
  size_t frames = 0;
  play_in_window(visit.session(), "test", [&] {
    if (frames > steps.size()) throw std::runtime_error("Escape did not close the window");
    if (frames < steps.size()) steps[frames]();
    if (++frames >= steps.size()) tap(SDLK_ESCAPE);
  });
  EXPECT_EQ(frames, steps.size());
}

TEST(GameWindow, PausesStepsSelectsSavesAndLoads) {
  Visit visit(village::product());
  uint64_t saved = 0;
  float seconds = 0;
  act_out(visit, {[&] { tap(SDLK_SPACE); },
                  [&] {
                    saved = visit.game().hash();
                    seconds = visit.game().seconds();
                    button(SDL_MOUSEBUTTONDOWN, visit.game().characters()[2].position);
                    tap(SDLK_F5);
                    tap(SDLK_PERIOD);
                  },
                  [&] {
                    EXPECT_NEAR(visit.game().seconds(), seconds + kTickSeconds, 1e-4);
                    EXPECT_TRUE(visit.shows("Cedar"));
                    EXPECT_TRUE(visit.shows("GetWood"));
                    tap(SDLK_n);
                  },
                  [&] {
                    EXPECT_EQ(visit.game().seconds(), 0);
                    tap(SDLK_F9);
                  },
                  [&] { EXPECT_EQ(visit.game().hash(), saved); }});
}

TEST(GameWindow, APersonMovesAndShoots) {
  Visit visit(hostage_rescue::product(), {"--select", "Bravo"});
  const auto position = [&] { return visit.game().characters()[1].position; };
  const auto tracers = [&] {
    return std::ranges::count_if(visit.session().scene().items, [](const Scene::Item& item) {
      return item.color.red == kYellow.red && item.corners.size() == 4;
    });
  };
  Vec2 start;
  act_out(visit, {[&] {
                    start = position();
                    EXPECT_EQ(tracers(), 0);
                    tap(SDLK_SPACE);
                    tap(SDLK_t);
                    key(SDL_KEYDOWN, SDLK_w);
                    for (int tick = 0; tick < 10; ++tick) tap(SDLK_PERIOD);
                    key(SDL_KEYUP, SDLK_w);
                  },
                  [&] {
                    EXPECT_TRUE(visit.shows("Piloted"));
                    EXPECT_NEAR(position().y, start.y - 1.1, 0.2);
                    tap(SDLK_SPACE);
                    button(SDL_MOUSEBUTTONDOWN, {5, 2});
                    tap(SDLK_PERIOD);
                  },
                  [&] {
                    EXPECT_EQ(tracers(), 1);
                    EXPECT_TRUE(visit.shows("Piloted")) << "the shot changed the selection";
                  }});
}

TEST(GameWindow, APictureIsAPngThatFollowsTheMatch) {
  Visit visit(hostage_rescue::product());
  const std::string first = picture_of(visit.session().scene());
  EXPECT_TRUE(first.starts_with("\x89PNG"));
  visit.play(std::chrono::seconds(1));
  EXPECT_NE(picture_of(visit.session().scene()), first);
}

}  // namespace
}  // namespace games::test
