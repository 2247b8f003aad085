// Makes a drive that changes with time reach the same value at any tick rate.
#pragma once

#include "compiler/front/model/code.h"

namespace bhv::sema {

// If the assignment adds to a drive, or subtracts from it, an amount in which `dt` is written, this turns it
// into `drive = accumulate(drive, amount)`. Any other assignment stays as it is.
void accumulate_drive_change(stmt::Assign& assign);

}  // namespace bhv::sema
