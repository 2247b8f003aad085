#include "runtime/exec/services.h"

#include "runtime/state/value_text.h"
#include "runtime/world/world.h"
#include "vm/abi/values.h"
#include "vm/support/arithmetic.h"

namespace bhv::runtime {
namespace {

using vm::as_duration;
using vm::as_float;
using vm::as_int;
using vm::Fault;
using vm::Service;

// One call of a service. The results overwrite the arguments.
class Request {
 public:
  Request(vm::Context& context, uint32_t count)
      : activation(static_cast<Activation&>(context)),
        world(*activation.world),
        state(*activation.state),
        count_(count) {}

  uint64_t operator[](size_t index) const { return activation.words[index]; }
  std::span<const uint64_t> rest(size_t from) const { return {activation.words + from, count_ - from}; }
  bhv_agent self() const { return activation.call.agent; }

  vm::Words value(size_t from) const {
    vm::Words words{};
    std::copy_n(rest(from).begin(), std::min(rest(from).size(), words.size()), words.begin());
    return words;
  }

  template <class... Results>
  bool give(Results... results) {
    [[maybe_unused]] uint64_t* word = activation.words;
    ((*word++ = vm::to_word(results)), ...);
    return true;
  }

  bool give_position(const Position& position) { return give(position[0], position[1], position[2]); }
  bool raise(Fault fault) { return activation.raise(fault); }
  bool allocated(bool succeeded) { return succeeded || raise(Fault::OutOfMemory); }

  // Both give false after a fault.
  bool count_items(uint64_t count) { return (tally().items += count) <= kMaxItems || raise(Fault::Budget); }
  bool count_messages(uint64_t count) {
    return (tally().messages += count) <= kMaxMessages || raise(Fault::TooMany);
  }

  // The loop over agents does not clear it, which would cost every turn.
  Activation::Tally& tally() {
    if (activation.tally.agent != self()) activation.tally = {self()};
    return activation.tally;
  }

  Activation& activation;
  World& world;
  State& state;

 private:
  uint32_t count_;
};

template <Service service>
bool serve(Request r);

#define SERVICE(name) \
  template <>         \
  bool serve<Service::name>(Request r)

// ---- Arithmetic

bool scale_duration(Request r, double factor) {
  return r.give(vm::round_to_duration(double(as_duration(r[0])) * factor));
}

bool divide_duration(Request r, double divisor) {
  if (divisor == 0) return r.raise(Fault::DivideByZero);
  return r.give(vm::round_to_duration(double(as_duration(r[0])) / divisor));
}

SERVICE(RemainderFloat) { return r.give(std::fmod(as_float(r[0]), as_float(r[1]))); }
SERVICE(Sine) { return r.give(vm::sine(as_float(r[0]))); }
SERVICE(Cosine) { return r.give(vm::cosine(as_float(r[0]))); }
SERVICE(ArcTangent) { return r.give(vm::arc_tangent(as_float(r[0]), as_float(r[1]))); }
SERVICE(DurationTimesInt) { return scale_duration(r, as_int(r[1])); }
SERVICE(DurationTimesFloat) { return scale_duration(r, as_float(r[1])); }
SERVICE(DurationByInt) { return divide_duration(r, as_int(r[1])); }
SERVICE(DurationByFloat) { return divide_duration(r, as_float(r[1])); }

SERVICE(DurationRatio) {
  return r[1] == 0 ? r.raise(Fault::DivideByZero)
                   : r.give(vm::duration_ratio(as_duration(r[0]), as_duration(r[1])));
}

SERVICE(DurationRemainder) {
  if (r[1] == 0) return r.raise(Fault::DivideByZero);
  return r.give(vm::remainder_duration(as_duration(r[0]), as_duration(r[1])));
}

// ---- Lists and output

struct ListView {
  vm::Table<uint64_t> words;
  vm::TypeKind element;
  uint32_t width;

