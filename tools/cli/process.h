// Starting other programs. No shell sees their arguments.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <string>
#include <vector>

namespace bhv::cli {

// The first word is looked for on the PATH. Gives 0, or the number of the error.
int start_program(std::vector<std::string> words, std::FILE* input, std::FILE* output, pid_t& child);

// Returns false if the system has no program for that.
bool open_in_browser(const std::string& address);

}  // namespace bhv::cli
