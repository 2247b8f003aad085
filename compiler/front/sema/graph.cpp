#include "compiler/front/sema/graph.h"

#include <algorithm>
#include <limits>

namespace bhv::sema {

// Tarjan's algorithm.
Components find_components(const Graph& graph) {
  constexpr uint32_t kNone = std::numeric_limits<uint32_t>::max();
  struct Visit {
    uint32_t vertex;
    size_t next_edge;
  };
  Components result{.of_vertex = std::vector<uint32_t>(graph.size(), kNone)};
  std::vector<uint32_t> order(graph.size(), kNone);
  std::vector<uint32_t> lowest(graph.size());
  std::vector<uint32_t> unassigned;
  std::vector<Visit> path;
  uint32_t count = 0;
  const auto enter = [&](uint32_t vertex) {
    order[vertex] = lowest[vertex] = count++;
    unassigned.push_back(vertex);
    path.push_back({vertex, 0});
  };

  for (uint32_t root = 0; root < graph.size(); ++root) {
    if (order[root] == kNone) enter(root);
    while (!path.empty()) {
      const uint32_t vertex = path.back().vertex;
      if (path.back().next_edge < graph[vertex].size()) {
        const uint32_t next = graph[vertex][path.back().next_edge++];
        if (order[next] == kNone) {
          enter(next);
        } else if (result.of_vertex[next] == kNone) {
          lowest[vertex] = std::min(lowest[vertex], order[next]);
        }
        continue;
      }
      path.pop_back();
      if (!path.empty()) lowest[path.back().vertex] = std::min(lowest[path.back().vertex], lowest[vertex]);
      if (lowest[vertex] != order[vertex]) continue;
      std::vector<uint32_t>& members = result.members.emplace_back();
      while (members.empty() || members.back() != vertex) {
        members.push_back(unassigned.back());
        result.of_vertex[unassigned.back()] = uint32_t(result.members.size() - 1);
        unassigned.pop_back();
      }
    }
  }
  return result;
}

}  // namespace bhv::sema
