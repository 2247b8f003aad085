// From syntax trees to the checked model.
#pragma once

#include <vector>

#include "compiler/front/sema/context.h"
#include "compiler/front/sema/names.h"

namespace bhv::sema {

// Fills the program of the context from its modules. Each use of a name is added to `mentions`, if given.
void check_program(Context& context, std::vector<Mention>* mentions = nullptr);

}  // namespace bhv::sema
