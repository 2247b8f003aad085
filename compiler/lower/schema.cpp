#include "compiler/lower/schema.h"

namespace bhv::lower {

uint32_t SchemaWriter::frame(const Unit& unit) {
  if (const auto known = numbers_.find(&unit); known != numbers_.end()) return known->second;
  std::vector<vm::Scope> scopes;
  describe(*unit.root, scopes);
  frames_.push_back({lowering_.output.storage.table(scopes)});
  return numbers_[&unit] = uint32_t(frames_.size() - 1);
}

void SchemaWriter::describe(const Node& node, std::vector<vm::Scope>& scopes) {
  if (node.first_point == node.end_point) return;
  ir::Storage& storage = lowering_.output.storage;
  vm::Scope scope{.kind = vm::ScopeKind::Part,
                  .tag = vm::slot_offset(node.tag),
                  .first_point = node.first_point,
                  .last_point = node.end_point - 1};
  if (node.shape == Shape::Behavior) {
    const auto& variant = node.as<sema::Variant>();
    scope.kind = vm::ScopeKind::Behavior;
    scope.name = storage.text(variant.behavior->name);
    scope.variant = storage.text(descriptor_values_of(variant));
    scope.id = variant.behavior->index;
  } else if (node.shape == Shape::State) {
    scope.kind = vm::ScopeKind::State;
    scope.name = storage.text(node.as<sema::State>().name);
  } else if (node.shape == Shape::Shared) {
    scope.kind = vm::ScopeKind::Frame;
    scope.id = frame(node.as<Unit>());
    scope.offset = node.offset;
  }

  // The tags of a Parallel's branches mean something only while it is live, and so do a node's locals. An
  // agent's own locals always do.
  const bool has_locals = node.owns_environment && !node.environment->slots.empty();
  const bool is_root = node.shape == Shape::Branch && node.offset == 0;
  const bool is_listed =
      scope.kind != vm::ScopeKind::Part || node.shape == Shape::Parallel || (has_locals && !is_root);
  const size_t index = scopes.size();
  if (is_listed) scopes.push_back(scope);
  if (has_locals) {
    for (const auto& [local, offset] : node.environment->slots) {
      scopes.push_back({.kind = vm::ScopeKind::Local,
                        .name = storage.text(local->name),
                        .id = lowering_.tables.type(*local->type),
                        .offset = offset,
                        .end = uint32_t(scopes.size() + 1)});
    }
  }
  for (const Node* part : node.parts) describe(*part, scopes);
  for (const Node* branch : node.branches) describe(*branch, scopes);
  if (is_listed) scopes[index].end = uint32_t(scopes.size());
}

}  // namespace bhv::lower
