// All that needs SDL. In a build without it, these throw.
#pragma once

#include "examples/shared/session.h"

namespace games {

// Plays the session in a window until that is closed. `after_frame` is called whenever one has been shown.
void play_in_window(Session& session, const std::string& title,
                    const std::function<void()>& after_frame = {});

// The bytes of a PNG file. It needs no display.
std::string picture_of(const Scene& scene);

}  // namespace games
