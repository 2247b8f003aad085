// Runs a fuzz target without a fuzzer.
#include <filesystem>
#include <fstream>
#include <iostream>

#include "tests/fuzz/samples.h"

namespace {

namespace fs = std::filesystem;
using bhv::fuzz::Bytes;

constexpr const char* kUsage =
    "usage: bhv-replay TARGET [FILE...]       runs the files, or else the target's seeds and findings\n"
    "       bhv-replay TARGET --seeds FOLDER  writes its seeds and findings there\n";

std::vector<Bytes> known_inputs(const bhv::fuzz::Target& target) {
  std::vector<Bytes> inputs = target.seeds();
  const fs::path findings = fs::path(BHV_SOURCE_DIR "/tests/fuzz/findings") / target.name;
  if (!fs::exists(findings)) return inputs;
  for (const fs::path& path : fs::directory_iterator(findings)) inputs.push_back(bhv::fuzz::read_bytes(path));
  return inputs;
}

void write_all(const std::vector<Bytes>& inputs, const fs::path& folder) {
  fs::create_directories(folder);
  for (size_t index = 0; index < inputs.size(); ++index) {
    std::ofstream(folder / ("seed-" + std::to_string(index)), std::ios::binary)
        .write(reinterpret_cast<const char*>(inputs[index].data()), std::streamsize(inputs[index].size()));
  }
}

}  // namespace

int main(int count, char** given) try {
  const std::vector<std::string> arguments(given + 1, given + count);
  const bhv::fuzz::Target* target = arguments.empty() ? nullptr : bhv::fuzz::find_target(arguments[0]);
  if (target == nullptr) {
    std::cerr << kUsage;
    return 2;
  }
  if (arguments.size() == 3 && arguments[1] == "--seeds") {
    write_all(known_inputs(*target), arguments[2]);
    return 0;
  }
  std::vector<Bytes> inputs = arguments.size() == 1 ? known_inputs(*target) : std::vector<Bytes>();
  for (const std::string& path : std::span(arguments).subspan(1))
    inputs.push_back(bhv::fuzz::read_bytes(path));
  for (const Bytes& input : inputs) target->run(input);
  std::cout << inputs.size() << " inputs passed\n";
  return inputs.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
