// Laying out a picture with Graphviz, which is a program of its own.
#pragma once

#include <optional>
#include <string>

namespace bhv::cli {

struct Rendering {
  std::optional<std::string> svg;
  std::string error;
};

// Runs the `dot` that is on the PATH. Its own messages go to the standard error.
Rendering render_svg(const std::string& dot_text);

}  // namespace bhv::cli
