// The lines of a trace.
#pragma once

#include "runtime/exec/executor.h"
#include "tools/testing/runner.h"

namespace bhv::testing {

class TracePrinter {
 public:
  TracePrinter(runtime::Executor& executor, const RunOptions& options)
      : executor_(executor), options_(options) {}

  std::string agent_name(bhv_agent agent) const;
  std::string value_text(uint32_t type, vm::Value value) const;

  // Agent 0 is the test itself.
  void line(bhv_agent agent, const std::string& event) const;

  // `verb` is "start" or "call".
  void call(bhv_agent agent, const char* verb, const vm::Signature& callee, const bhv_value* arguments) const;
  void end(bhv_agent agent, const char* verb, const vm::Signature& action) const;
  void log(bhv_agent agent, const std::string& text) const;
  void explain(bhv_agent agent, const vm::TracePoint& point, vm::Value value) const;

  // Nothing is printed once a test has failed or ended.
  void mute() { is_muted_ = true; }

 private:
  runtime::Executor& executor_;
  const RunOptions& options_;
  bool is_muted_ = false;
};

}  // namespace bhv::testing
