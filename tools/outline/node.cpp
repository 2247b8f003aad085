#include "tools/outline/node.h"

#include <algorithm>

#include "compiler/front/sema/builtins.h"

namespace bhv::outline {

bool List::takes(Sort sort) const { return std::ranges::count(sorts, sort) != 0; }

const Field* Node::field(std::string_view key) const {
  const auto found = std::ranges::find(fields, key, &Field::key);
  return found != fields.end() ? &*found : nullptr;
}

const Node* Node::child_of_kind(std::string_view wanted) const {
  const auto found = std::ranges::find(children, wanted, &Node::kind);
  return found != children.end() ? &*found : nullptr;
}

std::vector<const Node*> Node::path_to(std::string_view wanted) const {
  std::vector<const Node*> path{this};
  while (path.back()->id != wanted) {
    const auto next = std::ranges::find_if(path.back()->children, [&](const Node& child) {
      return wanted == child.id || (wanted.starts_with(child.id) && wanted[child.id.size()] == '/');
    });
    if (next == path.back()->children.end()) return {};
    path.push_back(&*next);
  }
  return path;
}

std::vector<const Node*> Node::path_to(Span inner) const {
  std::vector<const Node*> path{this};
  for (;;) {
    const auto next = std::ranges::find_if(path.back()->children,
                                           [&](const Node& child) { return child.span.contains(inner); });
    if (next == path.back()->children.end()) return path;
    path.push_back(&*next);
  }
}

const Head* builtin_head(std::string_view name) {
  static const std::vector<Head> kHeads = [] {
    std::vector<Head> heads;
    for (const sema::BuiltinName& builtin : sema::builtin_names()) {
      const bool is_activity = builtin.role == sema::BuiltinName::Role::Activity;
      Head& head = heads.emplace_back(Head{.kind = is_activity ? "action" : "fn",
                                           .name = std::string(builtin.name),
                                           .type = std::string(builtin.type())});
      for (const std::string_view parameter : builtin.parameters()) {
        const size_t colon = parameter.find(": ");
        head.parameters.push_back(
            {std::string(parameter.substr(0, colon)),
             colon != std::string_view::npos ? std::string(parameter.substr(colon + 2)) : ""});
      }
    }
    return heads;
  }();
  const auto found = std::ranges::find(kHeads, name, &Head::name);
  return found != kHeads.end() ? &*found : nullptr;
}

std::optional<Span> state_span(const Document& document, const Entry& behavior, std::string_view id) {
  const std::shared_ptr<const ast::Declaration> syntax = document.syntax_of(behavior);
  const auto* node = std::get_if<ast::Behavior>(&syntax->node);
  const uint32_t shift = behavior.span.begin - syntax->range.begin;
  for (size_t index = 0; node != nullptr && index < node->members.size(); ++index) {
    const ast::Member& member = node->members[index];
    if (id.ends_with("/state " + member.name.text))
      return Span{member.range.begin + shift, member.range.end + shift};
  }
  return std::nullopt;
}

}  // namespace bhv::outline
