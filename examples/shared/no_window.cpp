// Stands in for window.cpp where its libraries are missing.
#include "examples/shared/window.h"

namespace games {
namespace {

constexpr const char* kCause =
    "this game was built without SDL2, stb or a font, so it can only play --headless";

}  // namespace

void play_in_window(Session&, const std::string&, const std::function<void()>&) {
  throw std::runtime_error(kCause);
}

std::string picture_of(const Scene&) { throw std::runtime_error(kCause); }

}  // namespace games
