#include "runtime/transfer/handle_walker.h"

#include "runtime/state/scopes.h"
#include "vm/abi/values.h"

namespace bhv::runtime::transfer {
namespace {

bool is_handle(vm::TypeKind kind) {
  using enum vm::TypeKind;
  return kind == Entity || kind == Board || kind == Group || kind == Extern;
}

}  // namespace

uint64_t HandleWalker::map(bhv_handle_kind kind, uint64_t handle, vm::Text type) {
  const bool is_shared = kind == BHV_HANDLE_BOARD || kind == BHV_HANDLE_GROUP;
  return handle == 0 || (is_shared && is_declared_handle(handle)) ? handle : replace(kind, handle, type);
}

uint64_t HandleWalker::map(const vm::Type& type, uint64_t word) {
  switch (type.kind) {
    case vm::TypeKind::Entity: return map(BHV_HANDLE_AGENT, word);
    case vm::TypeKind::Board: return map(BHV_HANDLE_BOARD, word, type.name);
    case vm::TypeKind::Group: return map(BHV_HANDLE_GROUP, word);
    case vm::TypeKind::Extern: return map(BHV_HANDLE_EXTERN, word, type.name);
    default: return word;
  }
}

void HandleWalker::walk_bytes(const vm::Module& module, uint32_t type, void* bytes) {
  vm::for_each_scalar(module.types[type], bytes, [&](const vm::Scalar& scalar, uint32_t offset) {
    if (!is_handle(scalar.kind)) return;
    uint8_t* address = static_cast<uint8_t*>(bytes) + offset + scalar.offset;
    const auto handle = vm::read<uint64_t>(address);
    if (const uint64_t mapped = map(module.types[scalar.type], handle); mapped != handle)
      vm::write(address, mapped);
  });
}

// Mailboxes and maps show their words only as constants, since a turn never changes them in place.
void HandleWalker::walk_words(const vm::Module& module, uint32_t type, const uint64_t* value) {
  auto* word = const_cast<uint64_t*>(value);
  if (module.types[type].is_indirect) return walk_bytes(module, type, word);
  for (const vm::Scalar& scalar : module.types[type].scalars) {
    if (const uint64_t mapped = map(module.types[scalar.type], *word); mapped != *word) *word = mapped;
    ++word;
  }
}

void HandleWalker::walk_message(const vm::Module& module, uint32_t message, vm::Value words) {
  auto& sender = const_cast<uint64_t&>(words[0]);
  if (const uint64_t mapped = map(BHV_HANDLE_AGENT, sender); mapped != sender) sender = mapped;
  // Bytecode can send too few words, and the missing fields then read as zero.
  vm::Value rest = words.subspan(1);
  for (const vm::Parameter& field : module.messages[message].fields) {
    if (module.word_count_of(field.type) > rest.size()) break;
    walk_words(module, field.type, rest.data());
    rest = rest.subspan(module.word_count_of(field.type));
  }
}

void HandleWalker::walk_mail(const vm::Module& module, const Mailbox& mailbox) {
  for (uint32_t index = 0; index < mailbox.entries().size(); ++index) {
    const Mailbox::Entry& entry = mailbox.entries()[index];
    if (!entry.is_taken && !(entry.is_shared && has_walked_payloads_))
      walk_message(module, entry.message, mailbox.words(index));
  }
}

void HandleWalker::walk_payloads(State& state) {
  state.mailboxes.payloads.for_each(
      [&](uint32_t message, vm::Value words) { walk_message(state.module(), message, words); });
  has_walked_payloads_ = true;
}

void HandleWalker::walk_agent(State& state, AgentRef agent) {
  const vm::Module& module = state.module();
  const vm::Kind& kind = module.kinds[agent.kind];
  for (const uint32_t field : kind.fields)
    walk_bytes(module, module.fields[field].type, agent.block + module.fields[field].offset);
  if (const UnusedFields* unused = state.unused_fields.find(agent.id())) {
    unused->for_each_field(
        [&](uint32_t field) { walk_words(module, module.fields[field].type, unused->find(field)); });
  }
  const auto walk_slots = [&](vm::Table<vm::Slot> slots, uint8_t* frame) {
    for (const vm::Slot& slot : slots) walk_bytes(module, slot.type, frame + slot.offset);
  };
  if (!agent.is_going()) walk_slots(module.argument_slots(kind), state.frame_of(agent));
  for_each_live_scope(module, agent,
                      [&](const Cursor& at, Surroundings) { walk_slots(at.scope->slots, at.frame); });
  if (const Mailbox* mailbox = state.mailboxes.find(agent.id())) walk_mail(module, *mailbox);
  if (const Inbox* inbox = state.inboxes.find(agent.id())) walk_mail(module, inbox->messages);
}

void HandleWalker::walk_board(State& state, const Boards::Board& board) {
  const vm::Module& module = state.module();
  for (uint32_t index = 0; index < board.field_count(); ++index) {
    const uint32_t type = module.boards[board.type()].fields[index].type;
    if (const OrderedMap* entries = state.boards.map(board, index)) {
      entries->for_each([&](uint64_t, vm::Value value) { walk_words(module, type, value.data()); });
    } else {
      walk_words(module, type, state.boards.value(board, index).data());
    }
  }
}

bool HandleWalker::map_keys(const vm::Type& key, const OrderedMap& from, OrderedMap& to,
                            const vm::Allocator& allocator) {
  bool has_memory = true;
  from.for_each([&](uint64_t old_key, vm::Value value) {
    uint64_t* entry = has_memory ? to.insert(allocator, map(key, old_key)) : nullptr;
    has_memory = entry != nullptr;
    if (has_memory) std::copy(value.begin(), value.end(), entry);
  });
  return has_memory;
}

}  // namespace bhv::runtime::transfer
