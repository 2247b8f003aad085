#include "compiler/middle/lower/passes.h"

namespace bhv::lower {
namespace {

// Saves hold marks that are made from these keys. They do not depend on the source, so an edit keeps them.
constexpr uint32_t kWholeKey = 1;
constexpr uint32_t kFirstPartKey = 2;

}  // namespace

void PassWriter::require_mail(Label otherwise) {
  const Label has_mail = code_.label();
  code_.emit(Op::IfMail, {has_mail, otherwise});
  code_.place(has_mail);
  code_.hint(ir::Hint::Rare);
}

Value PassWriter::service(Service which, Constants arguments) {
  Value words;
  for (const uint32_t each : arguments) words.push_back(code_.integer(each));
  return code_.service(which, words);
}

void PassWriter::call(Service which, Constants arguments) {
  if (!is_enabled_) return;
  const Label done = code_.label();
  require_mail(done);
  service(which, arguments);
  code_.place(done);
}

void PassWriter::branch_on(Service which, Constants arguments, Label yes, Label no) {
  if (!is_enabled_) return code_.jump(no);
  require_mail(no);
  code_.branch_if_set(service(which, arguments)[0], yes, no);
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

}  // namespace bhv::lower
