// Changes that know the form of their input.
#pragma once

#include "tests/fuzz/targets.h"

namespace bhv::fuzz {

// Puts one word, number or line of the text in place of another, or before it.
Bytes mutate_source(Input input, Dice& dice);

// Changes one opcode, operand or number of a table.
Bytes mutate_bytecode(Input input, Dice& dice);

}  // namespace bhv::fuzz
