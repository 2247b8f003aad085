#include "runtime/world/mail.h"

namespace bhv::runtime {

Mailbox* Mail::open_inbox(bhv_agent agent) const {
  Inbox* inbox = environment_.state->inboxes.find(agent);
  return inbox != nullptr && inbox->is_open ? &inbox->messages : nullptr;
}

// What is the same for all receivers of one send, or for all of one kind.
struct Mail::Letter {
  Letter(const Environment& environment, bhv_agent sender, uint32_t message, Fields given)
      : entry{.message = message,
              .sent_in_tick = uint32_t(environment.state->ticks),
              .word_count = uint16_t(given.size() + 1),
              .is_queued = environment.module().messages[message].is_queued},
        words{sender},
        fields(given),
        has_audience(environment.listeners.observers != nullptr || !environment.state->inboxes.is_unused()) {
    for (size_t index = 1; index < words.size() && index <= fields.size(); ++index)
      words[index] = fields[index - 1];
  }

  // From here on the mailboxes get a reference in place of the words.
  bool share(State& state) {
    Payloads::Reference reference;
    if (!state.mailboxes.payloads.add(state.allocator, entry.message, words[0], fields, reference))
      return false;
    std::copy(reference.begin(), reference.end(), words.begin());
    fields = std::span(words).subspan(1, reference.size() - 1);
    entry.word_count = reference.size();
    entry.is_shared = true;
    return true;
  }

  bool post(State& state, bhv_agent receiver) const {
    if (entry.word_count <= words.size() && state.mailboxes.post_first(receiver, entry, words)) return true;
    Mailbox* mailbox = state.mailboxes.obtain(state.allocator, receiver);
    return mailbox != nullptr && mailbox->post(state.allocator, entry, words[0], fields);
  }

  void address_to(const vm::Module& module, uint32_t receivers) {
    kind = receivers;
    const vm::MailUse* use = module.kinds[kind].use_of(entry.message);
    is_named = use != nullptr;
    entry.is_kept = is_named && use->is_kept;
    entry.is_event = is_named && use->is_event;
  }

