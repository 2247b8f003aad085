// Builds a State from a save. Whatever the program no longer has is still read, and is reported as lost.
#include "runtime/save/activities.h"
#include "runtime/save/field_loader.h"
#include "vm/abi/values.h"
#include "vm/support/arithmetic.h"
#include "vm/support/strict_float.h"

namespace bhv::runtime {
namespace {

using namespace save;

class Reader {
 public:
  Reader(Decoder& in, State& state, const Bindings* bindings)
      : in_(in),
        state_(state),
        module_(state.module()),
        scratch_(in.load_report().allocator),
        patch_(in.load_report().old_program, state.program, scratch_),
        fields_(in, patch_, state),
        activities_(in, patch_, state, bindings) {}

  void run() {
    in_.allocated(patch_.prepare());
    section(Section::Clock, &Reader::clock);
    section(Section::Agents, &Reader::agents);
    section(Section::Groups, &Reader::groups);
    section(Section::Boards, &Reader::boards);
    section(Section::Networks, &Reader::networks);
    in_.close();
  }

 private:
  struct SavedTarget {
    bhv_agent agent;
    bhv_agent target;
    float importance;
  };

  void section(Section which, void (Reader::*read)()) {
    in_.begin(which);
    if (in_.ok()) (this->*read)();
    in_.end();
  }

  template <class Read>
  void repeat(Read read) {
    for (uint32_t count = in_.count(); count > 0 && in_.ok(); --count) read();
  }

  template <class Items>
  auto obtain(Items& column, AgentRef agent) -> decltype(column.find(0)) {
    auto* item = agent && in_.ok() ? column.obtain(state_.allocator, agent.id()) : nullptr;
    if (agent) in_.allocated(item != nullptr);
    return item;
  }

  // Empty if the type has no such value. The result is valid until the next call.
  vm::Value fit(const SavedValue& saved, uint32_t type, const Reset& holder) {
    const std::span<uint64_t> words = buffer_.words_for(module_.types[type]);
    return in_.fit(saved, type, words, holder) ? words : vm::Value();
  }

  void clock() {
    state_.seed = in_.number();
    state_.now = int64_t(in_.number(vm::kMaxDuration));
    state_.ticks = in_.number();
  }

  // ---- Agents

  void agents() {
    Agents& all = state_.agents;
    const uint32_t spawned = in_.small_number();
    const uint32_t handles = in_.count();
    if (!in_.allocated(all.begin_load(handles, spawned))) return;
    vm::Vector<uint32_t> free_handles;
    repeat([&] { in_.allocated(free_handles.push(scratch_, in_.small_number())); });
    uint32_t assigned = free_handles.size();
    while (!free_handles.empty() && in_.require(all.is_unassigned(free_handles.back())))
      all.free_handle(free_handles.pop());
    repeat([&] { agents_of_kind(assigned); });
    merged_kinds_.for_each_key([&](uint64_t kind) {
      if (in_.ok() && in_.allocated(all.sort(uint32_t(kind))))
        in_.require(all.is_in_spawn_order(uint32_t(kind)));
    });
    in_.require(assigned == handles);
    // Targets come last, because it must be known which agents are alive.
    for (const SavedTarget& each : targets_) {
      if (in_.ok()) state_.targets.find(each.agent)->add(all, each.target, each.importance);
    }
  }

  // The kind as the save's own program has it.
  const vm::Kind* old_kind(const SavedName& kind) {
    const bhv_program* old = patch_.old();
    if (old == nullptr) return nullptr;
    const uint32_t index = old->names.find_saved(Space::Kind, 0, {}, kind.text, kind.key);
    return in_.require(index != kNothing) ? &old->module().kinds[index] : nullptr;
  }

