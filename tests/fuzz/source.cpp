// Source text, through every tool. What compiles must do the same with and without the optimizer.
#include "compiler/back/codegen/compile.h"
#include "compiler/front/model/outline.h"
#include "compiler/front/sema/analyze.h"
#include "tests/fuzz/host.h"
#include "tests/fuzz/mutations.h"
#include "tests/fuzz/samples.h"
#include "tests/support/text.h"
#include "tools/format/format.h"
#include "tools/lint/lint.h"
#include "tools/view/page.h"

namespace bhv::fuzz {
namespace {

constexpr size_t kLongestSeed = 1500;

// What follows this byte is the file that every import finds.
constexpr char kSecondFile = '\f';

std::optional<std::string> formatted(const std::string& text) {
  SourceSet sources;
  Diagnostics diagnostics;
  return format::format_file("main.bhv", text, sources, diagnostics);
}

std::string play(const Bytes& bytecode) {
  const Program program = load(bytecode);
  check(program != nullptr, "what the compiler writes loads");
  Host host(program.get(), BHV_KEEP_RUNNING);
  host.populate();
  host.play(6);
  const uint64_t hash = host.hash();
  check(host.load(host.save()) == BHV_OK && host.hash() == hash, "a save loads as it was");
  return host.journal + std::to_string(hash);
}

void use_checked(const sema::Program& program, const sema::Outline& outline, const SourceSet& sources) {
  for (const lint::Finding& finding : lint::lint(program, outline, sources)) render(finding, sources, false);
  view::page_data({.programs = {graph::Subject{program, sources}}});
  Diagnostics diagnostics;
  const auto plain = codegen::compile(program, sources, {.with_tests = true, .optimize = false}, diagnostics);
  const auto optimized = codegen::compile(program, sources, {.with_tests = true}, diagnostics);
  if (plain && optimized) check(play(*plain) == play(*optimized), "the optimizer changes no result");
}

void run(Input input) {
  const std::string text(input.begin(), input.end());
  const size_t split = std::min(text.find(kSecondFile), text.size());
  sema::AnalyzeOptions options;
  options.read = [&](const std::string&) {
    return split < text.size() ? ReadResult{text.substr(split + 1)} : ReadResult{{}, "no such file", true};
  };
  SourceSet sources;
  Diagnostics diagnostics;
  sema::Outline outline;
  const auto program =
      sema::analyze("main.bhv", text.substr(0, split), options, sources, diagnostics, &outline);
  bool is_parsed = true;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    render(diagnostic, sources, false);
    is_parsed = is_parsed && diagnostic.code != Code::Syntax;
  }
  if (!is_parsed) return;
  if (const auto once = formatted(text.substr(0, split)))
    check(formatted(*once) == once, "formatting again changes nothing");
  if (diagnostics.error_count() == 0) use_checked(*program, outline, sources);
}

// Short programs are fuzzed much faster, so the long ones go in without their tests, or not at all.
std::vector<Bytes> seeds() {
  std::vector<std::string> texts{test::project_file("tests/fuzz/scene.bhv"),
                                 std::string("import \"b.bhv\"\nagent A { do B() }\n") + kSecondFile +
                                     "import std.flow\nprivate action a()\nbehavior B() = a()\n"};
  for (const char* folder : {"tests/cases/run", "tests/cases/language", "tests/cases/reject",
                             "tests/lint/cases", "tests/format/cases", "tests/frontend/accept"}) {
    for (const std::string& path : test::programs_in(folder)) {
      std::string text = test::project_file(path);
      if (text.size() > kLongestSeed) text.resize(std::min(text.find("\ntest "), text.size()));
      if (text.size() <= 2 * kLongestSeed) texts.push_back(std::move(text));
    }
  }
  std::vector<Bytes> all;
  all.reserve(texts.size());
  for (const std::string& text : texts) all.emplace_back(text.begin(), text.end());
  return all;
}

}  // namespace

const Target kSource{"source", run, seeds, mutate_source};

}  // namespace bhv::fuzz
