// The files of stdlib/, as they were when the compiler was built.
#pragma once

#include <span>
#include <string_view>

namespace bhv::stdlib {

struct Module {
  std::string_view name;  // `patrol` for `import std.patrol`
  std::string_view text;
};

// In the order of their names.
std::span<const Module> modules();

}  // namespace bhv::stdlib
