// How an agent falls asleep.
#include "runtime/exec/service_call.h"
#include "runtime/exec/services.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime {
namespace services {

static Findings& findings_of(ServiceCall r) {
  r.activation.findings.begin(r.self());
  return r.activation.findings;
}

// The ledger counts each try, since a check that gives up costs nearly as much.
SERVICE(MayExpect) {
  if (!r.executor.environment().allows_quiet) return r.give(false);
  ++r.executor.sleep_ledger().sleep_checks;
  return r.give(true);
}

SERVICE(Capture) {
  Findings& findings = findings_of(r);
  findings.capture(uint32_t(r[0]) % vm::kMaxCaptures, uint32_t(r[2]));
  if (r[0] != r[1]) findings.capture(uint32_t(r[1]) % vm::kMaxCaptures, uint32_t(r[2] >> 32));
  return true;
}

SERVICE(Expect) {
  Findings& findings = findings_of(r);
  findings.holds |= r[0];
  findings.fails |= r[1];
  return true;
}

}  // namespace services

void fall_asleep(vm::Context& context, int64_t until) {
  auto& activation = static_cast<Activation&>(context);
  Executor& executor = *activation.executor;
  State& state = *activation.state;
  const bhv_agent id = context.call.agent;
  if (until <= executor.environment().sleep_threshold || id == 0) return;
  // The header is in the cache, and for most agents it saves a look at the mailbox.
  if (vm::header_of(context.agent).no_mail() != vm::AgentHeader::kNoMail) {
    const Mailbox* mailbox = state.mailboxes.find(id);
    if (mailbox != nullptr && !mailbox->is_at_rest()) return;
  }
  const uint32_t kind = state.agents.kind_of(id);
  Sleepers& sleepers = state.agents.sleepers(kind);
  const uint32_t index = state.agents.index_of(id);
  const Findings& findings = activation.findings;
  const bool is_quiet = findings.agent == id && (findings.holds | findings.fails) != 0;
  if (is_quiet) {
    if (findings.is_contradictory || !executor.environment().allows_quiet ||
        !sleepers.expectations.has_room_for(index))
      return;
    sleepers.expectations.set(index, findings);
  }
  if (state.clocks.counts_time(kind) && !state.clocks.let_lag(kind, id)) return;
  if (sleepers.has_room_for(index) && (until == vm::kMaxDuration || sleepers.has_alarm_at(index, until)))
    return sleepers.add_without_alarm(index, is_quiet);
  executor.emit({EffectKind::Sleep, id, is_quiet ? 1U : 0U, vm::to_word(until)});
}

}  // namespace bhv::runtime
