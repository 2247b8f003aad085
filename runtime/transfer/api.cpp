// The C API of transfers.
#include <cstddef>

#include "runtime/api/arguments.h"
#include "runtime/transfer/manifest.h"
#include "runtime/transfer/transfer.h"
#include "runtime/world/validate.h"

namespace {

namespace api = bhv::runtime::api;
namespace transfer = bhv::runtime::transfer;
using bhv::runtime::set_error;
using bhv::runtime::World;

constexpr size_t kSaveOptionsSize = offsetof(bhv_transfer_save_options, flags) + sizeof(uint32_t);
constexpr size_t kLoadOptionsSize = offsetof(bhv_transfer_load_options, flags) + sizeof(uint32_t);
constexpr uint32_t kSaveFlags = BHV_TRANSFER_WITHOUT_CODE | BHV_TRANSFER_HELD | BHV_TRANSFER_UNSHARED;

bool is_missing(const void* array, size_t size) { return array == nullptr && size > 0; }

std::span<const uint8_t> span_of(const void* bytes, size_t size) {
  return {static_cast<const uint8_t*>(bytes), size};
}

template <class Options>
bool read_options(const bhv_world* world, const Options* given, size_t first_size, uint32_t known_flags,
                  const char* function, Options& options) {
  bhv_error* error = &api::caller_of(world).error();
  if (!api::read_options(given, first_size, options)) {
    set_error(error, BHV_ERROR_ARGUMENT, "set the options' `size` to sizeof(%s_options)", function);
  } else if ((options.flags & ~known_flags) != 0) {
    set_error(error, BHV_ERROR_ARGUMENT, "%s was given a flag that it does not have", function);
  } else {
    return true;
  }
  return false;
}

bhv_result validated(const bhv_world* world, bhv_result result) {
  assert_valid(World::of(world));
  return result;
}

}  // namespace

bhv_result bhv_transfer_save(const bhv_world* world, const bhv_agent* agents, uint32_t count,
                             const bhv_transfer_save_options* options, bhv_write write, void* user) {
  if (world == nullptr || write == nullptr || is_missing(agents, count))
    return api::null_argument(world, __func__);
  bhv_transfer_save_options known;
  if (!read_options(world, options, kSaveOptionsSize, kSaveFlags, __func__, known) ||
      !api::is_idle(world, "agents cannot be saved"))
    return api::failure(world);
  if (is_missing(known.boards, known.board_count) || is_missing(known.groups, known.group_count))
    return api::null_argument(world, __func__);
  World& source = World::of(world);
  bhv::vm::Vector<uint8_t> bytes;
  if (transfer::export_agents(source, {agents, count}, known, bytes) != BHV_OK) return api::failure(world);
  bool is_written = false;
  source.executor.with_callbacks([&] { is_written = write(user, bytes.data(), bytes.size()) != 0; });
  return is_written
             ? BHV_OK
             : set_error(&source.executor.error(), BHV_ERROR_WRITE, "the game could not write the transfer");
}

bhv_result bhv_transfer_remove(bhv_world* world, const void* bytes, size_t size) {
  if (world == nullptr || is_missing(bytes, size)) return api::null_argument(world, __func__);
  if (!api::is_idle(world, "a transfer cannot be removed")) return api::failure(world);
  return validated(world, transfer::remove_agents(World::of(world), span_of(bytes, size)));
}

bhv_result bhv_transfer_list(const void* bytes, size_t size, bhv_transfer_item* items, uint32_t capacity,
                             uint32_t* count, bhv_error* error) {
  api::Listing listing(items, capacity, count);
  if (is_missing(bytes, size) || listing.usable() == nullptr) return api::null_argument(error, __func__);
  transfer::ManifestReader manifest;
  if (const bhv_result result = manifest.open(span_of(bytes, size), error); result != BHV_OK) return result;
  for (uint32_t index = 0; index < manifest.item_count; ++index) listing.add(manifest.next_item());
  return BHV_OK;
}

bhv_result bhv_transfer_load(bhv_world* world, const void* bytes, size_t size, bhv_transfer_item* items,
                             uint32_t count, const bhv_transfer_load_options* options) {
  if (world == nullptr || is_missing(bytes, size) || is_missing(items, count))
    return api::null_argument(world, __func__);
  bhv_transfer_load_options known;
  if (!read_options(world, options, kLoadOptionsSize, BHV_TRANSFER_SAME_CLOCK, __func__, known) ||
      !api::is_idle(world, "a transfer cannot be loaded"))
    return api::failure(world);
  return validated(world,
                   transfer::import_agents(World::of(world), span_of(bytes, size), {items, count}, known));
}

bhv_result bhv_transfer_redirect(bhv_world* world, const bhv_transfer_item* items, uint32_t count) {
  if (world == nullptr || is_missing(items, count)) return api::null_argument(world, __func__);
  if (!api::is_idle(world, "handles cannot be redirected")) return api::failure(world);
  return validated(world, transfer::redirect(World::of(world), {items, count}));
}
