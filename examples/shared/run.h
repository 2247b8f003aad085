// The main function of a game.
#pragma once

#include "examples/shared/game.h"

namespace games {

// Gives the exit status: 1 if an agent faulted in a headless match, and 2 after an error.
int run(Product (*describe)(), int argc, char** argv);

}  // namespace games