  Mailbox::Entry entry;
  Mailbox::InlineWords words;  // the first of them
  Fields fields;
  bool has_audience;  // an observer or the game may want a copy
  bool is_named = false;
  uint32_t kind = kNothing;
};

BHV_NOINLINE void Mail::show(bhv_agent sender, bhv_agent receiver, uint32_t message, Fields fields) const {
  if (const Listeners& listeners = environment_.listeners;
      listeners.may_watch(sender) || listeners.may_watch(receiver))
    listeners.observers->send(sender, receiver, message, fields);
}

BHV_NOINLINE bool Mail::send_to_each(bhv_agent sender, std::span<const bhv_agent> receivers, bhv_agent except,
                                     uint32_t message, Fields fields) {
  Letter letter(environment_, sender, message, fields);
  State& state = *environment_.state;
  if (Payloads::is_worth_sharing(receivers.size(), fields.size()) && !letter.share(state)) return false;
  const uint32_t next_tick = vm::AgentHeader::no_mail_in(state.ticks + 1);
  for (const bhv_agent receiver : receivers) {
    if (receiver == except || receiver == 0) continue;
    if (letter.has_audience) show(sender, receiver, message, fields);
    const AgentRef agent = state.agents.find(receiver);
    if (!agent.is_alive()) {
      if (agent) report_unheard(receiver, message, Unheard::NotAlive);
      continue;
    }
    if (agent.kind != letter.kind) letter.address_to(state.module(), agent.kind);
    if (letter.is_named) {
      if (!letter.post(state, receiver)) return false;
      agent.header().expect_mail(next_tick);
      scheduler_.wake_for_next_tick(agent);
    }
    if (Mailbox* inbox = letter.has_audience ? open_inbox(receiver) : nullptr) {
      if (!copy_to_inbox(*inbox, agent, message, sender, fields)) return false;
    } else if (!letter.is_named) {
      report_unheard(receiver, message, Unheard::NotNamed);
    }
  }
  return true;
}

bool Mail::send(bhv_agent sender, bhv_agent receiver, uint32_t message, Fields fields) {
  if (receiver == 0) show(sender, receiver, message, fields);
  return send_to_each(sender, {&receiver, 1}, 0, message, fields);
}

// The report waits, since the game's hook could change a group that is being sent to.
BHV_NOINLINE void Mail::report_unheard(bhv_agent receiver, uint32_t message, Unheard reason) {
  if (environment_.listeners.want_unheard(receiver))
    commands_.add({EffectKind::Undelivered, receiver, message, uint64_t(reason)}, nullptr);
}

BHV_NOINLINE bool Mail::copy_to_inbox(Mailbox& inbox, AgentRef receiver, uint32_t message, bhv_agent sender,
                                      Fields fields) {
  State& state = *environment_.state;

  const Mailbox::Entry entry{
      .message = message, .sent_in_tick = uint32_t(state.ticks), .is_queued = true, .is_kept = true};
  if (!commands_.make_room(1) || !inbox.post(state.allocator, entry, sender, fields)) return false;
  const uint32_t dropped = inbox.admit(state.module().kinds[receiver.kind].mailbox);
  if (dropped == Mailbox::kNoEntry) return true;
  // The report waits, since the game's handler could change a group that is being sent to.
  commands_.add({EffectKind::InboxDrop, receiver.id(), inbox.message_of(dropped)}, nullptr);
  inbox.expire(false);
  return true;
}

bool Mail::send_to_group(bhv_agent sender, uint64_t group, uint32_t message, Fields fields) {
  const Members* members = environment_.state->groups.members(group);
  return members == nullptr || send_to_each(sender, members->with_gaps(), sender, message, fields);
}

bool Mail::make_room(bhv_agent receiver, uint32_t message, Fields fields, bool is_shared) {
  State& state = *environment_.state;
  if (Mailbox* inbox = open_inbox(receiver)) {
    if (!inbox->make_room(state.allocator, fields.size()) || !commands_.make_room(1)) return false;
  }
  if (state.module().kinds[state.agents.kind_of(receiver)].use_of(message) == nullptr) return true;
  Mailbox* mailbox = state.mailboxes.obtain(state.allocator, receiver);
  return mailbox != nullptr && mailbox->make_room(state.allocator, is_shared ? 1 : fields.size());
}

bool Mail::make_room_in_group(uint64_t group, uint32_t message, Fields fields) {
  State& state = *environment_.state;
  const Members* members = state.groups.members(group);
  if (members == nullptr) return true;
  const bool is_shared = Payloads::is_worth_sharing(members->with_gaps().size(), fields.size());
  bool has_memory = !is_shared || state.mailboxes.payloads.make_room(state.allocator, fields.size());
  uint32_t inboxes = 0;  // each may drop a message, which takes a command
  members->for_each([&](bhv_agent member) {
    has_memory = has_memory && make_room(member, message, fields, is_shared);
    if (open_inbox(member) != nullptr) ++inboxes;
  });
  return has_memory && commands_.make_room(inboxes);
}

uint32_t Mail::first_in_inbox(bhv_agent agent, uint32_t message) const {
  State& state = *environment_.state;
  const Mailbox* inbox = state.agents.find(agent) ? open_inbox(agent) : nullptr;
  if (inbox == nullptr) return Mailbox::kNoEntry;
  uint32_t index = 0;
  for (const Mailbox::Entry& entry : inbox->entries()) {
    // During a tick, its own messages are hidden. What the game sees must not depend on whose turn came
    // first.
    if (scheduler_.is_ticking() && entry.sent_in_tick == uint32_t(state.ticks)) break;
    if (message == kNothing || entry.message == message) return index;
    ++index;
  }
  return Mailbox::kNoEntry;
}

}  // namespace bhv::runtime
