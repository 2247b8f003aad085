// The functions of a kind of agent: its spawn, its turn and its stop.
#pragma once

#include "compiler/middle/lower/code.h"

namespace bhv::lower {

// What a set of functions uses, including all functions that they call.
struct Reach {
  std::vector<uint32_t> fields;  // ascending
  std::set<uint32_t> awaited_messages;
  std::set<uint32_t> events;
};

// Works in two steps, because what a turn must do about mail and `dt`, and which variables a spawn must set,
// depends on all the code that the kind reaches.
class KindWriter {
 public:
  KindWriter(Lowering& lowering, const sema::AgentKind& kind, KindPlan plan);

  // The functions as far as they are written.
  std::array<const Code*, 4> roots() const { return {&spawn_, &turn_, &stop_, &patched_}; }
  const KindPlan& plan() const { return plan_; }

  // Gives the kind's entry, still without its layout.
  vm::Kind finish(const Reach& reach);

 private:
  void write_spawn();
  void write_arrivals();
  void write_every_blocks();
  void write_activity();
  void write_stop();
  void write_mail_round();

  Lowering& lowering_;
  const sema::AgentKind& kind_;
  KindPlan plan_;
  Code spawn_;
  Code turn_;
  Code stop_;
  Code patched_;
  Label set_fields_ = spawn_.label();
  Label spawn_statements_ = spawn_.label();
  Label turn_begins_ = turn_.label();
  Label arrivals_ = turn_.label();
  Label after_arrivals_ = turn_.label();
  Label pass_ends_ = turn_.label();
  Label next_pass_ = turn_.label();
  Reg began_shielded_ = turn_.reg(ir::Type::Int);
};

}  // namespace bhv::lower
