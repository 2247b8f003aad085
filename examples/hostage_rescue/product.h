#pragma once

#include "examples/shared/game.h"

namespace hostage_rescue {

games::Product product();

}  // namespace hostage_rescue
