#include "compiler/middle/lower/passes.h"

namespace bhv::lower {
namespace {

// Saves hold marks that are made from these keys. They do not depend on the source, so an edit keeps them.
constexpr uint32_t kWholeKey = 1;
constexpr uint32_t kFirstPartKey = 2;

}  // namespace

void PassWriter::call(Service which, Constants arguments) {
  if (!is_enabled_) return;
  const Label done = code_.label();
  code_.require_mail(done);
  code_.service(which, code_.integers(arguments));
  code_.place(done);
}

void PassWriter::branch_on(Service which, Constants arguments, Label yes, Label no) {
  if (!is_enabled_) return code_.jump(no);
  code_.require_mail(no);
  code_.branch_if_set(code_.service(which, code_.integers(arguments))[0], yes, no);
}

// These keys last for one turn, so they only have to differ from each other.
uint32_t PassWriter::key_of(const Node& node) {
  auto& keys = code_.lowering.waiting_keys;
  return is_enabled_ ? keys.try_emplace(&node, uint32_t(keys.size())).first->second : 0;
}

void PassWriter::note_start(const Node& node) {
  if (node.has_events) call(Service::NoteStart, {key_of(node)});
}

void PassWriter::wait_for_tick(const Node& node) {
  call(Service::WaitForTick, {key_of(node), node.has_events ? 1U : 0U});
}

void PassWriter::branch_if_waiting(const Node& node, Label yes, Label no) {
  branch_on(Service::IsWaitingForTick, {key_of(node)}, yes, no);
}

void PassWriter::enter_part(const Node& branch, uint32_t position) {
  if (branch.has_events) call(Service::EnterPart, {kFirstPartKey + position});
}

void PassWriter::exit_part(const Node& branch) {
  if (branch.has_events) call(Service::ExitPart, {kWholeKey});
}

void PassWriter::leave_parts(const Node& whole) {
  if (whole.has_events) call(Service::UseHeardEvents, {kWholeKey});
}

Reg PassWriter::count_open_parts(const Node& body) {
  const Reg count = code_.integer(0);
  if (!body.has_events) return count;
  const Label done = code_.label();
  code_.require_mail(done);
  code_.move(count, code_.service(Service::CountOpenParts, {})[0]);
  code_.place(done);
  return count;
}

void PassWriter::close_parts(const Node& body, Reg count) {
  if (body.has_events) code_.service(Service::CloseParts, {code_.integer(kWholeKey), count});
}

}  // namespace bhv::lower
