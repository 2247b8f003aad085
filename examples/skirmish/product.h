#pragma once

#include "examples/shared/game.h"

namespace skirmish {

games::Product product();

}  // namespace skirmish
