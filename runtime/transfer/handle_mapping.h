// What the local handles of a transfer are in the world that loads it.
#pragma once

#include "runtime/transfer/manifest.h"
#include "runtime/world/exit_runner.h"

namespace bhv::runtime::transfer {

// As a walker it gives the world's handles. A local handle that it does not know becomes stale.
class HandleMapping final : public HandleWalker, public HandleTranslator {
 public:
  HandleMapping(State& world, const vm::Allocator& allocator, bhv_error& error)
      : world_(world), allocator_(allocator), error_(error) {}

  // Reads the manifest's items, and takes over the rows and handles that the game has put into `items`.
  bhv_result prepare(ManifestReader& manifest, std::span<const bhv_transfer_item> items);
  // For what is inside the transfer, once it has a place in the world.
  void set(bhv_handle_kind kind, uint64_t local, uint64_t handle);
  // The first failure of `set`, of a walk or of a translation.
  bhv_result result() const { return result_; }

  bool is_listed_agent(bhv_agent local) const {
    return handle_index(local) < agent_count_ && items_[handle_index(local)].local == local;
  }
  // Whether the local group only stands in for one that is outside.
  bool is_stand_in(uint64_t group) const { return stand_ins_.contains(group); }

  // Adds a loss for each board, group and extern value that the game has not mapped.
  void report_unmapped(LoadReport& report);
  void tell_new_handles(std::span<bhv_transfer_item> items);

  bhv_agent agent_for_game(bhv_agent agent) override { return map(BHV_HANDLE_AGENT, agent); }
  uint32_t row_for_game(bhv_agent agent) override {
    return is_listed_agent(agent) ? items_[handle_index(agent)].listed.row : BHV_NO_ROW;
  }
  void to_game(const vm::Module& module, uint32_t type, void* bytes) override {
    walk_bytes(module, type, bytes);
  }
  void from_game(const vm::Module& module, uint32_t type, void* bytes) override;

 private:
  struct Item {
    bhv_transfer_item listed;  // with the game's row
    uint64_t local;
    bool is_mapped;
  };

  uint64_t replace(bhv_handle_kind kind, uint64_t handle, vm::Text type) override;
  uint64_t local_of(bhv_handle_kind kind, uint64_t handle);
  uint64_t unused_stale_handle(bhv_handle_kind kind, uint64_t wanted);
  void put(OrderedMap& map, uint64_t key, uint64_t value);
  void allocated(bool succeeded);

  State& world_;
  const vm::Allocator& allocator_;
  bhv_error& error_;
  bhv_result result_ = BHV_OK;
  vm::Vector<Item> items_;
  uint32_t agent_count_ = 0;
  uint32_t local_count_ = 0;  // the items, and the handles that the game has given to old `exit` blocks
  uint32_t spare_indices_ = 0;
  OrderedMap handles_[kHandleKinds];  // by local handle
  OrderedMap locals_[kHandleKinds];   // the other way around, for what is outside
  OrderedSet stand_ins_;
  bool is_reversed_ = false;
};

}  // namespace bhv::runtime::transfer
