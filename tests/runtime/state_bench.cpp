// bhv-state-bench FILE KIND COUNT: times checkpoints, hashes, saves and reloads of a world with that many
// agents, beside a memcpy of as many bytes as the checkpoint has. Inputs are zero, and actions take five
// calls.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

#include "bhv/compiler.h"

namespace {

void check(bhv_result result, const char* message) {
  if (result == BHV_OK) return;
  std::fprintf(stderr, "bhv-state-bench: %s\n", message);
  std::exit(1);
}

bhv_program* compile(const char* path) {
  bhv_error error{};
  bhv_compilation* compilation = nullptr;
  check(bhv_compile(path, nullptr, &compilation, &error), error.message);
  size_t size = 0;
  const void* bytes = bhv_compilation_bytecode(compilation, &size);
  bhv_program* program = nullptr;
  check(bhv_program_load(bytes, size, nullptr, &program, &error), error.message);
  bhv_compilation_destroy(compilation);
  return program;
}

bhv_world* create_world(const bhv_program* program, size_t* bytes_in_use) {
  bhv_allocator allocator{.user = bytes_in_use};
  allocator.allocate = [](void* user, size_t size) {
    *static_cast<size_t*>(user) += size;
    return std::malloc(size);
  };
  allocator.release = [](void* user, void* memory, size_t size) {
    *static_cast<size_t*>(user) -= size;
    std::free(memory);
  };
  const bhv_world_options options{.size = sizeof options, .allocator = &allocator};
  bhv_world* world = nullptr;
  bhv_error error{};
  check(bhv_world_create(program, &options, &world, &error), error.message);

  static constexpr bhv_value kZero{.reserved = {}};
  const bhv_callback act = [](void*, const bhv_call* call) -> bhv_answer {
    return ++*static_cast<uint8_t*>(call->scratch) < 5 ? BHV_RUNNING : BHV_SUCCESS;
  };
  const bhv_callback answer = [](void*, const bhv_call*) -> bhv_answer { return BHV_SUCCESS; };
  const auto bind_each = [&](bhv_declaration_kind kind, auto bind) {
    for (uint32_t at = 0; const char* each = bhv_program_declaration(program, kind, at); ++at)
      check(bind(each), bhv_world_error(world));
  };
  bind_each(BHV_DECLARED_INPUT, [&](const char* it) { return bhv_bind_input(world, it, &kZero, 0, 1); });
  bind_each(BHV_DECLARED_ACTION, [&](const char* it) {
    return bhv_bind_action(world, it, act, nullptr, nullptr, BHV_KEEP_RUNNING);
  });
  bind_each(BHV_DECLARED_FUNCTION,
            [&](const char* it) { return bhv_bind_function(world, it, answer, nullptr, 0); });
  return world;
}

// Prints the median processor time.
template <class Call>
void measure(const char* name, bhv_world* world, Call call) {
  constexpr int kRepeats = 31;
  std::vector<double> micros;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    const std::clock_t start = std::clock();
    check(call(), bhv_world_error(world));
    micros.push_back(double(std::clock() - start) * 1e6 / CLOCKS_PER_SEC);
  }
  std::ranges::sort(micros);
  std::printf("%-8s %7.0f us\n", name, micros[kRepeats / 2]);
}

}  // namespace

int main(int argc, char** argv) {
  const long count = argc == 4 ? std::strtol(argv[3], nullptr, 10) : 0;
  if (count < 1) {
    std::fputs("usage: bhv-state-bench FILE KIND COUNT\n", stderr);
    return 2;
  }
  size_t in_use = 0;
  bhv_program* program = compile(argv[1]);
  bhv_world* world = create_world(program, &in_use);
  for (long each = 0; each < count; ++each)
    check(bhv_spawn(world, argv[2], 0, nullptr), bhv_world_error(world));
  for (int tick = 0; tick < 20; ++tick) check(bhv_tick(world, 100'000), bhv_world_error(world));

  const size_t before = in_use;
  bhv_checkpoint* checkpoint = nullptr;
  check(bhv_checkpoint_take(world, &checkpoint), bhv_world_error(world));
  std::vector<uint8_t> from(in_use - before, 1);
  std::vector<uint8_t> to(from.size());
  std::vector<uint8_t> save;
  const bhv_write append = [](void* user, const void* bytes, size_t size) {
    auto& all = *static_cast<std::vector<uint8_t>*>(user);
    all.insert(all.end(), static_cast<const uint8_t*>(bytes), static_cast<const uint8_t*>(bytes) + size);
    return 1;
  };
  // Through a pointer that the compiler cannot see through, so that it keeps the copy.
  void* (*volatile copy)(void*, const void*, size_t) = std::memcpy;
  uint64_t hash = 0;
  measure("memcpy", world,
          [&] { return copy(to.data(), from.data(), to.size()) != nullptr ? BHV_OK : BHV_ERROR_MEMORY; });
  measure("take", world, [&] { return bhv_checkpoint_take(world, &checkpoint); });
  measure("restore", world, [&] { return bhv_checkpoint_restore(world, checkpoint); });
  measure("hash", world, [&] { return bhv_hash(world, &hash); });
  measure("save", world, [&] {
    save.clear();
    return bhv_save(world, append, &save);
  });
  measure("load", world, [&] { return bhv_load(world, save.data(), save.size(), nullptr, nullptr); });
  measure("reload", world, [&] { return bhv_reload(world, program, nullptr); });
  std::printf("checkpoint %zu bytes, save %zu bytes\n", from.size(), save.size());
  bhv_checkpoint_destroy(checkpoint);
  bhv_world_destroy(world);
  bhv_program_destroy(program);
}
