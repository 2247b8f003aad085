// Sending messages, to agents' mailboxes and to the inboxes of a listening game.
#include "runtime/tick/crew.h"

namespace bhv::runtime {

bool World::send(bhv_agent sender, bhv_agent receiver, uint32_t message, Fields fields) {
  if (worker_ != nullptr) return worker_->send(sender, receiver, 0, message, fields, false);
  if (observer_ != nullptr) observer_->send(sender, receiver, message, fields);
  State& state = *state_;
  const AgentRef agent = state.agents.find(receiver);
  if (!agent.is_alive()) return true;
  if (const vm::MailUse* use = module().kinds[agent.kind].use_of(message)) {
    const Mailbox::Letter letter{.message = message,
                                 .sent_in_tick = uint32_t(state.ticks),
                                 .is_queued = module().messages[message].is_queued,
                                 .is_kept = use->is_kept};
    Mailbox* mailbox = state.mailboxes.obtain(state.allocator, receiver);
    if (mailbox == nullptr || !mailbox->post(state.allocator, letter, sender, fields)) return false;
    agent.header().expect_mail(vm::AgentHeader::no_mail_in(state.ticks + 1));
    // The letter arrives in the next tick, so this one need not reach the agent.
    if (state.agents.wake(agent) && agent.kind == batch_.kind) batch_.lacks_someone = true;
  }
  const Inbox* inbox = state.inboxes.find(receiver);
  return inbox == nullptr || !inbox->is_open || copy_to_inbox(agent, message, sender, fields);
}

bool World::copy_to_inbox(AgentRef receiver, uint32_t message, bhv_agent sender, Fields fields) {
  Mailbox& letters = state_->inboxes.find(receiver.id())->letters;
  const Mailbox::Letter letter{
      .message = message, .sent_in_tick = uint32_t(state_->ticks), .is_queued = true, .is_kept = true};
  if (!commands_.reserve(allocator_, commands_.size() + 1) ||
      !letters.post(state_->allocator, letter, sender, fields))
    return false;
  if (const uint32_t dropped = letters.admit(module().kinds[receiver.kind].mailbox);
      dropped != Mailbox::kNoLetter) {
    // Not at once, since the handler could change a group that is being sent to.
    enqueue({Change::ReportDrop, receiver.id(), letters.message_of(dropped)});
    letters.expire(false);
  }
  return true;
}

bool World::send_to_group(bhv_agent sender, uint64_t group, uint32_t message, Fields fields) {
  if (worker_ != nullptr) return worker_->send(sender, 0, group, message, fields, false);
  bool succeeded = true;
  if (const OrderedSet* members = state_->groups.members(group)) {
    members->for_each_key([&](bhv_agent member) {
      succeeded = succeeded && (member == sender || send(sender, member, message, fields));
    });
  }
  return succeeded;
}

bool World::make_room_for_letter(bhv_agent receiver, uint32_t message, size_t words) {
  State& state = *state_;
  if (Inbox* inbox = state.inboxes.find(receiver); inbox != nullptr && inbox->is_open) {
    if (!inbox->letters.make_room(state.allocator, words)) return false;
  }
  if (module().kinds[state.agents.find(receiver).kind].use_of(message) == nullptr) return true;
  Mailbox* mailbox = state.mailboxes.obtain(state.allocator, receiver);
  return mailbox != nullptr && mailbox->make_room(state.allocator, words);
}

bhv_result World::send_for_game(bhv_agent sender, bhv_agent receiver, uint64_t group, uint32_t message,
                                Fields fields) {
  const OrderedSet* members = state_->groups.members(group);
  if (members == nullptr && !state_->agents.find(receiver)) return stale(receiver);
  if (worker_ != nullptr)
    return worker_->send(sender, receiver, group, message, fields, true) ? BHV_OK : out_of_memory(&error_);
  if (require_order("a message cannot be sent") != BHV_OK) return error_.code;
  if (members == nullptr && is_waiting(receiver)) {
    const uint32_t begin = waiting_words_.size();
    if (!waiting_words_.append(allocator_, fields)) return out_of_memory(&error_);
    return enqueue({Change::Send, receiver, message, {sender, begin, waiting_words_.size()}});
  }

  bool has_room = true;
  uint32_t listeners = 0;
  const auto make_room = [&](bhv_agent each) {
    has_room = has_room && make_room_for_letter(each, message, fields.size() + 1);
    const Inbox* inbox = state_->inboxes.find(each);
    if (inbox != nullptr && inbox->is_open) ++listeners;
  };
  if (members != nullptr) {
    members->for_each_key(make_room);
  } else {
    make_room(receiver);
  }
  if (!has_room || !commands_.reserve(allocator_, uint64_t{commands_.size()} + listeners))
    return out_of_memory(&error_);
  if (members != nullptr) {
    send_to_group(sender, group, message, fields);
  } else {
    send(sender, receiver, message, fields);
  }
  work_off_commands();
  return BHV_OK;
}

uint32_t World::waiting_letter(bhv_agent agent, uint32_t message) {
  const Inbox* inbox = state_->agents.find(agent) ? state_->inboxes.find(agent) : nullptr;
  if (inbox == nullptr) return Mailbox::kNoLetter;
  uint32_t index = 0;
  for (const Mailbox::Letter& letter : inbox->letters.letters()) {
    // What the game sees must not depend on whose turn came first.
    if (is_ticking_ && letter.sent_in_tick == uint32_t(state_->ticks)) break;
    if (message == kNothing || letter.message == message) return index;
    ++index;
  }
  return Mailbox::kNoLetter;
}

void World::report_drop(bhv_agent agent, uint32_t message) {
  if (observer_ != nullptr) observer_->drop(agent, message);
  if (options_.on_drop == nullptr) return;
  if (worker_ != nullptr) return worker_->report_drop(message);
  options_.on_drop(options_.user, agent, module().messages[message].name.data());
}

}  // namespace bhv::runtime
