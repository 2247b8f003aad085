// The commands of the bhv program, apart from how their options are parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/testing/runner.h"

namespace bhv::cli {

// Of several, the highest counts.
enum ExitStatus : int { kFine = 0, kProgramIsWrong = 1, kCallIsWrong = 2 };

enum class Emit { Bytecode, Object, Llvm };

struct Arguments {
  std::vector<std::string> paths;
  std::string file;
  std::vector<std::string> import_paths;

  std::string output;
  bool with_tests = false;
  bool strip = false;
  int optimization = 1;
  Emit emit = Emit::Bytecode;
  std::optional<std::string> target;
  std::optional<std::string> symbol;
  std::string depfile;
  bool watch = false;

  std::string format = "text";
  bool deny_warnings = false;
  bool fix = false;
  std::string code;

  std::string old_file;
  std::vector<std::string> accepted;

  std::string language;
  std::optional<std::string> prefix;

  testing::Backend backend = testing::Backend::Vm;
  std::optional<std::string> test;
  std::optional<uint64_t> seed;
  std::vector<std::string> show{"all"};
  std::vector<std::string> spawn;
  uint32_t ticks = 10;
  std::optional<std::string> record;
  std::vector<std::string> sources;

  std::vector<std::string> filters;
  std::optional<uint32_t> seeds;
  std::optional<std::string> junit;
  bool coverage = false;
  std::optional<std::string> lcov;

  bool only_check = false;

  std::string subject;
  std::string picture_format;
  bool calls = false;
  bool list = false;

  uint32_t port = 0;
  bool opens_no_browser = false;
  bool ends_with_input = false;
  std::string game_address;
  std::string game_token;
};

ExitStatus check(const Arguments& arguments);
ExitStatus lint_files(const Arguments& arguments);
ExitStatus explain(const Arguments& arguments);
ExitStatus check_compatibility(const Arguments& arguments);
ExitStatus build(const Arguments& arguments);
ExitStatus disassemble(const Arguments& arguments);
ExitStatus write_bindings(const Arguments& arguments);
ExitStatus run(const Arguments& arguments);
ExitStatus test(const Arguments& arguments);
ExitStatus format_files(const Arguments& arguments);
ExitStatus draw_graph(const Arguments& arguments);
ExitStatus serve_editor(const Arguments& arguments);
ExitStatus serve_debugger(const Arguments& arguments);
ExitStatus edit_project(const Arguments& arguments);
ExitStatus write_view(const Arguments& arguments);

}  // namespace bhv::cli
