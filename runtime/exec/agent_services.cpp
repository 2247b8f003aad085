// The services for an agent's surroundings: other agents, places, targets and messages.
#include "runtime/exec/places.h"
#include "runtime/exec/service_call.h"

namespace bhv::runtime::services {

// ---- Entities, places and targets

SERVICE(IsAlive) { return r.give(r.state.agents.find(r[0]).is_alive()); }
SERVICE(Here) { return r.give(r.self() != 0 ? r.executor.own_place(r.self()).node : 0); }
SERVICE(NodeOf) { return r.give(place_of(r.executor, r[0], r.self()).node); }

SERVICE(PositionOfEntity) {
  if (!r.state.agents.find(r[0])) return r.raise(Fault::NoPlace);
  return r.give_position(place_of(r.executor, r[0], r.self()).position);
}

SERVICE(PositionOfNode) {
  if (r.executor.program().node(r[0]) == nullptr) return r.raise(Fault::NoPlace);
  return r.give_position(r.state.networks.position(uint32_t(r[0])));
}

// Each change of goal counts as a search. Whether one is really needed depends on this thread's cache, and
// that must not decide whether the agent faults.
static bool find_route(ServiceCall r, Paths::Route& route) {
  const vm::Program::NodeEntry* goal = r.executor.program().node(r[1]);
  if (goal != nullptr && std::exchange(r.usage().last_goal, r[1]) != r[1] &&
      !r.count_items(r.state.module().networks[goal->network].nodes.size())) {
    return false;
  }
  return r.allocated(r.executor.route(r[0], r[1], route));
}

SERVICE(NextHop) {
  Paths::Route route;
  return find_route(r, route) && r.give(route.next_hop);
}

SERVICE(PathLength) {
  Paths::Route route;
  return find_route(r, route) && r.give(route.length);
}

SERVICE(Target) {
  Targets* targets = r.own(r.state.targets);
  return r.give(targets != nullptr ? targets->most_important(r.state.agents) : bhv_agent{0});
}

SERVICE(AddTarget) {
  if (r.self() == 0) return true;
  Targets* targets = r.state.targets.obtain(r.state.allocator, r.self());
  if (targets != nullptr) targets->add(r.state.agents, r[0], as_float(r[1]));
  return r.allocated(targets != nullptr);
}

SERVICE(RemoveTarget) {
  if (Targets* targets = r.own(r.state.targets)) targets->remove(r[0]);
  return true;
}

// ---- Messages

// The arguments are the receiver, the message and its fields.
static bool send(ServiceCall r, EffectKind kind, uint64_t receivers) {
  if (!r.count_messages(receivers)) return false;
  if (r[1] >= r.state.module().messages.size()) return true;
  return r.allocated(r.executor.emit({kind, r[0], uint32_t(r[1]), r.self(), r.rest(2)}) == BHV_OK);
}

SERVICE(SendToEntity) { return send(r, EffectKind::Send, 1); }

SERVICE(SendToGroup) {
  const OrderedSet* members = r.state.groups.members(r[0]);
  return send(r, EffectKind::SendToGroup, members != nullptr ? std::max(members->size(), 1U) : 1);
}

static Mailbox* mailbox_of(ServiceCall r) { return r.own(r.state.mailboxes); }

SERVICE(NextArrival) {
  const Mailbox* mailbox = mailbox_of(r);
  const uint32_t entry =
      mailbox != nullptr ? mailbox->next_arrival(uint32_t(r.state.ticks)) : Mailbox::kNoEntry;
  return r.give(entry, entry != Mailbox::kNoEntry ? mailbox->message_of(entry) : Mailbox::kNoEntry);
}

SERVICE(AdmitArrival) {
  Mailbox* mailbox = mailbox_of(r);
  if (mailbox == nullptr) return true;
  const uint32_t dropped = mailbox->admit(r.state.module().kinds[r.state.agents.kind_of(r.self())].mailbox);
  if (dropped != Mailbox::kNoEntry && r.executor.environment().listeners.want_drops())
    r.executor.emit({EffectKind::Drop, r.self(), mailbox->message_of(dropped)});
  return true;
}

SERVICE(FindMessage) {
  const Mailbox* mailbox = mailbox_of(r);
  return r.give(mailbox != nullptr ? mailbox->find(uint32_t(r[0]), uint32_t(r[1])) : Mailbox::kNoEntry);
}

SERVICE(MessageWord) {
  const Mailbox* mailbox = mailbox_of(r);
  return r.give(mailbox != nullptr ? mailbox->word(uint32_t(r[0]), uint32_t(r[1])) : 0);
}

SERVICE(TakeMessage) {
  if (Mailbox* mailbox = mailbox_of(r)) mailbox->take(uint32_t(r[0]));
  return true;
}

template <class Visit>
static bool for_each_message(ServiceCall r, Visit visit) {
  Mailbox* mailbox = mailbox_of(r);
  if (mailbox == nullptr) return true;
  if (!r.count_items(mailbox->arrived())) return false;
  const auto message = uint32_t(r[0]);
  for (uint32_t at = mailbox->find(message, 0); at != Mailbox::kNoEntry;
       at = mailbox->find(message, at + 1)) {
    visit(*mailbox, at);
  }
  return true;
}

SERVICE(CountMessages) {
  uint32_t count = 0;
  if (!for_each_message(r, [&](Mailbox&, uint32_t) { ++count; })) return false;
  return r.give(count);
}

SERVICE(DiscardMessages) {
  return for_each_message(r, [](Mailbox& mailbox, uint32_t entry) { mailbox.take(entry); });
}

SERVICE(ExpireMessages) {
  Mailbox* mailbox = mailbox_of(r);
  if (mailbox != nullptr) mailbox->expire(r[0] != 0);
  vm::AgentHeader& header = vm::header_of(r.activation.agent);
  if (mailbox == nullptr || mailbox->is_empty()) {
    header.set_no_mail(vm::AgentHeader::kNoMail);
  } else {
    header.set_no_mail(mailbox->arrived() == 0 ? r.activation.no_mail : 0);
  }
  return true;
}

SERVICE(Answer) {
  r.activation.answer = uint32_t(r[0]);
  return true;
}

}  // namespace bhv::runtime::services