  void agents_of_kind(uint32_t& assigned) {
    const SavedName kind = in_.name(Space::Kind);
    const vm::Kind* old = old_kind(kind);
    // Two kinds may have become one.
    const bool is_merged = kind.index != kNothing && state_.agents.count(kind.index) > 0;
    if (kind.index != kNothing) state_.agents.add_kind(kind.index);
    uint64_t last_number = 0;
    repeat([&] {
      agent(kind, old, last_number);
      ++assigned;
    });
    if (is_merged && in_.require(patch_.is_change())) in_.allocated(merged_kinds_.add(scratch_, kind.index));
  }

  void agent(const SavedName& kind, const vm::Kind* old, uint64_t& last_number) {
    Agents& all = state_.agents;
    const uint32_t flags = in_.small_number(2 * kHasPhase - 1);
    const uint64_t number = in_.number(all.spawned());
    const uint32_t handle = in_.small_number();
    vm::AgentHeader header{number << 32 | handle, in_.small_number(), 0};
    header.life_and_starts =
        in_.small_number(UINT32_MAX / vm::AgentHeader::kStartStep) * vm::AgentHeader::kStartStep;
    header.set_life((flags & kAlive) != 0 ? vm::Life::Active : vm::Life::Stopped);
    if (!in_.require(number > std::exchange(last_number, number) && all.is_unassigned(handle))) return;

    AgentRef agent;
    if (kind.index == kNothing) {
      all.free_handle(handle);
      in_.report({BHV_RESET_AGENT, "kind", {}, kind.text, "is gone", header.id});
    } else {
      agent = all.add_as(kind.index, header.row, header.id);
      if (!in_.allocated(bool(agent))) return;
      agent.header() = header;
    }
    if ((flags & (kPaused | kPaced | kHasPhase)) != 0) timing(agent, flags);
    if ((flags & kPlaced) != 0) place(agent);
    if ((flags & kHasTargets) != 0) targets(agent);
    if ((flags & kHasMail) != 0) mail(agent, obtain(state_.mailboxes, agent), false);
    if ((flags & kListening) != 0) {
      Inbox* inbox = obtain(state_.inboxes, agent);
      if (inbox != nullptr) inbox->is_open = true;
      mail(agent, inbox != nullptr ? &inbox->messages : nullptr, true);
    }
    fields_.load(agent, old);
    if ((flags & kHasSpawnValues) != 0) fields_.load_spawn_values();
    if ((flags & kAlive) == 0) return fields_.load_arguments((flags & kHasArguments) != 0);
    activities_.load(agent, header, old);
    if (agent && module_.kinds[agent.kind].on_patched != 0 &&
        (patch_.is_change() || (flags & kAwaitsOnPatched) != 0))
      in_.allocated(state_.awaiting_on_patched.add(state_.allocator, header.id));
  }

  void timing(AgentRef agent, uint32_t flags) {
    const bool is_paused = (flags & kPaused) != 0;
    const auto paused_at = is_paused ? int64_t(in_.number(uint64_t(state_.now))) : 0;
    const uint32_t pace = (flags & kPaced) != 0 ? in_.small_number() : 1;
    const auto phase = uint16_t((flags & kHasPhase) != 0 ? in_.number(UINT16_MAX) : 0);
    in_.require(phase < pace);
    if (Timing* timing = obtain(state_.clocks.timings, agent)) {
      *timing = {.is_paused = is_paused, .paused_at = paused_at};
      state_.clocks.set_pace(agent, pace);
      timing->phase = phase;
    }
  }

  void place(AgentRef agent) {
    const bool has_node = in_.flag();
    const SavedName node = has_node ? in_.name(Space::Node) : SavedName{.index = 0};
    const Place where{node.index != kNothing ? node.index : 0, in_.position()};
    Placement* placement = obtain(state_.places, agent);
    if (placement == nullptr) return;
    *placement = {.spawn_number = spawn_number(agent.id()), .seen = where};
    if (node.index == kNothing)
      in_.report(
          {BHV_RESET_VALUE, "node", in_.owner_text(node), node.text, "is gone, and was `here`", agent.id()});
  }

