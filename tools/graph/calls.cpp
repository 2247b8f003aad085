// The call hierarchy.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "compiler/front/model/naming.h"
#include "tools/graph/describe.h"
#include "tools/graph/references.h"

namespace bhv::graph {
namespace {

using sema::DeclarationKind;

class Hierarchy {
 public:
  Hierarchy(Subject subject, Picture& picture) : subject_(subject), picture_(picture) {}

  void reach(const sema::Declaration& declaration) {
    if (seen_.insert(&declaration).second) reached_.push_back(&declaration);
  }

  // Drawing one may reach more.
  void draw() {
    for (size_t drawn = 0; drawn < reached_.size();) add(*reached_[drawn++]);
  }

 private:
  void add(const sema::Declaration& declaration) {
    const std::string id = id_of(subject_, declaration);
    Node node{{id, declaration.id, declaration.range, id},
              Node::Kind::Tasks,
              fmt::format("{} {}", sort_of(declaration), declaration.name)};
    if (declaration.kind == DeclarationKind::Behavior)
      return add_behavior(subject_.program.behaviors[declaration.index], std::move(node));
    if (declaration.kind == DeclarationKind::Agent) node.kind = Node::Kind::Agent;
    if (declaration.kind == DeclarationKind::Script)
      node.title = sema::display_name(subject_.program.scripts[declaration.index]);
    connect(std::move(node), references_of(declaration), {});
  }

  void add_behavior(const sema::Behavior& behavior, Node node) {
    node.kind = Node::Kind::Behavior;
    node.title = behavior.name;
    const size_t count = behavior.variants.size();
    if (count > 1)
      node.rows.push_back({{node.id + "/variants"}, Row::Kind::Faint, "", fmt::format("{} variants", count)});
    References all;
    std::unordered_map<const sema::Declaration*, std::string> labels;
    // The default comes first here, and what it calls needs no label.
    for (size_t number = count; number-- > 0;) {
      const sema::Variant& variant = behavior.variants[number];
      for (const sema::Declaration* callee : references_of(variant)) {
        const std::string label = variant.when.empty() ? "" : "as " + sema::display_name(variant.when);
        const auto [entry, is_new] = labels.try_emplace(callee, label);
        if (is_new) all.push_back(callee);
        if (!is_new && !entry->second.empty()) entry->second = "in some variants";
      }
    }
    connect(std::move(node), all, labels);
  }

  // Actions stand inside their caller, since nearly everything would point at some of them.
  void connect(Node node, const References& references,
               const std::unordered_map<const sema::Declaration*, std::string>& labels) {
    std::string actions;
    for (const sema::Declaration* callee : references) {
      if (callee->kind == DeclarationKind::Action) {
        actions.append(actions.empty() ? "" : ", ").append(callee->name);
        continue;
      }
      reach(*callee);
      const std::string to = id_of(subject_, *callee);
      const bool is_use =
          callee->kind == DeclarationKind::Personality || callee->kind == DeclarationKind::Script;
      Edge edge{
          {fmt::format("{}/to/{}", node.id, to)}, is_use ? Edge::Kind::Use : Edge::Kind::Plain, node.id, to};
      if (labels.contains(callee)) edge.label = labels.at(callee);
      if (is_use) edge.label = edge.label.empty() ? "use" : "use, " + edge.label;
      picture_.edges.push_back(std::move(edge));
    }
    if (!actions.empty()) node.rows.push_back({{node.id + "/actions"}, Row::Kind::Plain, "", actions});
    picture_.nodes.push_back(std::move(node));
  }

  Subject subject_;
  Picture& picture_;
  std::vector<const sema::Declaration*> reached_;
  std::unordered_set<const sema::Declaration*> seen_;
};

}  // namespace

Picture draw_calls(Subject subject, const sema::Declaration* root) {
  Picture picture{"calls", "calls in " + subject.sources.file(0).portable_name, Picture::Flow::Right};
  Hierarchy hierarchy(subject, picture);
  if (root != nullptr) {
    const bool is_its_own = root->kind == DeclarationKind::Agent || root->kind == DeclarationKind::TaskList;
    picture.id = id_of(subject, *root) + (is_its_own ? "" : "/calls");
    picture.title = fmt::format("calls of {} {}", sort_of(*root), root->name);
    hierarchy.reach(*root);
  } else {
    // A library's other behaviors would only be in the way.
    for (const sema::Declaration* each : drawable(subject.program)) {
      if (can_call(*each) && (each->range.file == 0 || each->kind == DeclarationKind::Agent))
        hierarchy.reach(*each);
    }
  }
  hierarchy.draw();
  return picture;
}

bool can_call(const sema::Declaration& declaration) {
  return declaration.kind != DeclarationKind::Descriptor && declaration.kind != DeclarationKind::Network;
}

}  // namespace bhv::graph
