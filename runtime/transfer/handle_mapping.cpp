#include "runtime/transfer/handle_mapping.h"

namespace bhv::runtime::transfer {

bhv_result HandleMapping::prepare(ManifestReader& manifest, std::span<const bhv_transfer_item> items) {
  if (items.size() != manifest.item_count)
    return set_error(&error_, BHV_ERROR_ARGUMENT, "the transfer has %u items, but %zu were given",
                     manifest.item_count, items.size());
  if (!items_.reserve(allocator_, items.size())) return out_of_memory(&error_);
  LocalHandles local_handles;
  for (const bhv_transfer_item& given : items) {
    bhv_transfer_item listed = manifest.next_item();
    if (given.kind != listed.kind || given.status != listed.status || given.old_handle != listed.old_handle)
      return set_error(&error_, BHV_ERROR_ARGUMENT, "item %u is not the one that bhv_transfer_list gives",
                       items_.size());
    if (is_moved_agent(listed) && given.row == BHV_NO_ROW)
      return set_error(&error_, BHV_ERROR_ARGUMENT, "item %u, which was agent #%u, needs a row",
                       items_.size(), spawn_number(listed.old_handle));
    listed.row = given.row;
    const uint64_t local = local_handles.next(listed);
    const bool is_inside = listed.status == BHV_TRANSFER_INSIDE;
    const bool is_mapped = !is_inside && given.handle != listed.handle;
    items_.push_reserved({listed, local, is_mapped});
    agent_count_ += is_moved_agent(listed) ? 1 : 0;
    const bool is_left = !is_inside && !is_mapped && listed.kind != BHV_HANDLE_EXTERN;
    const uint64_t handle = is_mapped ? given.handle : listed.handle;
    const uint64_t own = is_left ? unused_stale_handle(listed.kind, handle) : handle;
    set(listed.kind, local, own);
    if (is_mapped || is_left) put(locals_[listed.kind], own, local);
    if (listed.kind == BHV_HANDLE_GROUP && !is_inside) allocated(stand_ins_.add(allocator_, local));
  }
  local_count_ = items_.size();
  return result_;
}

// All worlds give the same ids. So a handle that became stale in an earlier move can be the stale form of one
// that is left behind now, and the two must not become one key of a map.
uint64_t HandleMapping::unused_stale_handle(bhv_handle_kind kind, uint64_t wanted) {
  while (locals_[kind].find(wanted) != nullptr)
    wanted = stale_form(kind, wanted >> 32 << 32 | ++spare_indices_);
  return wanted;
}

void HandleMapping::allocated(bool succeeded) {
  if (!succeeded && result_ == BHV_OK) result_ = out_of_memory(&error_);
}

void HandleMapping::put(OrderedMap& map, uint64_t key, uint64_t value) {
  uint64_t* entry = map.insert(allocator_, key);
  allocated(entry != nullptr);
  if (entry != nullptr) *entry = value;
}

void HandleMapping::set(bhv_handle_kind kind, uint64_t local, uint64_t handle) {
  put(handles_[kind], local, handle);
}

uint64_t HandleMapping::replace(bhv_handle_kind kind, uint64_t handle, vm::Text type) {
  if (is_reversed_) return local_of(kind, handle);
  const uint64_t* found = handles_[kind].find(handle);
  if (found == nullptr) return stale_form(kind, handle);
  const Boards::Board* board =
      kind == BHV_HANDLE_BOARD && !type.empty() ? world_.boards.find(*found) : nullptr;
  const vm::Text actual = board != nullptr ? world_.module().boards[board->type()].name : type;
  if (actual == type) return *found;
  if (result_ == BHV_OK)
    result_ = set_error(&error_, BHV_ERROR_TYPE, "a board of type `%s` is mapped to one of type `%s`",
                        c_string(type), c_string(actual));
  return stale_form(kind, handle);
}

// ---- For the `exit` blocks of an old program

void HandleMapping::from_game(const vm::Module& module, uint32_t type, void* bytes) {
  is_reversed_ = true;
  walk_bytes(module, type, bytes);
  is_reversed_ = false;
}

// A handle that the manifest lacks counts as one more item that is outside.
uint64_t HandleMapping::local_of(bhv_handle_kind kind, uint64_t handle) {
  if (const uint64_t* known = locals_[kind].find(handle)) return *known;
  const uint64_t local = LocalHandles::outside(local_count_++);
  set(kind, local, handle);
  put(locals_[kind], handle, local);
  return local;
}

// ---- Telling the game

void HandleMapping::report_unmapped(LoadReport& report) {
  static constexpr const char* kNouns[kHandleKinds] = {"", "board", "group", "value of type"};
  for (const Item& item : items_) {
    const bhv_transfer_item& listed = item.listed;
    if (item.is_mapped || listed.status != BHV_TRANSFER_OUTSIDE || listed.kind == BHV_HANDLE_AGENT) continue;
    allocated(
        report.resets.push(report.allocator, {BHV_RESET_DROPPED,
                                              kNouns[listed.kind],
                                              {},
                                              listed.kind == BHV_HANDLE_GROUP ? "new group" : listed.name,
                                              "is outside the transfer, and the game has not mapped it"}));
  }
}

void HandleMapping::tell_new_handles(std::span<bhv_transfer_item> items) {
  for (uint32_t index = 0; index < items_.size(); ++index) {
    const Item& item = items_[index];
    if (item.listed.status == BHV_TRANSFER_INSIDE) items[index].handle = map(item.listed.kind, item.local);
  }
}

}  // namespace bhv::runtime::transfer
