// Replaces some handles wherever a world holds them.
#include "runtime/transfer/handle_walker.h"
#include "runtime/transfer/transfer.h"

namespace bhv::runtime::transfer {
namespace {

class Redirection final : HandleWalker {
 public:
  explicit Redirection(World& world)
      : state_(*world.state), allocator_(world.allocator()), error_(world.executor.error()) {}

  // All that can fail comes first.
  bhv_result run(std::span<const bhv_transfer_item> items) {
    for (const bhv_transfer_item& item : items) {
      if (add(item) != BHV_OK) return error_.code;
    }
    if (!rebuild_maps()) return out_of_memory(&error_);
    for (NewMap& each : new_maps_) std::swap(*each.place, each.entries);
    for_each_board(state_, [&](uint64_t, const Boards::Board& board) { walk_board(state_, board); });
    walk_payloads(state_);
    state_.agents.for_each([&](AgentRef agent) {
      if (agent.life() == vm::Life::Gone) return;
      walk_agent(state_, agent);
      if (Targets* targets = state_.targets.find(agent.id())) walk_targets(*targets);
    });
    state_.wake_all();
    return BHV_OK;
  }

 private:
  struct NewMap {
    OrderedMap* place;
    OrderedMap entries;
  };

  bhv_result add(const bhv_transfer_item& item) {
    if (uint32_t(item.kind) >= kHandleKinds)
      return set_error(&error_, BHV_ERROR_ARGUMENT, "%d is no kind of handle", item.kind);
    // An item that nobody has mapped must not make the world's own handles stale.
    if (item.kind == BHV_HANDLE_EXTERN || item.handle == stale_form(item.kind, item.old_handle))
      return BHV_OK;
    uint64_t* entry = handles_[item.kind].insert(allocator_, item.old_handle);
    if (entry == nullptr) return out_of_memory(&error_);
    *entry = item.handle;
    return BHV_OK;
  }

  uint64_t replace(bhv_handle_kind kind, uint64_t handle, vm::Text type) override {
    const uint64_t* found = handles_[kind].find(handle);
    if (found == nullptr) return handle;
    // A variable of one board type must not come to hold a board of another.
    const Boards::Board* board = kind == BHV_HANDLE_BOARD ? state_.boards.find(*found) : nullptr;
    return board == nullptr || state_.module().boards[board->type()].name == type ? *found : handle;
  }

  // For each map that has a key to replace.
  bool rebuild_maps() {
    bool has_memory = true;
    for_each_board(state_, [&](uint64_t, const Boards::Board& board) {
      for_each_map(state_, board, [&](const vm::BoardField& field, OrderedMap& entries) {
        const vm::Type& type = state_.module().types[field.key];
        bool is_changed = false;
        entries.for_each_key([&](uint64_t key) { is_changed = is_changed || map(type, key) != key; });
        if (!is_changed) return;
        has_memory = has_memory && new_maps_.push(allocator_, {&entries, OrderedMap(entries.width())}) &&
                     map_keys(type, entries, new_maps_.back().entries, state_.allocator);
      });
    });
    return has_memory;
  }

  void walk_targets(Targets& targets) {
    Targets mapped;
    for (const Targets::Target& each : targets.living(state_.agents))
      mapped.add(state_.agents, map(BHV_HANDLE_AGENT, each.entity), each.importance);
    targets = mapped;
  }

  State& state_;
  const vm::Allocator& allocator_;
  bhv_error& error_;
  OrderedMap handles_[kHandleKinds];
  vm::Vector<NewMap> new_maps_;
};

}  // namespace

bhv_result redirect(World& world, std::span<const bhv_transfer_item> items) {
  return Redirection(world).run(items);
}

}  // namespace bhv::runtime::transfer
