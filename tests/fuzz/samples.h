// The project's own programs, from which the seeds are made.
#pragma once

#include <memory>
#include <string>

#include "bhv/bhv.h"
#include "tests/fuzz/targets.h"

namespace bhv::fuzz {

using Program = std::unique_ptr<bhv_program, void (*)(bhv_program*)>;

Bytes read_bytes(const std::string& path);

// Null if it is refused.
Program load(Input bytecode);

// The paths of the conformance cases that run, and of the tests of the language.
std::vector<std::string> valid_sources();

// A few programs that hold every sort of state. The first two are one source, with and without the optimizer.
const std::vector<Program>& scenes();

}  // namespace bhv::fuzz
