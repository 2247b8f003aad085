// Forged saves and transfers, after a byte that chooses the program and the bindings. One that is refused
// changes nothing, and one that loads gives a world that plays on and saves again.
#include <algorithm>

#include "bhv/transfer.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/samples.h"
#include "vm/bytecode/format.h"
#include "vm/support/leb128.h"

namespace bhv::fuzz {
namespace {

const bhv_program* program_for(uint8_t choice) { return scenes()[choice / 4 % scenes().size()].get(); }
uint32_t flags_for(uint8_t choice) { return choice & (BHV_KEEP_RUNNING | BHV_INDEPENDENT); }

bool is_transfer(Input bytes) { return bytes.size() >= vm::kFileHeaderSize && bytes[3] == 'T'; }

// Repairs both parts. The save begins at its signature, and the third number of the manifest is its size.
Bytes sealed_transfer(Input bytes) {
  static constexpr uint8_t kSignature[] = {0x89, 'B', 'H', 'S'};
  const Input manifest(bytes.begin(), std::ranges::search(bytes, kSignature).begin());
  const Bytes save = sealed(bytes.subspan(manifest.size()));
  if (manifest.size() < vm::kFileHeaderSize) return {bytes.begin(), bytes.end()};
  size_t position = vm::kFileHeaderSize;
  for (int count = 0; count < 2; ++count) vm::read_leb128(manifest, position);
  Bytes all(manifest.begin(), manifest.begin() + ptrdiff_t(position));
  vm::read_leb128(manifest, position);
  vm::write_leb128(save.size(), [&](uint8_t byte) { all.push_back(byte); });
  all.insert(all.end(), manifest.begin() + ptrdiff_t(position), manifest.end());
  all = sealed(all);
  all.insert(all.end(), save.begin(), save.end());
  return all;
}

// It treats the transfer as one that comes back to its own world, with every second outside handle mapped.
bhv_result load_transfer(Host& host, const Bytes& bytes) {
  std::vector<bhv_transfer_item> items(bytes.size());
  uint32_t count = 0;
  bhv_transfer_list(bytes.data(), bytes.size(), items.data(), uint32_t(items.size()), &count, nullptr);
  for (uint32_t index = 0; index < count; ++index) {
    items[index].row = items[index].old_row % Host::kRows;
    if (index % 2 == 0) items[index].handle = items[index].old_handle;
  }
  const bhv_transfer_load_options options{sizeof options, [](void*, const bhv_reset*) {}, nullptr,
                                          scenes()[0].get(),
                                          bytes.size() % 2 != 0 ? uint32_t{BHV_TRANSFER_SAME_CLOCK} : 0};
  const bhv_result result =
      bhv_transfer_load(host.world, bytes.data(), bytes.size(), items.data(), count, &options);
  if (result != BHV_OK) return result;
  check(bhv_transfer_redirect(host.world, items.data(), count) == BHV_OK,
        "a transfer's items can be redirected");
  // Its old ids may be those of other agents here.
  bhv_transfer_remove(host.world, bytes.data(), bytes.size());
  return BHV_OK;
}

Bytes transfer_of(const Host& host, uint32_t flags) {
  const std::vector<bhv_agent> agents = host.agents();
  const bhv_transfer_save_options options{.size = sizeof options, .flags = flags};
  Bytes bytes;
  check(bhv_transfer_save(host.world, agents.data(), uint32_t(agents.size() * 2 / 3), &options, append,
                          &bytes) == BHV_OK,
        "any agents can be saved");
  return bytes;
}

void run(Input input) {
  if (input.empty()) return;
  Host host(program_for(input[0]), flags_for(input[0]));
  host.counts_runs = (flags_for(input[0]) & BHV_KEEP_RUNNING) == 0;
  host.populate();
  const uint64_t before = host.hash();
  const Input bytes = input.subspan(1);
  if ((is_transfer(bytes) ? load_transfer(host, sealed_transfer(bytes)) : host.load(sealed(bytes))) !=
      BHV_OK) {
    check(host.hash() == before, "a refused save changes nothing");
    return;
  }
  host.play(3);
  host.populate();
  const std::vector<bhv_agent> agents = host.agents();
  if (!agents.empty()) bhv_despawn(host.world, agents[0]);
  host.play(1);
  const uint64_t hash = host.hash();
  check(host.load(host.save()) == BHV_OK, "a world's own save loads");
  check(host.counts_runs || host.hash() == hash, "a save loads as it was");
  // A forged world may hold a board in a variable of another type, or have used up its spawn numbers.
  const bhv_result moved =
      load_transfer(host, transfer_of(host, BHV_TRANSFER_UNSHARED | BHV_TRANSFER_WITHOUT_CODE));
  check(moved == BHV_OK || moved == BHV_ERROR_TYPE || moved == BHV_ERROR_TOO_LARGE,
        "a world's own transfer loads");
}

std::vector<Bytes> seeds() {
  std::vector<Bytes> all{read_bytes(BHV_SOURCE_DIR "/tests/compatibility/version1/village.save")};
  all[0].insert(all[0].begin(), uint8_t(scenes().size() * 4 - 1));
  for (size_t choice = 0; choice < scenes().size() * 4; ++choice) {
    Host host(program_for(uint8_t(choice)), flags_for(uint8_t(choice)));
    host.populate();
    host.play(int(choice) + 1);
    const std::vector<bhv_agent> agents = host.agents();
    bhv_set_listening(host.world, agents[0], 1);
    bhv_set_paused(host.world, agents[1], 1);
    bhv_set_pace(host.world, agents[2], 2);
    bhv_set_link_open(host.world, 1, 2, 0);
    bhv_despawn(host.world, agents[3]);
    host.play(2);
    const Bytes with_code = transfer_of(host, BHV_TRANSFER_HELD);
    // The last goes to the next program, and so through a patch.
    for (const auto& [bytes, reader] :
         {std::pair{host.save(), choice},
          {transfer_of(host, BHV_TRANSFER_WITHOUT_CODE | uint32_t(choice % 4 * 2)), choice},
          {with_code, choice + 4}}) {
      all.push_back(bytes);
      all.back().insert(all.back().begin(), uint8_t(reader));
    }
  }
  return all;
}

}  // namespace

const Target kSave{"save", run, seeds};

}  // namespace bhv::fuzz
