#include "examples/shared/run.h"

#include <cinttypes>
#include <cstdio>
#include <thread>

#include "examples/shared/window.h"

namespace games {
namespace {

// Gives whether no agent faulted.
bool play_headless(const Product& product, const Options& options) {
  const Behaviors behaviors = load_behaviors(options.program_path, options.uses_jit);
  std::vector<Count> totals;
  size_t faults = 0;
  uint64_t hash = 0;
  Debugging debugging(options);
  for (uint64_t match = 0; match < options.matches; ++match) {
    const uint64_t seed = options.seed + match;
    const std::unique_ptr<Game> game = product.start(behaviors, seed, options.variant);
    if (match == 0 && !options.record_path.empty()) game->record(options.record_path, options.source_path);
    debugging.open(*game);
    while (!game->is_over()) {
      if (debugging.serve()) game->step({});
      if (options.is_debugged) std::this_thread::sleep_for(kTick);
    }
    debugging.close();
    game->end_recording();

    std::printf("seed %" PRIu64 ", %.1f s, %016" PRIx64 ": %s\n", seed, game->seconds(), game->hash(),
                game->status().c_str());
    for (const std::string& fault : game->faults()) std::fprintf(stderr, "%s\n", fault.c_str());
    faults += game->faults().size();
    hash = hash_of(std::to_string(hash) + " " + std::to_string(game->hash()));
    std::vector<Count> counts = game->counts();
    for (size_t index = 0; index < totals.size(); ++index) counts[index].value += totals[index].value;
    totals = std::move(counts);
  }
  std::printf("\nmatches: %" PRIu64 "\n", options.matches);
  for (const Count& total : totals) std::printf("%s: %" PRId64 "\n", total.name.c_str(), total.value);
  std::printf("faults: %zu\nhash: %016" PRIx64 "\n", faults, hash);
  return faults == 0;
}

int run_with(const Product& product, const Options& options) {
  if (options.wants_help) {
    std::fputs(usage(product).c_str(), stdout);
    return 0;
  }
  if (!options.screenshot_path.empty()) {
    Session session(product, options);
    write_file(options.screenshot_path, picture_of(session.scene()));
    session.game().end_recording();
  } else if (!options.is_headless) {
    Session session(product, options);
    play_in_window(session, product.name);
    session.game().end_recording();
  }
  return !options.is_headless || play_headless(product, options) ? 0 : 1;
}

}  // namespace

int run(Product (*describe)(), int argc, char** argv) {
  try {
    const Product product = describe();
    return run_with(product, parse_options(product, {argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 2;
  }
}

}  // namespace games
