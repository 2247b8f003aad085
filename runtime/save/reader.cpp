// Builds a State from a save. Whatever the program no longer has is still read, and is reported as lost.
#include <cstdio>

#include "runtime/save/activities.h"
#include "vm/abi/values.h"
#include "vm/support/arithmetic.h"
#include "vm/support/strict_float.h"

namespace bhv::runtime {
namespace {

using namespace save;
using vm::FieldRole;

constexpr const char* kNoLongerFits = "held a value that no longer fits";

const char* noun_for(FieldRole role) {
  return vm::is_variable(role) ? "variable" : (role == FieldRole::Descriptor ? "descriptor" : "choice of");
}

class Reader {
 public:
  Reader(Decoder& in, State& state, const Bindings* bindings)
      : in_(in),
        state_(state),
        module_(state.module()),
        scratch_(in.load_report().allocator),
        activities_(in, state, bindings) {}

  void run() {
    in_.open();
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

  template <class T>
  T* obtain(Column<T>& column, AgentRef agent) {
    T* item = agent && in_.ok() ? column.obtain(state_.allocator, agent.id()) : nullptr;
    if (agent) in_.allocated(item != nullptr);
    return item;
  }

  // Empty if the type has no such value. The result is valid until the next call.
  vm::Value fit(const SavedValue& saved, uint32_t type) {
    const std::span<uint64_t> words = buffer_.words_for(module_.types[type]);
    return in_.fit(saved, type, words) ? words : vm::Value();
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
    repeat([&] {
      const SavedName kind = in_.name(Space::Kind);
      if (kind.index != kNothing) all.add_kind(kind.index);
      repeat([&] {
        agent(kind);
        ++assigned;
      });
    });
    in_.require(assigned == handles);
    // Targets come last, because it must be known which agents are alive.
    for (const SavedTarget& each : targets_) {
      if (in_.ok()) state_.targets.find(each.agent)->add(all, each.target, each.importance);
    }
  }

  bool follows_in_spawn_order(uint32_t kind, uint64_t number) {
    Agents& all = state_.agents;
    return kind == kNothing || all.count(kind) == 0 ||
           spawn_number(all.at(kind, all.count(kind) - 1).id()) < number;
  }

  void agent(const SavedName& kind) {
    Agents& all = state_.agents;
    const uint32_t flags = in_.small_number(2 * kListening - 1);
    const uint64_t number = in_.number(all.spawned());
    const uint32_t handle = in_.small_number();
    vm::AgentHeader header{number << 32 | handle, in_.small_number(), 0};
    header.life_and_starts =
        in_.small_number(UINT32_MAX / vm::AgentHeader::kStartStep) * vm::AgentHeader::kStartStep;
    header.set_life((flags & kAlive) != 0 ? vm::Life::Active : vm::Life::Stopped);
    if (!in_.require(number != 0 && all.is_unassigned(handle) && follows_in_spawn_order(kind.index, number)))
      return;

    AgentRef agent;
    if (kind.index == kNothing) {
      all.free_handle(handle);
      in_.report({BHV_RESET_AGENT, "kind", {}, kind.text, "is gone", header.id});
    } else {
      agent = all.add_as(kind.index, header.row, header.id);
      if (!in_.allocated(bool(agent))) return;
      agent.header() = header;
    }
    if ((flags & (kPaused | kPaced)) != 0) timing(agent, flags);
    if ((flags & kPlaced) != 0) place(agent);
    if ((flags & kHasTargets) != 0) targets(agent);
    if ((flags & kHasMail) != 0) mail(agent, obtain(state_.mailboxes, agent), false);
    if ((flags & kListening) != 0) {
      Inbox* inbox = obtain(state_.inboxes, agent);
      if (inbox != nullptr) inbox->is_open = true;
      mail(agent, inbox != nullptr ? &inbox->messages : nullptr, true);
    }
    if (agent) set_initial_fields(agent);
    repeat([&] { field(agent); });
    if ((flags & kAlive) != 0) activities_.load(agent, header);
  }

  void timing(AgentRef agent, uint32_t flags) {
    const bool is_paused = (flags & kPaused) != 0;
    const auto paused_at = is_paused ? int64_t(in_.number(uint64_t(state_.now))) : 0;
    const uint32_t pace = (flags & kPaced) != 0 ? in_.small_number() : 1;
    in_.require(pace > 0);
    if (Timing* timing = obtain(state_.timings, agent)) {
      *timing = {.is_paused = is_paused, .paused_at = paused_at};
      state_.set_pace(agent, pace);
    }
  }

  void place(AgentRef agent) {
    const bool has_node = in_.flag();
    const SavedName node = has_node ? in_.name(Space::Node) : SavedName{.index = 0};
    const Place where{node.index != kNothing ? node.index : 0, in_.position()};
    Placement* placement = obtain(state_.places, agent);
    if (placement == nullptr) return;
    placement->seen = where;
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

  // Reads a message's sender and fields into `words`. Gives how many there are, or 0 if they do not fit.
  uint32_t message_words(uint32_t message, uint64_t* words) {
    const vm::Table<vm::Parameter> declared =
        message != kNothing ? module_.messages[message].fields : vm::Table<vm::Parameter>();
    uint64_t filled = 0;
    words[0] = in_.number();
    repeat([&] {
      const vm::Text name = in_.word();
      const SavedValue saved = in_.value();
      uint64_t* word = words + 1;
      for (size_t index = 0; index < declared.size(); ++index) {
        const uint32_t count = module_.word_count_of(declared[index].type);
        if (declared[index].name == name && in_.fit(saved, declared[index].type, {word, count}))
          filled |= uint64_t{1} << index;
        word += count;
      }
    });
    return message != kNothing && filled + 1 == uint64_t{1} << declared.size()
               ? 1 + module_.word_count_of(declared)
               : 0;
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
      uint64_t words[vm::kMaxOperandWords];
      const uint32_t count = message_words(message.index, words);
      in_.require((are_arriving || !has_arrived) && (has_arrived || !is_inbox));
      are_arriving = has_arrived;
      if (mailbox == nullptr || !in_.ok()) return;
      if (count == 0)
        return report(message.text, message.index == kNothing ? "is gone" : "has other fields now");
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
      if (!in_.allocated(mailbox->post(state_.allocator, entry, words[0], {words + 1, count - 1})) ||
          !has_arrived)
        return;
      if (const uint32_t dropped = mailbox->admit(kind.mailbox); dropped != Mailbox::kNoEntry)
        report(module_.messages[mailbox->message_of(dropped)].name, "has no room in the mailbox");
      for (const uint32_t mark : marks)
        in_.allocated(mailbox->add_mark(state_.allocator, {mailbox->arrived() - 1, mark}));
    });
    if (mailbox != nullptr) mailbox->expire(true);
  }

