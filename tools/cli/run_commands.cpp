// bhv run.
#include <fmt/format.h>

#include <charconv>

#include "tools/cli/loader.h"
#include "tools/cli/recording_file.h"
#include "tools/cli/terminal.h"
#include "tools/cli/test_programs.h"
#include "tools/project/output_file.h"

namespace bhv::cli {
namespace {

constexpr uint32_t kLargestCrowd = 10'000'000;

testing::Shown shown_by(const std::vector<std::string>& kinds) {
  const auto has = [&](const char* kind) {
    return std::any_of(kinds.begin(), kinds.end(),
                       [&](const std::string& each) { return each == kind || each == "all"; });
  };
  return {has("actions"), has("log"), has("states"), has("variants"), has("tasks"), has("messages")};
}

template <class Items>
std::string names_of(const Items& items) {
  std::string names;
  for (const auto& item : items) names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", item.name);
  return names.empty() ? "none" : names;
}

std::optional<std::vector<testing::Crowd>> parse_crowds(const Arguments& arguments, const vm::Module& module,
                                                        Loader& loader) {
  std::vector<testing::Crowd> crowds;
  for (const std::string& wanted : arguments.spawn) {
    const size_t colon = wanted.find(':');
    const std::string name = wanted.substr(0, colon);
    const std::string number = colon == std::string::npos ? "1" : wanted.substr(colon + 1);
    uint32_t count = 0;
    const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), count);
    if (error != std::errc() || *end != '\0' || count > kLargestCrowd) {
      loader.refuse("bhv",
                    fmt::format("--spawn {}: write Kind:N, with N from 0 to {}", wanted, kLargestCrowd));
      return std::nullopt;
    }
    const auto kind = std::find_if(module.kinds.begin(), module.kinds.end(),
                                   [&](const vm::Kind& each) { return each.name == name; });
    if (kind == module.kinds.end()) {
      loader.refuse(arguments.file, fmt::format("there is no agent \"{}\"; the program has {}", name,
                                                names_of(module.kinds)));
      return std::nullopt;
    }
    crowds.push_back({uint32_t(kind - module.kinds.begin()), count});
  }
  return crowds;
}

const vm::Test* choose_test(const Arguments& arguments, const LoadedProgram& program,
                            const vm::Module& module, Loader& loader) {
  for (const vm::Test& test : module.tests) {
    if (!arguments.test || test.name == *arguments.test) return &test;
  }
  if (!module.tests.empty()) {
    loader.refuse(program.path, fmt::format("there is no test \"{}\"; the file has {}", *arguments.test,
                                            names_of(module.tests)));
  } else {
    loader.refuse(program.path,
                  fmt::format("there is no test to run; {}, or run agents with --spawn Kind:N --ticks N",
                              program.sources ? "add a `test` block" : "build it with --with-tests"));
  }
  return nullptr;
}

}  // namespace

ExitStatus run(const Arguments& arguments) {
  Loader loader(arguments);
  if (arguments.record && project::names_a_program(*arguments.record))
    return loader.refuse(*arguments.record, "this is source or bytecode; name a file for the recording");
  testing::RunOptions options{shown_by(arguments.show), arguments.seed,
                              [](const std::string& line) { print(printable_lines(line)); }};
  const auto program =
      loader.load(arguments.file, Loader::Accepts::SourceOrBytecode, {.with_tests = arguments.spawn.empty()});
  const auto executable = program ? loader.make_executable(*program, options.shown.needs_traces()) : nullptr;
  if (!executable) return loader.status();

  RecordingFile recording(arguments.record.value_or(""), program->sources ? program->path : "");
  if (arguments.record) options.on_world = [&](bhv_world* world) { return recording.start(world); };
  std::optional<testing::Failure> failure;
  std::optional<TestPrograms> programs;
  if (arguments.spawn.empty()) {
    if (const vm::Test* test = choose_test(arguments, *program, executable->module(), loader)) {
      programs.emplace(loader, *program, *executable, *test, options.shown.needs_traces());
      options.load_patch = [&](size_t patches) { return programs->after(patches); };
      failure = testing::run_test(*executable, *test, options);
    }
  } else if (const auto crowds = parse_crowds(arguments, executable->module(), loader)) {
    failure = testing::run_crowds(*executable, *crowds, arguments.ticks, options);
  }
  if (const auto cause = recording.close())
    return loader.refuse(*arguments.record, "cannot write it: " + *cause);
  if (!failure) return loader.status();
  report(programs ? programs->explain(*failure) : explain(*failure, *program, *executable));
  return kProgramIsWrong;
}

}  // namespace bhv::cli
