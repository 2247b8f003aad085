// The loop over agents loads the tag of the resume switch one agent ahead; see resumption.h. This pass also
// looks up the switch's target then, so that a wrong prediction is found out as soon as the jump is decoded.
#pragma once

namespace llvm {
class Function;
}

namespace bhv::native {

// It must run after LLVM's optimizer, which does little with a jump to an address.
void look_up_targets_early(llvm::Function& function);

}  // namespace bhv::native
