// view_record BEFORE.bhv AFTER.bhv FOLDER: writes the recordings that only a game can make. They hold a load,
// a reload, and only the last ticks.
#include <fstream>
#include <iostream>
#include <sstream>

#include "bhv/recorder.h"
#include "tests/runtime/game.h"

namespace {

using bhv::test::Game;

std::string read_file(const char* path) {
  return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

void record(const char* source, const std::string& path, size_t ring_size,
            const std::function<void(Game&)>& play) {
  std::ofstream file(path, std::ios::binary);
  const bhv_write write = [](void* user, const void* bytes, size_t size) {
    return static_cast<std::ofstream*>(user)->write(static_cast<const char*>(bytes), std::streamsize(size))
               ? 1
               : 0;
  };
  Game game(read_file(source));
  const bhv_recorder_options options{sizeof options, ring_size == 0 ? write : nullptr, &file, ring_size,
                                     source};
  bhv_recorder* recorder = nullptr;
  if (bhv_recorder_create(game.world, &options, &recorder, nullptr) != BHV_OK)
    throw std::runtime_error("it cannot record");
  game.spawn("Walker");
  game.tick(2);
  play(game);
  game.tick(3);
  if (ring_size != 0) bhv_recorder_dump(recorder, write, &file, nullptr);
  bhv_recorder_destroy(recorder, nullptr);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) return 2;
  const std::string folder = argv[3];
  record(argv[1], folder + "/load.bhvr", 0, [](Game& game) {
    const bhv::test::Bytes save = game.save();
    game.tick(4);
    game.load(save);
  });
  record(argv[1], folder + "/reload.bhvr", 0, [&](Game& game) { game.reload(read_file(argv[2])); });
  record(argv[1], folder + "/ring.bhvr", 2048, [](Game& game) { game.tick(995); });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
