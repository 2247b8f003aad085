#include "tests/fuzz/samples.h"

#include "bhv/compiler.h"
#include "compiler/front/source/files.h"
#include "tests/fuzz/host.h"
#include "tests/support/compile.h"
#include "tests/support/text.h"

namespace bhv::fuzz {

Bytes read_bytes(const std::string& path) {
  const ReadResult file = read_file(path);
  if (!file.bytes) throw std::runtime_error(path + ": " + file.error);
  return {file.bytes->begin(), file.bytes->end()};
}

Program load(Input bytecode) {
  bhv_program* program = nullptr;
  bhv_error error{};
  const bhv_result result = bhv_program_load(bytecode.data(), bytecode.size(), nullptr, &program, &error);
  check(result == BHV_OK ? program != nullptr : program == nullptr && error.message[0] != '\0',
        "a load gives a program or a message");
  return {program, bhv_program_destroy};
}

std::vector<std::string> valid_sources() {
  std::vector<std::string> paths = test::programs_in("tests/cases/run");
  for (std::string& path : test::programs_in("tests/cases/language")) paths.push_back(std::move(path));
  return paths;
}

const std::vector<Program>& scenes() {
  static const std::vector<Program> kScenes = [] {
    std::vector<Program> programs;
    const auto add = [&](const std::string& path, uint32_t flags = 0) {
      programs.push_back(load(test::compile_project_file(path, flags)));
      check(programs.back() != nullptr, "the scenes compile");
    };
    add("tests/fuzz/scene.bhv");
    add("tests/fuzz/scene.bhv", BHV_COMPILE_UNOPTIMIZED);
    add("tests/fuzz/scene_patched.bhv");
    add("tests/compatibility/version1/village.bhv");
    return programs;
  }();
  return kScenes;
}

}  // namespace bhv::fuzz
