#include "compiler/front/sema/call_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/front/source/spelling.h"

namespace bhv::sema {
namespace {

constexpr size_t kLongestShownCycle = 8;

}  // namespace

CallGraph::CallGraph() { manage_tasks_.name = "manage_tasks"; }

uint32_t CallGraph::vertex(const Declaration& declaration) {
  const auto [entry, is_new] = numbers_.try_emplace(&declaration, uint32_t(vertices_.size()));
  if (is_new) {
    vertices_.push_back(&declaration);
    agent_uses_.emplace_back();
  }
  return entry->second;
}

void CallGraph::add_call(const Declaration& caller, const Declaration& callee,
                         std::optional<SourceRange> range) {
  calls_.push_back({vertex(caller), vertex(callee), range});
}

void CallGraph::add_stub_call(const ast::Test& test, const Function& stubbed, const Function& callee,
                              SourceRange range) {
  if (last_test_ != &test) stub_calls_.emplace_back();
  last_test_ = &test;
  stub_calls_.back().push_back({vertex(stubbed), vertex(callee), range});
}

void CallGraph::add_test_call(const Function& callee, SourceRange range) {
  test_calls_.push_back({0, vertex(callee), range});
}

void CallGraph::add_agent_use(const Function& function, SourceRange range) {
  const uint32_t number = vertex(function);
  if (!agent_uses_[number]) agent_uses_[number] = range;
}

void CallGraph::report(Diagnostics& diagnostics) const {
  Graph graph(vertices_.size());
  for (const Call& call : calls_) graph[call.caller].push_back(call.callee);
  report_cycles(graph, calls_, diagnostics);
  for (const std::vector<Call>& calls : stub_calls_) {
    for (const Call& call : calls) graph[call.caller].push_back(call.callee);
    report_cycles(graph, calls, diagnostics);
    for (const Call& call : calls) graph[call.caller].pop_back();
  }
  report_test_calls(diagnostics);
}

void CallGraph::report_cycles(const Graph& graph, const std::vector<Call>& suspects,
                              Diagnostics& diagnostics) const {
  const Components components = find_components(graph);
  const auto place = [](const Call* call) { return std::pair(call->range->file, call->range->begin); };
  std::map<uint32_t, const Call*> first_in_cycle;
  for (const Call& call : suspects) {
    if (!call.range || components.of_vertex[call.caller] != components.of_vertex[call.callee]) continue;
    const Call*& first = first_in_cycle[components.of_vertex[call.caller]];
    if (first == nullptr || place(&call) < place(first)) first = &call;
  }
  for (const auto& [component, call] : first_in_cycle) {
    const Declaration& callee = *vertices_[call->callee];
    Diagnostic& error = diagnostics.error(Code::Recursion, *call->range,
                                          fmt::format("this call of {} is recursive", quote(callee.name)));
    error.note(fmt::format("the cycle is {}", describe_cycle(graph, components, *call)));
    if (std::ranges::any_of(components.members[component],
                            [&](uint32_t it) { return vertices_[it] == &manage_tasks_; })) {
      error.note("`manage_tasks()` counts as reaching every list of every personality and script");
    }
    error.with_help(callee.kind == DeclarationKind::Function ? "use a `for` loop instead"
                                                             : "to repeat, use `loop` or a transition");
  }
}

// The shortest way from the callee back to the caller.
std::string CallGraph::describe_cycle(const Graph& graph, const Components& components,
                                      const Call& call) const {
  std::unordered_map<uint32_t, uint32_t> reached_from{{call.callee, call.callee}};
  std::vector<uint32_t> queue{call.callee};
  for (size_t i = 0; !reached_from.contains(call.caller); ++i) {
    for (const uint32_t next : graph[queue[i]]) {
      const bool is_in_cycle = components.of_vertex[next] == components.of_vertex[call.caller];
      if (is_in_cycle && reached_from.emplace(next, queue[i]).second) queue.push_back(next);
    }
  }
  std::vector<uint32_t> path{call.caller};
  while (path.back() != call.callee) path.push_back(reached_from.at(path.back()));
  path.push_back(call.caller);
  std::ranges::reverse(path);

  std::string text;
  for (size_t i = 0; i < path.size(); ++i) {
    if (i >= kLongestShownCycle && i + 1 < path.size()) {
      if (i == kLongestShownCycle) text += " -> ...";
      continue;
    }
    const std::string& name = vertices_[path[i]]->name;
    text.append(i > 0 ? " -> " : "").append(name.empty() ? "(an entry)" : name);
  }
  return text;
}

void CallGraph::report_test_calls(Diagnostics& diagnostics) const {
  Graph callers(vertices_.size());
  for (const Call& call : calls_) callers[call.callee].push_back(call.caller);
  std::vector<std::optional<SourceRange>> uses = agent_uses_;
  std::vector<uint32_t> queue;
  for (uint32_t number = 0; number < uses.size(); ++number) {
    if (uses[number]) queue.push_back(number);
  }
  for (size_t i = 0; i < queue.size(); ++i) {
    for (const uint32_t caller : callers[queue[i]]) {
      if (uses[caller]) continue;
      uses[caller] = uses[queue[i]];
      queue.push_back(caller);
    }
  }
  for (const Call& call : test_calls_) {
    if (!uses[call.callee]) continue;
    diagnostics
        .error(Code::NeedsAgent, *call.range,
               fmt::format("{} needs an agent, and a test's body is not one",
                           quote(vertices_[call.callee]->name)))
        .note(*uses[call.callee], "it needs one here")
        .with_help("call it inside `with g { ... }`");
  }
}

}  // namespace bhv::sema
