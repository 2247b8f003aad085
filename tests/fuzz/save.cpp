// Forged saves, after a byte that chooses the program and the bindings. One that is refused changes nothing,
// and one that loads gives a world that plays on and saves again.
#include "tests/fuzz/host.h"
#include "tests/fuzz/samples.h"

namespace bhv::fuzz {
namespace {

const bhv_program* program_for(uint8_t choice) { return scenes()[choice / 4 % scenes().size()].get(); }
uint32_t flags_for(uint8_t choice) { return choice & (BHV_KEEP_RUNNING | BHV_INDEPENDENT); }

void run(Input input) {
  if (input.empty()) return;
  Host host(program_for(input[0]), flags_for(input[0]));
  host.counts_runs = (flags_for(input[0]) & BHV_KEEP_RUNNING) == 0;
  host.populate();
  const uint64_t before = host.hash();
  if (host.load(sealed(input.subspan(1))) != BHV_OK) {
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
    all.push_back(host.save());
    all.back().insert(all.back().begin(), uint8_t(choice));
  }
  return all;
}

}  // namespace

const Target kSave{"save", run, seeds};

}  // namespace bhv::fuzz
