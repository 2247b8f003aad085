// The scene that the tests of saves, memory and threads share. It uses every sort of state.
#pragma once

#include "tests/runtime/game.h"

namespace bhv::test {

std::string village_source();

// Gives the village's actions their answers.
void teach_village(Game& game);

// The game's calls that fill a new world, in order.
std::vector<std::function<bhv_result()>> village_steps(Game& game);

// Both, and then enough ticks for everyone to be in the middle of something.
void build_village(Game& game);

}  // namespace bhv::test
