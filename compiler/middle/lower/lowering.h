// What all parts of the lowering share.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "compiler/middle/lower/features.h"
#include "compiler/middle/lower/fields.h"
#include "compiler/middle/lower/lower.h"
#include "compiler/middle/lower/plan.h"
#include "compiler/middle/lower/tables.h"

namespace bhv::lower {

class Code;

// The purpose of a function. A purpose and a subject together identify the function.
enum class Purpose {
  Source,
  Tick,
  Cancel,
  Pause,
  Shield,
  Preempt,
  CancelLower,
  Recover,
  ActiveList,
  TellActiveList,
  Use,
  TestBlock,
  ReadVariable,
  WriteVariable
};

bool any_event_rule(const sema::Program& program);

class Lowering {
 public:
  Lowering(const sema::Program& source, const SourceSet& sources, const Options& settings,
           ir::Program& result)
      : program(source),
        options(settings),
        output(result),
        keys(source, sources),
        tables(source, sources, keys, result),
        fields(source) {}

  // The function's number. The first request queues `write`, so a long chain of calls needs no recursion.
  uint32_t function(Purpose purpose, const void* subject, const std::string& name,
                    std::function<void(Code&)> write);

  // For a function that its caller writes and stores itself.
  uint32_t reserve_function();

  void write_queued_functions();

  uint32_t cooldown_slot(const Node& cooldown) { return fields.cooldown_slot(keys.cooldown(cooldown)); }

  const sema::Program& program;
  const Options& options;
  ir::Program& output;
  Keys keys;
  Tables tables;
  Fields fields;
  uint64_t instruction_count = 0;

  // By function: the messages that its rules and its `pending` name.
  std::vector<std::set<uint32_t>> awaited_messages;
  // By function: those of them that are events.
  std::vector<std::set<uint32_t>> events;
  // Whether any behavior has a rule for an event. Code that kinds share must then allow for several passes.
  const bool has_events = any_event_rule(program);
  const Features features = features_of(program);
  std::unordered_map<const Node*, uint32_t> waiting_keys;

  // Functions that a test runs as an agent of any kind.
  std::vector<uint32_t> test_blocks;

  // The cells of tests' locals. The first few carry a variable to and from an agent.
  std::unordered_map<const sema::Local*, uint32_t> test_cells;
  uint32_t test_cell_count = vm::kMaxValueWords;

 private:
  struct Queued {
    uint32_t number;
    std::string name;
    std::function<void(Code&)> write;
  };

  std::map<std::pair<Purpose, const void*>, uint32_t> numbers_;
  std::deque<Queued> queue_;
};

}  // namespace bhv::lower