  void targets(AgentRef agent) {
    const bool is_wanted = obtain(state_.targets, agent) != nullptr;
    repeat([&] {
      const SavedTarget target{is_wanted ? agent.id() : 0, in_.number(), vm::as_float(in_.small_number())};
      if (is_wanted) in_.allocated(targets_.push(scratch_, target));
    });
  }

  // Reads a message's sender and fields into `words`. Gives how many there are, or 0 if they do not fit. A
  // new field takes its default.
  uint32_t message_words(const SavedName& name, bhv_agent agent, uint64_t* words) {
    const vm::Message gone;
    const vm::Message& message = name.index != kNothing ? module_.messages[name.index] : gone;
    const uint32_t size = module_.word_count_of(message.fields);
    words[0] = in_.number();
    std::fill_n(words + 1, size, 0);
    std::copy(message.defaults.begin(), message.defaults.end(), words + 1);
    bool fits = name.index != kNothing;
    repeat([&] {
      const vm::Text field = in_.word();
      const SavedValue saved = in_.value();
      uint64_t* word = words + 1;
      for (const vm::Parameter& each : message.fields) {
        const uint32_t count = module_.word_count_of(each.type);
        if (each.name == field || state_.program.names.was(message.name, field, each.name)) {
          const Reset holder{
              .noun = agent != 0 ? "field" : "", .owner = name.text, .name = field, .agent = agent};
          fits = fits && in_.fit(saved, each.type, {word, count}, holder);
          return;
        }
        word += count;
      }
      if (fits && agent != 0) in_.report({BHV_RESET_DROPPED, "field", name.text, field, "is gone", agent});
    });
    return fits ? 1 + size : 0;
  }

  // The save has a copy for each receiver. Equal ones are shared again, or the world might not fit its limit.
  bool post_shared(Mailbox& mailbox, Mailbox::Entry entry, std::span<const uint64_t> words) {
    uint64_t hash = entry.message;
    for (const uint64_t word : words) hash = vm::mix(hash + vm::kRandomStep) ^ word;
    uint64_t* known = payloads_.insert(scratch_, hash);
    if (known == nullptr) return false;
    const std::span<const uint64_t> earlier = Payloads::words_of(known);
    if (known[2] != entry.message ||
        !std::equal(earlier.begin(), earlier.end(), words.begin(), words.end())) {
      Payloads::Reference added;
      if (!state_.mailboxes.payloads.add(state_.allocator, entry.message, words[0], words.subspan(1), added))
        return false;
      std::copy(added.begin(), added.end(), known);
      known[2] = entry.message;
    }
    entry.is_shared = true;
    return mailbox.post(state_.allocator, entry, known[0], {known + 1, 1});
  }

