// Compiles and runs the programs in README.md and docs/*.md, and checks the output that is shown for them.
//
// The words after a fence's backticks say what its block is:
//
//   bhv               A whole program. It must compile, and its tests must pass.
//     file=NAME       Its name in messages. Later blocks of the page may import it by that name.
//     continued       It is added to the end of the program before it. Only its own tests run.
//     error=CODE      It must give errors, all with this code.
//     fails           Its first test must fail.
//   trace             What `bhv run` prints for the first test of the program before it.
//     show=A,B        With that `--show`.
//   stderr            The errors of the program before it, or the failure of its first test.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include "compiler/back/codegen/compile.h"
#include "compiler/front/sema/analyze.h"
#include "tools/testing/runner.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  int line = 0;
  std::string language;
  std::map<std::string, std::string> marks;
  std::string text;

  std::string mark(const std::string& name, const std::string& otherwise) const {
    const auto found = marks.find(name);
    return found != marks.end() ? found->second : otherwise;
  }
};

Block open_block(int line, const std::string& info) {
  Block block;
  block.line = line;
  std::istringstream words(info);
  words >> block.language;
  for (std::string word; words >> word;) {
    const size_t equals = word.find('=');
    block.marks[word.substr(0, equals)] = equals == std::string::npos ? "" : word.substr(equals + 1);
  }
  return block;
}

std::vector<Block> blocks_of(const std::string& page) {
  std::ifstream file(fs::path(BHV_SOURCE_DIR) / page);
  std::vector<Block> blocks;
  bool is_open = false;
  size_t indent = 0;
  std::string line;
  for (int number = 1; std::getline(file, line); ++number) {
    const size_t start = std::min(line.find_first_not_of(' '), line.size());
    if (line.compare(start, 3, "```") == 0) {
      if (!is_open) blocks.push_back(open_block(number, line.substr(start + 3)));
      is_open = !is_open;
      indent = start;
    } else if (is_open) {
      blocks.back().text.append(line, std::min(indent, start)).append("\n");
    }
  }
  EXPECT_FALSE(is_open) << page << " ends inside a fence";
  return blocks;
}

std::vector<std::string> pages() {
  std::vector<std::string> found;
  const fs::path root(BHV_SOURCE_DIR);
  if (fs::exists(root / "README.md")) found.emplace_back("README.md");
  for (const fs::directory_entry& entry : fs::directory_iterator(root / "docs")) {
    if (entry.path().extension() == ".md") found.push_back("docs/" + entry.path().filename().string());
  }
  std::ranges::sort(found);
  return found;
}

// A misspelled mark would turn a check off.
void expect_only_marks(const Block& block, const std::set<std::string>& known) {
  for (const auto& [name, value] : block.marks) EXPECT_TRUE(known.contains(name)) << "unknown mark " << name;
}

// Checks the blocks of one page, which it must be given in order.
class PageChecker {
 public:
  void check(const Block& block) {
    if (block.language == "bhv") {
      expect_only_marks(block, {"file", "continued", "error", "fails"});
      check_program(block);
    } else if (block.language == "trace") {
      expect_only_marks(block, {"show"});
      check_trace(block);
    } else if (block.language == "stderr") {
      expect_only_marks(block, {});
      EXPECT_EQ(block.text, errors_);
    }
  }

 private:
  struct Version {
    SourceSet sources;
    std::unique_ptr<sema::Program> model;
    std::unique_ptr<testing::Executable> executable;
  };

  void check_program(const Block& block) {
    if (block.marks.contains("continued")) {
      ASSERT_NE(executable_, nullptr) << "there is no program to continue";
      first_test_ = executable_->module().tests.size();
      files_[path_] += "\n" + block.text;
    } else {
      first_test_ = 0;
      path_ = block.mark("file", "example.bhv");
      files_[path_] = block.text;
    }
    const std::set<std::string> codes = compile();
    if (block.marks.contains("error")) {
      EXPECT_EQ(codes, std::set{block.marks.at("error")}) << errors_;
      return;
    }
    ASSERT_NE(executable_, nullptr) << errors_;
    check_tests(block.marks.contains("fails"));
  }