  // For the fields that the save does not have, or has with a value that does not fit.
  void set_initial_fields(AgentRef agent) {
    const vm::Kind& kind = module_.kinds[agent.kind];
    for (const uint32_t index : kind.fields) {
      const vm::Field& each = module_.fields[index];
      if (each.role == FieldRole::RandomStream) {
        state_.set_word(agent, index, state_.first_random_state(agent.id()));
      } else if (each.role == FieldRole::LastTurn) {
        state_.set_word(agent, index, vm::to_word(state_.clock_of(agent.id())));
      } else {
        state_.set_field(agent, index, each.initial);
      }
    }
    for (const vm::Preset& preset : kind.presets) {
      if (state_.address_of(agent, preset.field) != nullptr)
        state_.set_word(agent, preset.field, preset.value);
    }
  }

  void field(AgentRef agent) {
    const SavedName name = in_.name(Space::Field);
    const SavedValue saved = in_.value();
    if (!agent || !in_.ok()) return;
    const auto role = FieldRole(std::min(name.owner, uint32_t(FieldRole::Cooldown)));
    const bool is_users = vm::is_declared_by_user(role);
    if (name.index == kNothing) {
      if (is_users) in_.report({BHV_RESET_DROPPED, noun_for(role), {}, name.text, "is gone", agent.id()});
      if (role == FieldRole::Cooldown) share_cooldown(agent, name, saved);
    } else if (const vm::Value value = fit(saved, module_.fields[name.index].type); value.empty()) {
      in_.report({BHV_RESET_VALUE, noun_for(role), {}, name.text, kNoLongerFits, agent.id()});
    } else if (is_users || state_.address_of(agent, name.index) != nullptr) {
      in_.allocated(state_.set_field(agent, name.index, value));
    }
  }