  void mail(AgentRef agent, Mailbox* mailbox, bool is_inbox) {
    const auto report = [&](vm::Text message, const char* problem) {
      in_.report({BHV_RESET_DROPPED, "message", {}, message, problem, agent.id()});
    };
    bool are_arriving = true;
    repeat([&] {
      const SavedName message = in_.name(Space::Message);
      const uint32_t arrival = in_.small_number();
      const bool has_arrived = arrival != 0;
      vm::Vector<uint32_t> marks;
      while (marks.size() + 1 < arrival && in_.ok()) in_.allocated(marks.push(scratch_, in_.small_number()));
      // A mailbox adds a mark quickly only behind its other marks.
      in_.require(std::is_sorted(marks.begin(), marks.end()));
      uint64_t words[1 + vm::kMaxValueWords];
      const uint32_t count = message_words(message, mailbox != nullptr ? agent.id() : 0, words);
      in_.require((are_arriving || !has_arrived) && (has_arrived || !is_inbox));
      are_arriving = has_arrived;
      if (mailbox == nullptr || !in_.ok()) return;
      if (count == 0)
        return report(message.text,
                      message.index == kNothing ? "is gone" : "has a field whose value no longer fits");
      const vm::Kind& kind = module_.kinds[agent.kind];
      const vm::MailUse* use = kind.use_of(message.index);
      if (!is_inbox && (use == nullptr || (has_arrived && !use->is_kept)))
        return report(message.text, "is of no use to it now");
      const Mailbox::Entry entry{
          .message = message.index,
          .sent_in_tick = uint32_t(state_.ticks),
          .is_queued = is_inbox || module_.messages[message.index].is_queued,
          .is_kept = is_inbox || use->is_kept,
          .is_event = !is_inbox && use->is_event,
          // A save does not say, and a false report of an unheard message is worse than none.
          .is_handled = has_arrived};
      const bool is_posted = !is_inbox && Payloads::is_large(count - 1)
                                 ? post_shared(*mailbox, entry, {words, count})
                                 : mailbox->post(state_.allocator, entry, words[0], {words + 1, count - 1});
      if (!in_.allocated(is_posted) || !has_arrived) return;
      if (const uint32_t dropped = mailbox->admit(kind.mailbox); dropped != Mailbox::kNoEntry)
        report(module_.messages[mailbox->message_of(dropped)].name, "has no room in the mailbox");
      for (const uint32_t mark : marks)
        in_.allocated(mailbox->add_mark(state_.allocator, {mailbox->arrived() - 1, mark}));
    });
    if (mailbox != nullptr) mailbox->expire(true);
  }

  // ---- What agents share

  // `read(handle, name)` reads one group or board. It returns false if one that was made at run time cannot
  // be kept. The handle is 0 for a declared one that is gone, and the name is null for one made at run time.
  template <class T, class Read>
  void handles(HandleTable<T>& table, Space space, const char* noun, Read read) {
    repeat([&] {
      const SavedName name = in_.name(space);
      if (name.index == kNothing) in_.report({BHV_RESET_DROPPED, noun, {}, name.text});
      read(name.index != kNothing ? name.index + 1 : 0, &name);
    });
    const uint32_t count = in_.count();
    if (!in_.require(count <= kMaxHandles) || !in_.allocated(table.made.resize(state_.allocator, count)))
      return;
    table.first_free = in_.small_number(count);
    vm::Vector<uint64_t> lost;
    for (uint32_t index = 0; index < count && in_.ok(); ++index) {
      auto& entry = table.made[index];
      entry.generation = in_.small_number();
      entry.is_live = in_.flag();
      if (!entry.is_live) {
        entry.next_free = in_.small_number(count);
      } else if (in_.require(entry.generation != 0) && !read(table.handle_at(index), nullptr)) {
        in_.allocated(lost.push(scratch_, table.handle_at(index)));
      }
    }
    uint32_t steps = 0;
    for (uint32_t place = table.first_free; place != 0 && in_.ok(); place = table.made[place - 1].next_free)
      in_.require(++steps <= count && !table.made[place - 1].is_live &&
                  table.made[place - 1].generation != 0);
    for (const uint64_t handle : lost) table.remove(handle);
  }

  void groups() {
    handles(state_.groups.table(), Space::Group, "group", [&](uint64_t group, const SavedName*) {
      repeat([&] {
        const bhv_agent member = in_.number();
        if (state_.agents.find(member).is_alive()) in_.allocated(state_.groups.join(group, member));
      });
      return true;
    });
  }

  void boards() {
    handles(state_.boards.table(), Space::Board, "board", [&](uint64_t handle, const SavedName* declared) {
      const SavedName type = declared != nullptr ? *declared : in_.name(Space::Board);
      Boards::Board* board = type.index != kNothing ? state_.boards.find(handle) : nullptr;
      if (declared == nullptr && board == nullptr) in_.report({BHV_RESET_DROPPED, "board", {}, type.text});
      if (board != nullptr && !in_.allocated(state_.boards.initialize(*board, type.index))) return true;
      repeat([&] { board_field(board, type.text); });
      return board != nullptr;
    });
  }

