// The rules about networks, and the scripts on them.
#include <algorithm>

#include "compiler/front/model/evaluate.h"
#include "compiler/front/model/walker.h"
#include "compiler/front/sema/graph.h"
#include "tools/lint/context.h"

namespace bhv::lint {
namespace {

using namespace sema;

class Routes {
 public:
  explicit Routes(const Network& network) : links_(network.nodes.size()) {
    for (const Network::Link& link : network.links) links_[link.from].push_back(link.to);
    parts_ = find_components(links_).of_vertex;
  }

  bool leads(uint32_t from, uint32_t to) const {
    if (parts_[from] == parts_[to]) return true;
    std::vector<bool> is_seen(links_.size());
    for (std::vector<uint32_t> waiting{from}; !waiting.empty();) {
      const uint32_t node = waiting.back();
      waiting.pop_back();
      if (parts_[node] == parts_[to]) return true;
      // A component reaches only those with lower numbers.
      if (is_seen[node] || parts_[node] < parts_[to]) continue;
      is_seen[node] = true;
      waiting.insert(waiting.end(), links_[node].begin(), links_[node].end());
    }
    return false;
  }

 private:
  Graph links_;
  std::vector<uint32_t> parts_;
};

// The nodes that a list's activities are given as they stand. One inside `position_of` is only looked at.
class DestinationFinder : public Walker {
 public:
  std::vector<const Expr*> found;

  void activity(const Activity& activity) override {
    if (const auto* call = std::get_if<activity::Call>(&activity.node)) {
      for (const CallArgument& argument : call->arguments) {
        const auto* value = std::get_if<ExprPtr>(&argument);
        if (value != nullptr && node_of(**value) != nullptr) found.push_back(value->get());
      }
    }
    Walker::activity(activity);
  }

  static const Node* node_of(const Expr& expression) {
    const auto* literal = std::get_if<expr::Value>(&expression.node);
    return literal != nullptr ? value_of<const Node*>(literal->constant) : nullptr;
  }
};

void check_script(Context& context, const Script& script, const Routes& routes) {
  for (const Script::Entry& entry : script.entries) {
    if (entry.list == nullptr) continue;
    DestinationFinder finder;
    finder.declaration(*entry.list);
    for (const Expr* place : finder.found) {
      const Node& goal = *DestinationFinder::node_of(*place);
      // No link joins two networks, so naming a node of another is never a slip in the links.
      if (goal.network != script.network) continue;
      const auto cut_off = std::ranges::find_if(
          entry.nodes, [&](const Node* node) { return !routes.leads(node->index, goal.index); });
      if (cut_off == entry.nodes.end()) continue;
      context
          .warn(Code::UnreachableNode, entry.head, "no path leads from {} to {}", quote((*cut_off)->name),
                quote(goal.name))
          .note(place->range, "the entry names it here")
          .with_help("add a link, and mind that `->` goes one way");
      break;
    }
  }
}

void check_isolation(Context& context, const Network& network) {
  std::vector<bool> is_linked(network.nodes.size());
  for (const Network::Link& link : network.links) {
    if (link.from != link.to) is_linked[link.from] = is_linked[link.to] = true;
  }
  for (const Node& node : network.nodes) {
    if (is_linked[node.index]) continue;
    context.warn(Code::IsolatedNode, node.range, "no link leads to or from {}", quote(node.name))
        .with_help("link it with `--` or `->`, or remove it");
  }
}

}  // namespace

void check_places(Context& context) {
  std::vector<std::optional<Routes>> routes;
  for (const Network& network : context.program.networks) {
    routes.emplace_back();
    // A network without links is a set of places, between which the game finds its own way.
    if (network.links.empty()) continue;
    routes.back().emplace(network);
    if (network.nodes.size() > 1) check_isolation(context, network);
  }
  // The entries of a target script are for where the target is, not the agent.
  for (const Script& script : context.program.scripts) {
    const std::optional<Routes>& known = routes[script.network->index];
    if (known && !script.is_target_script) check_script(context, script, *known);
  }
}

}  // namespace bhv::lint
