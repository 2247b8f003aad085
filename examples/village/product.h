#pragma once

#include "examples/shared/game.h"

namespace village {

games::Product product();

}  // namespace village