  void board_field(Boards::Board* board, vm::Text owner) {
    const SavedName name = in_.name(Space::BoardField);
    // For a map, this is its size plus 1. `count` would reject it, because an empty map takes no more bytes.
    const uint32_t entries = in_.small_number();
    const bool was_map = entries != 0;
    const vm::BoardField* declared = board != nullptr && name.index < board->field_count()
                                         ? &module_.boards[board->type()].fields[name.index]
                                         : nullptr;
    const bool is_same_form = declared != nullptr && was_map == module_.is_map(*declared);
    const Reset holder{.noun = "field", .owner = owner, .name = name.text};
    bool fits = is_same_form;
    if (!was_map) {
      const SavedValue saved = in_.value();
      const vm::Value value = fits ? fit(saved, declared->type, holder) : vm::Value();
      fits = !value.empty();
      if (fits) std::copy(value.begin(), value.end(), state_.boards.value(*board, name.index).begin());
    }
    for (uint32_t index = 1; index < entries && in_.ok(); ++index) {
      const SavedValue saved_key = in_.value();
      const SavedValue saved = in_.value();
      uint64_t key = 0;
      const vm::Value value = is_same_form && in_.fit(saved_key, declared->key, {&key, 1})
                                  ? fit(saved, declared->type, holder)
                                  : vm::Value();
      if (value.empty()) {
        fits = false;
      } else if (uint64_t* entry = state_.boards.map(*board, name.index)->insert(state_.allocator, key);
                 in_.allocated(entry != nullptr)) {
        std::copy(value.begin(), value.end(), entry);
      }
    }
    if (fits || board == nullptr) return;
    if (declared == nullptr || (was_map && is_same_form)) {
      in_.report({BHV_RESET_DROPPED, "field", owner, name.text,
                  declared == nullptr ? "is gone" : "had entries that no longer fit"});
    } else {
      in_.report({BHV_RESET_VALUE, "field", owner, name.text, kNoLongerFits});
    }
  }

  void networks() {
    Networks& changed = state_.networks;
    while (in_.has_more() && in_.allocated(changed.allow_changes())) {
      const bool is_link = in_.flag();
      const SavedName node = in_.name(Space::Node);
      const SavedName to = is_link ? in_.name(Space::Node) : node;
      const Position position = is_link ? Position() : in_.position();
      in_.require(
          std::all_of(position.begin(), position.end(), [](float each) { return vm::is_finite(each); }));
      // The network may have become a level, which only the game changes.
      const auto is_declared = [&](uint32_t value) {
        return changed.graph().node(value) != nullptr && state_.levels->level_of(value) == 0;
      };
      const bool are_there = is_declared(node.index) && is_declared(to.index);
      const uint32_t link = is_link && are_there ? changed.link_between(node.index, to.index) : kNothing;
      if (link != kNothing) {
        changed.set_closed(link, true);
      } else if (!is_link && are_there) {
        changed.move(node.index, position);
      } else {
        in_.report({BHV_RESET_DROPPED, is_link ? "closed link from" : "moved node", in_.owner_text(node),
                    node.text});
      }
    }
  }

  Decoder& in_;
  State& state_;
  const vm::Module& module_;
  const vm::Allocator& scratch_;
  Patch patch_;
  FieldLoader fields_;
  ActivityLoader activities_;
  OrderedSet merged_kinds_;
  OrderedMap payloads_{3};  // by a hash of the words: a Payloads::Reference, and the message
  vm::Vector<SavedTarget> targets_;
  vm::ValueBuffer buffer_;
};

}  // namespace

bhv_result read_save(std::span<const uint8_t> bytes, State& state, const Bindings* bindings,
                     LoadReport& report, bhv_error& error) {
  Decoder decoder(bytes, state.program, report, error);
  decoder.open();
  if (decoder.ok()) Reader(decoder, state, bindings).run();
  return decoder.result();
}

}  // namespace bhv::runtime
