// Hashes the fields and the live part of the frame of an agent that is going.
//
// Which bytes are live depends only on the agent's tags. So the walk over its scopes is made once for each
// combination of tags, and kept as a *plan*. Without room for a plan, the same walk gives the same hash.
#pragma once

#include "runtime/program/program.h"
#include "runtime/state/agents.h"
#include "runtime/support/ordered_map.h"

namespace bhv::runtime {

class BlockHasher {
 public:
  BlockHasher(const bhv_program& program, const vm::Allocator& allocator)
      : program_(&program), allocator_(&allocator) {}

  uint64_t hash(AgentRef agent);

 private:
  // It is read with the bytes before it, since there may be none behind it.
  struct Scalar {
    uint32_t end;
    uint8_t unused_bits;
    bool is_float;
  };
  struct Run {
    uint32_t offset;
    uint32_t action;
  };
  // One that has dead parts, or whose words differ between machines.
  struct Value {
    uint32_t offset;
    uint32_t type;
  };
  struct Range {
    uint32_t first = 0;
    uint32_t end = 0;
  };
  struct Plan {
    uint64_t scopes = 0;  // their hash
    Range scalars;
    Range runs;
    Range values;
  };
  struct Sums;
  struct Recorder;

  template <class Visitor>
  void walk(AgentRef agent, Visitor& visitor) const;
  const Plan* find_plan(AgentRef agent) const;
  void add_plan(AgentRef agent);

  const bhv_program* program_;
  const vm::Allocator* allocator_;
  // A decision tree. It leads from a node and a tag's value to a plan, or to the next node and its tag's
  // offset.
  OrderedMap edges_;
  vm::Vector<Plan> plans_;
  vm::Vector<Scalar> scalars_;
  vm::Vector<Run> runs_;
  vm::Vector<Value> values_;
  bool is_full_ = false;
};

}  // namespace bhv::runtime
