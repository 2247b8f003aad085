#include "tools/graph/draw.h"

#include <algorithm>

namespace bhv::graph {

using sema::DeclarationKind;

std::vector<const sema::Declaration*> drawable(const sema::Program& program) {
  std::vector<const sema::Declaration*> found;
  const auto add = [&](const auto&... lists) {
    const auto add_named = [&](const auto& list) {
      for (const sema::Declaration& each : list) {
        if (!each.name.empty()) found.push_back(&each);
      }
    };
    (add_named(lists), ...);
  };
  add(program.agents, program.behaviors, program.task_lists, program.personalities, program.scripts,
      program.descriptors, program.networks);
  std::ranges::sort(found, {}, [](const sema::Declaration* each) {
    return std::pair(each->range.file, each->range.begin);
  });
  return found;
}

std::string_view sort_of(const sema::Declaration& declaration) {
  switch (declaration.kind) {
    case DeclarationKind::Agent: return "agent";
    case DeclarationKind::Behavior: return "behavior";
    case DeclarationKind::TaskList: return "tasks";
    case DeclarationKind::Personality: return "personality";
    case DeclarationKind::Script: return "script";
    case DeclarationKind::Descriptor: return "descriptor";
    default: return "network";
  }
}

Picture draw(Subject subject, const sema::Declaration& declaration) {
  const sema::Program& program = subject.program;
  const uint32_t index = declaration.index;
  switch (declaration.kind) {
    case DeclarationKind::Behavior: return draw_behavior(subject, program.behaviors[index]);
    case DeclarationKind::Descriptor: return draw_descriptor(subject, program.descriptors[index]);
    case DeclarationKind::Personality: return draw_personality(subject, program.personalities[index]);
    case DeclarationKind::Network: return draw_network(subject, program.networks[index], nullptr);
    case DeclarationKind::Script:
      return draw_network(subject, *program.scripts[index].network, &program.scripts[index]);
    default: return draw_calls(subject, &declaration);
  }
}

}  // namespace bhv::graph
