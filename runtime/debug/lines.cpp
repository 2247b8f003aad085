#include "runtime/debug/lines.h"

#include <optional>

#include "vm/abi/values.h"

namespace bhv::recorder {
namespace {

using runtime::AgentRef;
using vm::FieldRole;
using vm::ScopeKind;
using vm::TypeKind;

// Boards and groups have separate tables, so their handles can be equal. No handle has this bit.
constexpr uint64_t kIsGroup = uint64_t{1} << 31;
constexpr uint32_t kMostMembersShown = 256;

Value of_count(uint32_t count) { return {TypeKind::Float, 0, vm::to_word(float(count))}; }
Value of_text(std::string_view text) { return {.text = text}; }
Value of_agent(bhv_agent agent) { return {TypeKind::Entity, 0, agent}; }

std::optional<Line::Shape> shape_of(const vm::Scope& scope, uint32_t depth) {
  static_assert(int(ScopeKind::Behavior) == int(LineKind::Behavior) &&
                int(ScopeKind::Action) == int(LineKind::Action));
  const auto shape = [&](LineKind kind, uint32_t number, std::string_view name) {
    return Line::Shape{kind, depth, number, name, {}, scope.element};
  };
  if (runtime::is_shown(scope))
    return shape(LineKind(scope.kind), scope.kind == ScopeKind::Behavior ? scope.id : 0, scope.name);
  if (scope.kind == ScopeKind::Handler)
    return shape(LineKind::Part, uint32_t(PartKind::Interrupt), "interrupt");
  if (const auto part = scope.kind == ScopeKind::Part ? part_kind_of(scope.name) : std::nullopt)
    return shape(LineKind::Part, uint32_t(*part), scope.name);
  return std::nullopt;
}

}  // namespace

bool Lines::add(const vm::Allocator& allocator, const Line& line) {
  const uint64_t* const old_words = words_.begin();
  if (!lines_.reserve(allocator, uint64_t{size()} + 1) || !words_.append(allocator, line.value.record))
    return false;
  lines_.push_reserved(line);
  // If the words have moved, every record must follow them.
  const uint32_t first = words_.begin() != old_words ? 0 : size() - 1;
  const uint64_t* end = words_.end();
  for (uint32_t index = size(); index-- > first;) {
    vm::Value& record = lines_[index].value.record;
    end -= record.size();
    record = {end, record.size()};
  }
  return true;
}

bool Lines::add_handles(const vm::Allocator& allocator, runtime::OrderedSet& handles) const {
  return std::all_of(begin(), end(), [&](const Line& line) {
    const TypeKind kind = line.value.kind;
    return (kind != TypeKind::Board && kind != TypeKind::Group) ||
           handles.add(allocator, line.value.word | (kind == TypeKind::Group ? kIsGroup : 0));
  });
}

LineWriter::LineWriter(runtime::State& state, const vm::Allocator& allocator, Lines& lines)
    : state_(state), module_(state.module()), allocator_(allocator), lines_(lines) {
  lines.clear();
}

void LineWriter::add(const Line::Shape& shape, const Value& value) {
  failed_ = !lines_.add(allocator_, {shape, value}) || failed_;
}

// ---- An agent. What comes and goes stands last, which keeps the splices short.

void LineWriter::inputs(AgentRef agent, const runtime::Bindings& bindings) {
  bindings.for_each_input(agent.kind, agent.header().row, [&](uint32_t index, const void* address) {
    const vm::Input& input = module_.inputs[index];
    add({LineKind::Input, 0, 0, input.name},
        Value::of(module_, input.type, buffer_.read(module_.types[input.type], address)));
  });
}

void LineWriter::inputs_as_in(const Lines& earlier) {
  for (const Line& line : earlier) {
    if (line.shape.kind == LineKind::Input) add(line.shape, line.value);
  }
}

void LineWriter::agent(AgentRef agent) {
  fields(agent);
  surroundings(agent.id());
  if (!agent.is_going()) return add({LineKind::Status, 0, 0, "stopped"});
  if (state_.clocks.timing(agent.id()).is_paused) add({LineKind::Status, 0, 0, "paused"});
  scope(runtime::Cursor::root(module_, agent), 0);
}

void LineWriter::fields(AgentRef agent) {
  for (const uint32_t index : module_.kinds[agent.kind].fields) {
    const vm::Field& field = module_.fields[index];
    if (!vm::is_declared_by_user(field.role)) continue;
    const Value value = Value::of(module_, field.type, state_.own_field(agent, index, buffer_));
    if (vm::is_variable(field.role)) {
      add({LineKind::Variable, 0, 0, field.name}, value);
    } else if (field.role == FieldRole::Descriptor) {
      add({LineKind::Trait, 0, 0, field.name}, value);
    } else if (value.word != 0) {
      const uint32_t number = uint32_t(field.role) - uint32_t(FieldRole::Descriptor);
      add({LineKind::Trait, 0, number, kTraitNames[number]}, value);
    }
  }
}

void LineWriter::surroundings(bhv_agent agent) {
  const runtime::Placement* placement = state_.places.find(agent);
  const runtime::Place place = placement != nullptr ? placement->seen : runtime::Place();
  if (state_.levels->if_present(place.node) != 0)
    add({LineKind::Place, 0, 0, "here"}, {TypeKind::Node, 0, place.node});
  if (const auto& [x, y, z] = place.position; place.node != 0 || x != 0 || y != 0 || z != 0) {
    const auto words = runtime::words_of(place.position);
    add({LineKind::Place, 0, 0, "position"}, {TypeKind::Record, Value::kPosition, 0, words});
  }
  if (const runtime::Targets* own = state_.targets.find(agent)) {
    // Asking for the living ones forgets the others, and recording must change nothing.
    runtime::Targets targets = *own;
    for (const auto& target : targets.living(state_.agents)) {
      add({LineKind::Target, 0, 0, "target", of_agent(target.entity)},
          {TypeKind::Float, 0, vm::to_word(target.importance)});
    }
  }
  const runtime::Mailbox* mailbox = state_.mailboxes.find(agent);
  for (uint32_t index = 0; mailbox != nullptr && index < mailbox->arrived(); ++index) {
    const runtime::Mailbox::Entry& entry = mailbox->entries()[index];
    if (!entry.is_taken)
      add({LineKind::Message, 0, 0, module_.messages[entry.message].name}, of_agent(mailbox->word(index, 0)));
  }
}

// A scope without a line gives its slots to the one around it.
void LineWriter::scope(const runtime::Cursor& at, uint32_t depth) {
  if (const auto shape = shape_of(*at.scope, depth)) {
    add(*shape, of_text(at.scope->variant));
    ++depth;
  }
  for (const vm::Slot& slot : at.scope->slots) {
    const vm::Value words = buffer_.read(module_.types[slot.type], at.frame + slot.offset);
    const Value value = Value::of(module_, slot.type, words);
    if (at.scope->kind == ScopeKind::Action) {
      add({LineKind::Argument, depth, 0, ""}, value);
    } else if (slot.kind == vm::SlotKind::Local) {
      add({depth > 0 ? LineKind::Local : LineKind::Variable, depth, 0, slot.name}, value);
    } else if (slot.kind == vm::SlotKind::Timer && depth > 0 && vm::as_duration(words[0]) >= 0) {
      add({LineKind::Timer, depth, 0, slot.name}, value);
    }
  }
  at.for_each_live_part([&](const runtime::Cursor& part) { scope(part, depth); });
}

// ---- Boards and groups

void LineWriter::shared(const runtime::OrderedSet* held) {
  if (held != nullptr) most_members_ = kMostMembersShown;
  auto& boards = state_.boards.table();
  const auto& groups = state_.groups.table();
  for (runtime::Boards::Board& each : boards.declared) board(each, true);
  for (uint32_t index = 0; held == nullptr && index < boards.made.size(); ++index) {
    if (boards.made[index].is_live) board(boards.made[index].item, false);
  }
  for (uint32_t index = 0; index < groups.declared.size(); ++index)
    group(module_.groups[index].name, groups.declared[index]);
  for (uint32_t index = 0; held == nullptr && index < groups.made.size(); ++index) {
    if (groups.made[index].is_live) group("", groups.made[index].item);
  }
  if (held == nullptr) return;
  held->for_each_key([&](uint64_t key) {
    const uint64_t handle = key & ~kIsGroup;
    if (runtime::is_declared_handle(handle)) return;
    if (const runtime::Members* members = key != handle ? state_.groups.members(handle) : nullptr)
      group("", *members);
    if (runtime::Boards::Board* found = key == handle ? state_.boards.find(handle) : nullptr)
      board(*found, false);
  });
}

void LineWriter::board(runtime::Boards::Board& board, bool is_declared) {
  const vm::Board& type = module_.boards[board.type()];
  add({LineKind::Board, 0, 0, type.name}, of_text(is_declared ? "" : "new"));
  for (uint32_t index = 0; index < type.fields.size(); ++index) {
    const vm::BoardField& field = type.fields[index];
    const runtime::OrderedMap* map = state_.boards.map(board, index);
    if (map == nullptr) {
      add({LineKind::Field, 1, 0, field.name},
          Value::of(module_, field.type, state_.boards.value(board, index)));
      continue;
    }
    if (map->size() == 0) add({LineKind::Field, 1, 0, field.name}, of_text("empty"));
    if (map->size() > most_members_) {
      add({LineKind::Field, 1, 0, field.name}, of_text("too many entries to show"));
      continue;
    }
    map->for_each([&](uint64_t key, vm::Value value) {
      add({LineKind::Field, 1, 0, field.name, Value::of(module_, field.key, {&key, 1})},
          Value::of(module_, field.type, value));
    });
  }
}

void LineWriter::group(std::string_view name, const runtime::Members& members) {
  add({LineKind::Group, 0, 0, name.empty() ? "group" : name}, of_text(name.empty() ? "new" : ""));
  if (members.size() > most_members_)
    return add({LineKind::Field, 1, 0, "members"}, of_count(members.size()));
  members.for_each([&](bhv_agent member) { add({LineKind::Member, 1, 0, ""}, of_agent(member)); });
}

}  // namespace bhv::recorder