  // The save has one timer where the program has one for each use of the behavior. It does not say which use
  // started the timer, so each use gets it. A use whose activity is running gets its timer from that
  // activity.
  void share_cooldown(AgentRef agent, const SavedName& name, const SavedValue& saved) {
    for (const uint32_t index : module_.kinds[agent.kind].fields) {
      const vm::Field& each = module_.fields[index];
      if (each.role != FieldRole::Cooldown || each.key != name.key || !each.name.starts_with(name.text))
        continue;
      vm::Text use = each.name;
      use.remove_prefix(name.text.size());
      if (!use.starts_with(vm::kUseSeparator)) continue;
      const vm::Value value = fit(saved, each.type);
      if (!value.empty() && vm::as_duration(value[0]) != vm::kMaxDuration)
        in_.allocated(state_.set_field(agent, index, value));
    }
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
    bool fits = is_same_form;
    if (!was_map) {
      const SavedValue saved = in_.value();
      const vm::Value value = fits ? fit(saved, declared->type) : vm::Value();
      fits = !value.empty();
      if (fits) std::copy(value.begin(), value.end(), state_.boards.value(*board, name.index).begin());
    }
    for (uint32_t index = 1; index < entries && in_.ok(); ++index) {
      const SavedValue saved_key = in_.value();
      const SavedValue saved = in_.value();
      uint64_t key = 0;
      const vm::Value value = is_same_form && in_.fit(saved_key, declared->key, {&key, 1})
                                  ? fit(saved, declared->type)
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
      const bool are_there = node.index != kNothing && to.index != kNothing;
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
  ActivityLoader activities_;
  vm::Vector<SavedTarget> targets_;
  vm::ValueBuffer buffer_;
};

int length_of(vm::Text text) { return int(std::min<size_t>(text.size(), 200)); }

}  // namespace

bhv_result read_save(std::span<const uint8_t> bytes, State& state, const Bindings* bindings,
                     LoadReport& report, bhv_error& error) {
  Decoder decoder(bytes, state.program, report, error);
  Reader(decoder, state, bindings).run();
  return decoder.result();
}

void tell(const Reset& reset, bhv_reset_handler handler, void* user) {
  static constexpr const char* kOutcomes[] = {", and so is the agent", ", so the activity starts again",
                                              ", so it is reset", ""};
  char name[408];
  char agent[32] = "";
  char text[sizeof name + 200];
  std::snprintf(name, sizeof name, "%.*s%s%.*s", length_of(reset.owner),
                reset.owner.empty() ? "" : reset.owner.data(), reset.owner.empty() ? "" : ".",
                length_of(reset.name), reset.name.empty() ? "" : reset.name.data());
  if (reset.agent != 0) std::snprintf(agent, sizeof agent, "agent #%u: ", spawn_number(reset.agent));
  std::snprintf(text, sizeof text, "%sthe %s `%s` %s%s", agent, reset.noun, name, reset.problem,
                kOutcomes[reset.kind]);
  const bhv_reset told{reset.kind, reset.agent, name, text};
  handler(user, &told);
}

}  // namespace bhv::runtime
