// What is shown around the field.
#pragma once

#include "examples/shared/game.h"

namespace games {

// The match's status, the selected character's behavior stack, and a notice.
void draw_panel(Scene& scene, const Game& game, std::optional<size_t> selected, bool is_paused,
                const std::string& notice);
void draw_keys(Scene& scene, const std::string& keys);

}  // namespace games