  // Null after an error.
  testing::Executable* build(const std::string& path, const sema::ContinuedTest* continued,
                             Diagnostics& diagnostics) {
    sema::AnalyzeOptions options;
    options.continued_test = continued;
    options.read = [this](const std::string& name) {
      ReadResult result;
      if (const auto file = files_.find(name); file != files_.end()) result.bytes = file->second;
      return result;
    };
    Version& version = versions_.emplace_back();
    version.model = sema::analyze(path, files_[path], options, version.sources, diagnostics);
    if (diagnostics.has_errors()) return nullptr;
    if (const auto bytecode =
            codegen::compile(*version.model, version.sources, {.with_tests = true}, diagnostics))
      version.executable = std::make_unique<testing::Executable>(*bytecode, testing::Backend::Vm, true);
    return version.executable.get();
  }

  testing::NextProgram compile_patch(size_t test, size_t patches) {
    const sema::Test& before =
        patches == 1 ? versions_[0].model->tests[test] : versions_.back().model->tests.back();
    const sema::ContinuedTest continued{&versions_[0].sources.file(0), &before, patches};
    Diagnostics diagnostics;
    return {build(before.patch, &continued, diagnostics), "it does not compile"};
  }

  // Gives the codes of the errors.
  std::set<std::string> compile() {
    errors_.clear();
    versions_.clear();
    Diagnostics diagnostics;
    executable_ = build(path_, nullptr, diagnostics);
    const SourceSet& sources = versions_[0].sources;

    std::set<std::string> codes;
    for (const Diagnostic& each : diagnostics.all()) {
      codes.emplace(code_name(each.code));
      errors_ += render(each, sources, false);
    }
    return codes;
  }

  void check_tests(bool first_must_fail) {
    const auto& tests = executable_->module().tests;
    ASSERT_TRUE(!first_must_fail || first_test_ < tests.size()) << "there is no test to fail";
    for (size_t index = first_test_; index < tests.size(); ++index) {
      testing::RunOptions options;
      options.load_patch = [&](size_t patches) { return compile_patch(index, patches); };
      const auto failure = testing::run_test(*executable_, tests[index], options);
      const std::string report = failure ? describe(*failure) : "";
      EXPECT_EQ(failure.has_value(), first_must_fail && index == first_test_) << tests[index].name << "\n"
                                                                              << report;
      errors_ += report;
    }
  }

  // In the form of the command line.
  std::string describe(const testing::Failure& failure) {
    std::istringstream lines(files_[path_]);
    std::string line;
    for (uint32_t number = 0; number < failure.location.line; ++number) std::getline(lines, line);
    std::ostringstream text;
    text << executable_->describe(failure.location) << ": error: " << failure.message << "\n";
    text.width(5);
    text << failure.location.line << " | " << line << "\n";
    for (const std::string& note : failure.notes) text << "  note: " << note << "\n";
    return text.str();
  }

  void check_trace(const Block& block) const {
    ASSERT_TRUE(executable_ && first_test_ < executable_->module().tests.size())
        << "there is no test to trace";
    const std::string kinds = block.mark("show", "all");
    const auto shows = [&](const char* kind) {
      return kinds == "all" || kinds.find(kind) != std::string::npos;
    };
    std::string trace;
    testing::RunOptions options;
    options.shown = {shows("actions"),  shows("log"),   shows("states"),
                     shows("variants"), shows("tasks"), shows("messages")};
    options.print = [&](const std::string& line) { trace.append(line).append("\n"); };
    testing::run_test(*executable_, executable_->module().tests[first_test_], options);
    EXPECT_EQ(block.text, trace);
  }

  std::map<std::string, std::string> files_;
  // These describe the latest program.
  std::string path_;
  std::deque<Version> versions_;  // itself, and then the programs that its tests patch it with
  testing::Executable* executable_ = nullptr;
  size_t first_test_ = 0;
  std::string errors_;
};

class Page : public ::testing::TestWithParam<std::string> {};

TEST_P(Page, ShowsWhatItsProgramsDo) {
  PageChecker checker;
  for (const Block& block : blocks_of(GetParam())) {
    const ::testing::ScopedTrace place(GetParam().c_str(), block.line, "in this block");
    checker.check(block);
  }
}

std::string page_name(const ::testing::TestParamInfo<std::string>& info) {
  std::string name = fs::path(info.param).stem().string();
  std::ranges::replace(name, '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Docs, Page, ::testing::ValuesIn(pages()), page_name);

TEST(Docs, HaveBlocksToCheck) {
  std::set<std::string> languages;
  for (const std::string& page : pages()) {
    for (const Block& block : blocks_of(page)) languages.insert(block.language);
  }
  for (const char* language : {"bhv", "trace", "stderr"})
    EXPECT_TRUE(languages.contains(language)) << language;
}

}  // namespace
}  // namespace bhv::test