  size_t size() const { return words.size() / width; }
};

ListView list_in(Request r) {
  const vm::Module& module = r.state.module();
  const vm::List& list = module.lists[r[0] < module.lists.size() ? size_t(r[0]) : 0];
  return {list.words, module.kind_of(list.element), vm::word_count(module.kind_of(list.element))};
}

SERVICE(ListLength) { return r.give(uint32_t(list_in(r).size())); }

SERVICE(ListElement) {
  const ListView list = list_in(r);
  if (r[1] >= list.size() || r[2] >= list.width) return r.raise(Fault::OutOfRange);
  return r.give(list.words[size_t(r[1] * list.width + r[2])]);
}

SERVICE(ListContains) {
  const ListView list = list_in(r);
  if (!r.count_items(list.size())) return false;
  const vm::Words wanted = r.value(1);
  const bool holds_floats = list.element == vm::TypeKind::Float || list.element == vm::TypeKind::Vec3;
  const auto same = [&](uint64_t a, uint64_t b) {
    return holds_floats ? as_float(a) == as_float(b) : a == b;
  };
  for (size_t at = 0; at < list.words.size(); at += list.width) {
    if (std::equal(wanted.begin(), wanted.begin() + list.width, &list.words[at], same)) return r.give(true);
  }
  return r.give(false);
}

SERVICE(Log) {
  const vm::Module& module = r.state.module();
  if (!r.world.wants_log() || r[0] >= module.types.size()) return true;
  const auto type = uint32_t(r[0]);
  if (module.kind_of(type) == vm::TypeKind::String) {
    r.world.next_log_value() << module.strings[size_t(r.world.program().sanitize(type, r.value(1)[0]))];
  } else {
    print_value(r.state, type, r.value(1), r.world.next_log_value());
  }
  return true;
}

SERVICE(LogLine) {
  r.world.end_log_line(r.self());
  return true;
}

// ---- Entities, places and targets

SERVICE(IsAlive) { return r.give(r.state.agents.find(r[0]).is_alive()); }
SERVICE(Here) { return r.give(r.self() != 0 ? r.world.own_place(r.self()).node : 0); }
SERVICE(NodeOf) { return r.give(r.world.place_of(r[0], r.self()).node); }

SERVICE(PositionOfEntity) {
  if (!r.state.agents.find(r[0])) return r.raise(Fault::NoPlace);
  return r.give_position(r.world.place_of(r[0], r.self()).position);
}

SERVICE(PositionOfNode) {
  if (r.world.program().node(r[0]) == nullptr) return r.raise(Fault::NoPlace);
  return r.give_position(r.state.networks.position(uint32_t(r[0])));
}

SERVICE(Nearest) {
  NearestNode nearest(r.state.networks, {as_float(r[1]), as_float(r[2]), as_float(r[3])});
  if (!r.count_items(list_in(r).words.size())) return false;
  for (const uint64_t node : list_in(r).words) nearest.consider(node);
  return r.give(nearest.node());
}

// Whether a search is needed depends on what this thread has kept, so each change of goal counts as one.
bool find_route(Request r, Paths::Route& route) {
  const vm::Program::NodeEntry* goal = r.world.program().node(r[1]);
  if (goal != nullptr && std::exchange(r.tally().last_goal, r[1]) != r[1] &&
      !r.count_items(r.state.module().networks[goal->network].nodes.size())) {
    return false;
  }
  return r.allocated(r.world.route(r[0], r[1], route));
}

SERVICE(NextHop) {
  Paths::Route route;
  return find_route(r, route) && r.give(route.next_hop);
}

SERVICE(PathLength) {
  Paths::Route route;
  return find_route(r, route) && r.give(route.length);
}

// Test code may run as nobody, whose id must not be taken for a handle.
template <class T>
T* own(Request r, Column<T>& column) {
  return r.self() != 0 ? column.find(r.self()) : nullptr;
}

SERVICE(Target) {
  Targets* targets = own(r, r.state.targets);
  return r.give(targets != nullptr ? targets->most_important(r.state.agents) : bhv_agent{0});
}

SERVICE(AddTarget) {
  if (r.self() == 0) return true;
  Targets* targets = r.state.targets.obtain(r.state.allocator, r.self());
  if (targets != nullptr) targets->add(r.state.agents, r[0], as_float(r[1]));
  return r.allocated(targets != nullptr);
}

SERVICE(RemoveTarget) {
  if (Targets* targets = own(r, r.state.targets)) targets->remove(r[0]);
  return true;
}

// ---- Groups

bool give_handle(Request r, uint64_t handle) { return r.allocated(handle != 0) && r.give(handle); }

SERVICE(NewGroup) {
  return r.state.groups.table().is_full() ? r.raise(Fault::TooMany) : give_handle(r, r.state.groups.create());
}
SERVICE(IsGroupAlive) { return r.give(r.state.groups.members(r[0]) != nullptr); }

SERVICE(DestroyGroup) {
  r.state.groups.destroy(r[0]);
  return true;
}

SERVICE(Join) {
  return !r.state.agents.find(r.self()).is_alive() || r.allocated(r.state.groups.join(r[0], r.self()));
}

SERVICE(Leave) {
  if (r.self() != 0) r.state.groups.leave(r[0], r.self());
  return true;
}

SERVICE(GroupSize) {
  const OrderedSet* members = r.state.groups.members(r[0]);
  return r.give(members != nullptr ? members->size() : 0);
}

SERVICE(IsMember) {
  const OrderedSet* members = r.state.groups.members(r[0]);
  return r.give(members != nullptr && members->contains(r[1]));
}

// ---- Boards

// The first two arguments are a board and one of its fields.
template <class Use>
bool with_board(Request r, Use use) {
  Boards::Board* board = r.state.boards.find(r[0]);
  return board != nullptr && r[1] < board->field_count() ? use(*board, size_t(r[1]))
                                                         : r.raise(Fault::NoBoard);
}

template <class Use>
bool with_map(Request r, Use use) {
  return with_board(r, [&](Boards::Board& board, size_t field) { return use(board.map(field)); });
}

size_t word_index(uint64_t word) { return word < vm::kMaxValueWords ? size_t(word) : 0; }

SERVICE(NewBoard) {
  if (r[0] >= r.state.module().boards.size()) return r.raise(Fault::NoBoard);
  if (r.state.boards.table().is_full()) return r.raise(Fault::TooMany);
  return give_handle(r, r.state.boards.create(uint32_t(r[0])));
}

SERVICE(DestroyBoard) {
  r.state.boards.destroy(r[0]);
  return true;
}

SERVICE(IsBoardAlive) { return r.give(r.state.boards.find(r[0]) != nullptr); }

SERVICE(GetField) {
  return with_board(
      r, [&](Boards::Board& board, size_t field) { return r.give(board.word(field, word_index(r[2]))); });
}

SERVICE(SetField) {
  return with_board(r, [&](Boards::Board& board, size_t field) {
    board.word(field, word_index(r[2])) = r[3];
    return true;
  });
}

SERVICE(GetEntry) {
  return with_map(r, [&](OrderedMap& map) {
    const vm::Words* value = map.find(r[2]);
    return r.give(value != nullptr ? (*value)[word_index(r[3])] : 0);
  });
}

SERVICE(SetEntry) {
  return with_map(r, [&](OrderedMap& map) {
    vm::Words* value = map.insert(r.state.allocator, r[2]);
    if (value != nullptr) (*value)[word_index(r[3])] = r[4];
    return r.allocated(value != nullptr);
  });
}

SERVICE(RemoveEntry) {
  return with_map(r, [&](OrderedMap& map) {
    map.remove(r[2]);
    return true;
  });
}

SERVICE(HasEntry) {
  return with_map(r, [&](OrderedMap& map) { return r.give(map.contains(r[2])); });
}

SERVICE(MapSize) {
  return with_map(r, [&](OrderedMap& map) { return r.give(map.size()); });
}

// ---- Copies for loops

bool copy_keys(Request r, const OrderedSet* map) {
  vm::Vector<uint64_t>& copies = r.activation.copies;
  const uint32_t begin = copies.size();
  if (map != nullptr) {
    if (!r.count_items(map->size()) ||
        !r.allocated(copies.reserve(r.world.allocator(), uint64_t{begin} + map->size())))
      return false;
    map->for_each_key([&](uint64_t key) { copies.push_reserved(key); });
  }
  return r.give(begin, copies.size());
}

SERVICE(CopyMembers) { return copy_keys(r, r.state.groups.members(r[0])); }

SERVICE(CopyKeys) {
  return with_map(r, [&](OrderedMap& map) { return copy_keys(r, &map); });
}

SERVICE(CopyTargets) {
  vm::Vector<uint64_t>& copies = r.activation.copies;
  const uint32_t begin = copies.size();
  if (Targets* targets = own(r, r.state.targets)) {
    for (const Targets::Target& target : targets->living(r.state.agents)) {
      if (!r.allocated(copies.push(r.world.allocator(), target.entity))) return false;
    }
  }
  return r.give(begin, copies.size());
}

SERVICE(CopiedItem) {
  const vm::Vector<uint64_t>& copies = r.activation.copies;
  return r[0] < copies.size() ? r.give(copies[size_t(r[0])]) : r.raise(Fault::OutOfRange);
}

SERVICE(DropCopies) {
  r.activation.copies.truncate(uint32_t(r[0]));
  return true;
}

// ---- Messages

SERVICE(SendToEntity) {
  return r.count_messages(1) && r.allocated(r.world.send(r.self(), r[0], uint32_t(r[1]), r.rest(2)));
}

SERVICE(SendToGroup) {
  const OrderedSet* members = r.state.groups.members(r[0]);
  return r.count_messages(members != nullptr ? std::max(members->size(), 1U) : 1) &&
         r.allocated(r.world.send_to_group(r.self(), r[0], uint32_t(r[1]), r.rest(2)));
}

Mailbox* mailbox_of(Request r) { return own(r, r.state.mailboxes); }

SERVICE(NextArrival) {
  const Mailbox* mailbox = mailbox_of(r);
  const uint32_t letter =
      mailbox != nullptr ? mailbox->next_arrival(uint32_t(r.state.ticks)) : Mailbox::kNoLetter;
  return r.give(letter, letter != Mailbox::kNoLetter ? mailbox->message_of(letter) : Mailbox::kNoLetter);
}

SERVICE(AdmitArrival) {
  Mailbox* mailbox = mailbox_of(r);
  if (mailbox == nullptr) return true;
  const uint32_t dropped = mailbox->admit(r.state.module().kinds[r.state.agents.kind_of(r.self())].mailbox);
  if (dropped != Mailbox::kNoLetter) r.world.report_drop(r.self(), mailbox->message_of(dropped));
  return true;
}

SERVICE(FindMessage) {
  const Mailbox* mailbox = mailbox_of(r);
  return r.give(mailbox != nullptr ? mailbox->find(uint32_t(r[0]), uint32_t(r[1])) : Mailbox::kNoLetter);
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
bool for_each_letter(Request r, Visit visit) {
  Mailbox* mailbox = mailbox_of(r);
  if (mailbox == nullptr) return true;
  if (!r.count_items(mailbox->arrived())) return false;
  const auto message = uint32_t(r[0]);
  for (uint32_t at = mailbox->find(message, 0); at != Mailbox::kNoLetter;
       at = mailbox->find(message, at + 1)) {
    visit(*mailbox, at);
  }
  return true;
}

SERVICE(CountMessages) {
  uint32_t count = 0;
  if (!for_each_letter(r, [&](Mailbox&, uint32_t) { ++count; })) return false;
  return r.give(count);
}

SERVICE(DiscardMessages) {
  return for_each_letter(r, [](Mailbox& mailbox, uint32_t letter) { mailbox.take(letter); });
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

// ---- The table

template <Service service>
bool runtime_service(vm::Context& context, uint32_t count) {
  return serve<service>(Request(context, count));
}

template <Service service>
bool test_service(vm::Context& context, uint32_t count) {
  auto& activation = static_cast<Activation&>(context);
  Inspector* inspector = activation.world->inspector();
  return inspector != nullptr ? inspector->serve(service, activation, count) : context.raise(Fault::Game);
}

void trace(vm::Context& context, uint32_t point) {
  const Request r(context, vm::kMaxValueWords);
  r.world.trace(r.self(), r.state.module().trace_points[point], r.value(0));
}

void sleep(vm::Context& context, int64_t until) {
  static_cast<Activation&>(context).world->sleep(context.agent, until);
}

template <Service Wanted>
constexpr vm::ServiceFunction function_of() {
  if constexpr (vm::is_for_tests(Wanted)) {
    return test_service<Wanted>;
  } else {
    return runtime_service<Wanted>;
  }
}

#define ENTRY(name, ...) function_of<Service::name>(),

constexpr vm::Helpers kHelpers{vm::settle, vm::take_rare_answer, vm::cancel, trace,
                               sleep,      {BHV_SERVICES(ENTRY)}};

}  // namespace

const vm::Helpers& helpers() { return kHelpers; }

}  // namespace bhv::runtime
