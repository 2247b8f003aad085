// Who calls whom, and the rules that depend on it: no recursion, and no agent's things in a test's body.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/front/model/program.h"
#include "compiler/front/sema/graph.h"
#include "compiler/front/source/diagnostics.h"
#include "compiler/front/syntax/ast.h"

namespace bhv::sema {

class CallGraph {
 public:
  CallGraph();
  CallGraph(const CallGraph&) = delete;
  CallGraph& operator=(const CallGraph&) = delete;

  // Stands for `manage_tasks()`, which calls the lists of every personality and script.
  const Declaration& manage_tasks() const { return manage_tasks_; }

  // Without a range, the call is not written anywhere.
  void add_call(const Declaration& caller, const Declaration& callee, std::optional<SourceRange> range);
  // A call that an extern fn makes only in one test, through its stub.
  void add_stub_call(const ast::Test& test, const Function& stubbed, const Function& callee,
                     SourceRange range);
  void add_test_call(const Function& callee, SourceRange range);
  void add_agent_use(const Function& function, SourceRange range);

  void report(Diagnostics& diagnostics) const;

 private:
  struct Call {
    uint32_t caller;
    uint32_t callee;
    std::optional<SourceRange> range;
  };

  uint32_t vertex(const Declaration& declaration);
  void report_cycles(const Graph& graph, const std::vector<Call>& suspects, Diagnostics& diagnostics) const;
  std::string describe_cycle(const Graph& graph, const Components& components, const Call& call) const;
  void report_test_calls(Diagnostics& diagnostics) const;

  Declaration manage_tasks_;
  std::vector<const Declaration*> vertices_;
  std::unordered_map<const Declaration*, uint32_t> numbers_;
  std::vector<Call> calls_;
  std::vector<std::vector<Call>> stub_calls_;  // for each test that has any
  const ast::Test* last_test_ = nullptr;
  std::vector<Call> test_calls_;
  std::vector<std::optional<SourceRange>> agent_uses_;
};

}  // namespace bhv::sema
