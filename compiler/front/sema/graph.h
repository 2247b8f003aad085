// Cycles in imports, constants and calls.
#pragma once

#include <cstdint>
#include <vector>

namespace bhv::sema {

// For each vertex, the vertices that it has an edge to.
using Graph = std::vector<std::vector<uint32_t>>;

// The strongly connected components: vertices that reach each other.
struct Components {
  std::vector<std::vector<uint32_t>> members;  // each component stands after all that it reaches
  std::vector<uint32_t> of_vertex;
};

// Does not recurse, so paths may be of any length.
Components find_components(const Graph& graph);

}  // namespace bhv::sema
