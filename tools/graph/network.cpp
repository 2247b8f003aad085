// A network as a map, with a script's lists at its nodes.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compiler/front/model/naming.h"
#include "compiler/front/model/walker.h"
#include "tools/graph/describe.h"

namespace bhv::graph {
namespace {

using Point = std::array<double, 2>;
using Pairs = std::set<std::pair<uint32_t, uint32_t>>;

// The height is left out: z, or y in a network that spreads further along z.
std::vector<Point> seen_from_above(const sema::Network& network) {
  const auto spread = [&](float sema::Vec3::* axis) {
    const auto along = [&](const sema::Node& node) { return double(node.position.*axis); };
    const auto [least, most] = std::ranges::minmax_element(network.nodes, {}, along);
    return least == most ? 0 : along(*most) - along(*least);
  };
  const auto north = spread(&sema::Vec3::z) > spread(&sema::Vec3::y) ? &sema::Vec3::z : &sema::Vec3::y;
  std::vector<Point> points;
  points.reserve(network.nodes.size());
  for (const sema::Node& node : network.nodes) points.push_back({node.position.x, node.position.*north});
  return points;
}

// Makes the usual distance to the nearest node 1, unless the map would then be mostly empty.
void normalize(std::vector<Point>& points) {
  constexpr size_t kMostSamples = 200;
  constexpr double kWidthPerNode = 1.5;
  std::vector<double> gaps;
  double width = 0;
  for (size_t index = 0; index < points.size(); index += points.size() / kMostSamples + 1) {
    double nearest = INFINITY;
    for (const Point& other : points) {
      const double distance = std::hypot(other[0] - points[index][0], other[1] - points[index][1]);
      if (distance > 0) nearest = std::min(nearest, distance);
      width = std::max(width, distance);
    }
    gaps.push_back(nearest);
  }
  if (gaps.empty()) return;
  std::ranges::sort(gaps);
  const double unit = std::max(gaps[gaps.size() / 2], width / (kWidthPerNode * double(points.size())));
  const Point origin = points[0];
  for (Point& point : points) point = {(point[0] - origin[0]) / unit, (point[1] - origin[1]) / unit};
}

// Nodes above one another would be pushed apart in any direction, and take the rest of the map with them.
void unstack(std::vector<Point>& points) {
  constexpr double kStep = 0.5;
  constexpr double kSpotsPerUnit = 8;
  std::map<Point, double> stacked;
  for (Point& point : points)
    point[1] +=
        kStep * stacked[{std::round(point[0] * kSpotsPerUnit), std::round(point[1] * kSpotsPerUnit)}]++;
}

void find_named_nodes(const sema::Activity& activity, const sema::Network& network,
                      std::set<uint32_t>& found) {
  for (const sema::Activity* part : sema::child_activities(activity)) find_named_nodes(*part, network, found);
  const auto* call = std::get_if<sema::activity::Call>(&activity.node);
  if (call == nullptr) return;
  for (const sema::CallArgument& argument : call->arguments) {
    const auto* expr = std::get_if<sema::ExprPtr>(&argument);
    const auto* value = expr != nullptr ? std::get_if<sema::expr::Value>(&(*expr)->node) : nullptr;
    const auto* node = value != nullptr ? std::get_if<const sema::Node*>(&value->constant.value) : nullptr;
    if (node != nullptr && (*node)->network == &network) found.insert((*node)->index);
  }
}

void show_entry(Subject subject, const sema::Script::Entry& entry, Node& node) {
  node.kind = Node::Kind::Place;
  node.element_id = entry.id;
  node.source = entry.head;
  node.rows = rows_of(subject, *entry.list, node.id);
}

Node all_note(Subject subject, const sema::Script& script, const Picture& picture) {
  const std::string id = picture.id + "/all";
  return {{id, script.id, script.all->range}, Node::Kind::Note, "all", rows_of(subject, *script.all, id)};
}

// Gives the moves.
Pairs add_lists(Subject subject, const sema::Script& script, Picture& picture) {
  Pairs moves;
  for (Node& node : picture.nodes) node.kind = Node::Kind::Idle;
  for (const sema::Script::Entry& entry : script.entries) {
    if (entry.list == nullptr) continue;
    std::set<uint32_t> goals;
    for (const sema::Task& task : entry.list->tasks) find_named_nodes(*task.activity, *script.network, goals);
    for (const sema::Node* place : entry.nodes) {
      show_entry(subject, entry, picture.nodes[place->index]);
      for (const uint32_t goal : goals) {
        if (goal != place->index) moves.emplace(place->index, goal);
      }
    }
  }
  if (script.all != nullptr) {
    for (Node& node : picture.nodes) {
      if (node.kind == Node::Kind::Idle)
        node.rows.push_back({{node.id + "/all"}, Row::Kind::Faint, "", "the `all` list"});
    }
    Point corner{};
    for (const Node& node : picture.nodes)
      corner = {std::min(corner[0], (*node.position)[0]), std::min(corner[1], (*node.position)[1])};
    picture.nodes.emplace_back(all_note(subject, script, picture)).position =
        Point{corner[0], corner[1] - 0.5};
  }
  return moves;
}

// The source knows no places or links of an extern network, so its picture only lists what it names.
void list_names(Subject subject, const sema::Network& network, const sema::Script* script, Picture& picture) {
  picture.flow = Picture::Flow::Down;
  const Node::Kind kind = script != nullptr ? Node::Kind::Idle : Node::Kind::Place;
  for (const sema::Node& node : network.nodes)
    picture.nodes.push_back({{picture.id + "/node/" + node.name, node.id, node.range}, kind, node.name});
  for (const sema::Network::Tag& tag : network.tags)
    picture.nodes.push_back(
        {{picture.id + "/tag/" + tag.name, network.id, tag.range}, kind, "tag " + tag.name});
  if (script == nullptr) return;
  for (const sema::Script::Entry& entry : script->entries) {
    if (entry.list == nullptr) continue;
    for (const sema::Node* node : entry.nodes) show_entry(subject, entry, picture.nodes[node->index]);
    for (const uint32_t tag : entry.tags)
      show_entry(subject, entry, picture.nodes[network.nodes.size() + tag]);
  }
  if (script->all != nullptr) picture.nodes.push_back(all_note(subject, *script, picture));
}

}  // namespace

Picture draw_network(Subject subject, const sema::Network& network, const sema::Script* script) {
  Picture picture{id_of(subject, network), "network " + network.name, Picture::Flow::Map};
  if (script != nullptr) {
    picture.id = id_of(subject, *script);
    picture.title = fmt::format("{} on {}", sema::display_name(*script), network.name);
  }
  if (network.is_extern) {
    list_names(subject, network, script, picture);
    return picture;
  }
  std::vector<Point> points = seen_from_above(network);
  normalize(points);
  unstack(points);
  for (const sema::Node& node : network.nodes) {
    picture.nodes.push_back({{picture.id + "/node/" + node.name, node.id, node.range},
                             Node::Kind::Place,
                             node.name,
                             {},
                             "",
                             points[node.index]});
  }
  const auto connect = [&](const char* sort, Edge::Kind kind, uint32_t from, uint32_t to) {
    const std::string& start = picture.nodes[from].id;
    picture.edges.push_back(
        {{fmt::format("{}/{}/{}", start, sort, network.nodes[to].name)}, kind, start, picture.nodes[to].id});
  };

  const Pairs moves = script != nullptr ? add_lists(subject, *script, picture) : Pairs();
  Pairs links;
  for (const sema::Network::Link& link : network.links) links.emplace(link.from, link.to);
  for (const auto& [from, to] : links) {
    const bool is_two_way = links.contains({to, from});
    // A move is drawn in place of the link that it follows.
    if (moves.contains({from, to}) || (is_two_way && (from > to || moves.contains({to, from})))) continue;
    connect("link", is_two_way ? Edge::Kind::Link : Edge::Kind::OneWayLink, from, to);
  }
  for (const auto& [from, to] : moves)
    connect("move", links.contains({from, to}) ? Edge::Kind::Move : Edge::Kind::UnlinkedMove, from, to);
  return picture;
}

}  // namespace bhv::graph
