// Gives each element of a program its id.
#pragma once

#include "compiler/front/model/program.h"

namespace bhv::sema {

// Fills Program::elements and every `id` in the model. The checker calls it once, as its last step.
void number_elements(Program& program);

}  // namespace bhv::sema
