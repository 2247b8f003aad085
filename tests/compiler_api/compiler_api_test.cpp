#include <bhv/compiler.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <cstdio>
#include <map>
#include <memory>
#include <thread>

namespace {

using Files = std::map<std::string, std::string>;
using Paths = std::vector<std::string>;

struct Outcome {
  Outcome(const std::string& path, bhv_compile_options options) {
    options.size = sizeof options;
    bhv_compilation* made = nullptr;
    result = bhv_compile(path.c_str(), &options, &made, &error);
    compilation.reset(made, bhv_compilation_destroy);
  }

  std::string bytecode() const {
    size_t size = 1;
    const auto* bytes = static_cast<const char*>(bhv_compilation_bytecode(compilation.get(), &size));
    return {bytes, bytes + size};
  }

  Paths files() const {
    Paths paths;
    while (const char* path = bhv_compilation_file(compilation.get(), uint32_t(paths.size())))
      paths.emplace_back(path);
    return paths;
  }

  const bhv_diagnostic* diagnostic(uint32_t index) const {
    return bhv_compilation_diagnostic(compilation.get(), index);
  }
  std::string text() const { return bhv_compilation_text(compilation.get()); }

  bhv_result result;
  bhv_error error{};
  std::shared_ptr<bhv_compilation> compilation;
};

bhv_read_answer read_buffer(void* user, const char* path, bhv_source* source) {
  const Files& files = *static_cast<Files*>(user);
  const auto file = files.find(path);
  if (file == files.end()) return BHV_READ_MISSING;
  for (const char letter : file->second) bhv_source_append(source, &letter, 1);
  return BHV_READ_DONE;
}

Outcome compile(Files files, std::vector<const char*> folders = {}) {
  return {"main.bhv",
          {.import_paths = folders.data(),
           .import_path_count = uint32_t(folders.size()),
           .read = read_buffer,
           .user = &files}};
}

std::string output_of(const std::string& arguments) {
  std::FILE* pipe = popen(("'" BHV_PROGRAM "' " + arguments).c_str(), "r");
  std::string output;
  for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe)) output += char(byte);
  pclose(pipe);
  return output;
}

std::string describe(const bhv_source_range& range) {
  return (testing::Message() << range.file << ":" << range.line << ":" << range.column << "-"
                             << range.end_line << ":" << range.end_column)
      .GetString();
}

const std::string kWoodcutter = BHV_SOURCE_DIR "/examples/woodcutter.bhv";

TEST(CompilerApi, GivesTheBytesOfTheCommandLine) {
  const std::map<uint32_t, std::string> flags{
      {0, ""}, {BHV_COMPILE_STRIP, " --strip"}, {BHV_COMPILE_WITH_TESTS, " --with-tests"}};
  const std::string command = "build '" + kWoodcutter + "' -o /dev/stdout";
  for (const auto& [flag, option] : flags) {
    const Outcome outcome(kWoodcutter, {.flags = flag});
    ASSERT_EQ(outcome.result, BHV_OK) << outcome.text();
    EXPECT_EQ(outcome.bytecode(), output_of(command + option)) << option;
    EXPECT_EQ(outcome.diagnostic(0), nullptr);
  }
}

TEST(CompilerApi, ListsWhatItReadAndWhatItLookedFor) {
  const Outcome outcome = compile({{"main.bhv", "import \"a.bhv\"\nimport \"a.bhv\"\nagent A { do walk() }"},
                                   {"second/a.bhv", "action walk()"}},
                                  {"first", "second", "third"});
  ASSERT_EQ(outcome.result, BHV_OK) << outcome.text();
  EXPECT_EQ(outcome.files(), (Paths{"main.bhv", "a.bhv", "first/a.bhv", "second/a.bhv"}));
  const std::string bytes = outcome.bytecode();
  bhv_program* program = nullptr;
  EXPECT_EQ(bhv_program_load(bytes.data(), bytes.size(), nullptr, &program, nullptr), BHV_OK);
  bhv_program_destroy(program);
}

TEST(CompilerApi, DescribesAnErrorWithItsFix) {
  const Outcome outcome = compile({{"main.bhv", "action walk()\nagent Bär { do wakl() }"}});
  EXPECT_EQ(outcome.result, BHV_ERROR_SOURCE);
  EXPECT_EQ(outcome.bytecode(), "");
  ASSERT_NE(outcome.diagnostic(0), nullptr);
  const bhv_diagnostic& error = *outcome.diagnostic(0);
  EXPECT_EQ(error.severity, BHV_SEVERITY_ERROR);
  EXPECT_STREQ(error.code, "unknown-name");
  EXPECT_EQ(describe(error.range), "main.bhv:2:16-2:20");
  EXPECT_STREQ(error.fix, "walk");
  EXPECT_EQ(describe(error.fix_range), "main.bhv:2:16-2:20");
  EXPECT_EQ(outcome.error.message, "main.bhv:2:16: error: " + std::string(error.message) + " [unknown-name]");
  EXPECT_TRUE(outcome.text().starts_with(outcome.error.message));
  EXPECT_NE(outcome.text().find(std::string("help: ") + error.help), std::string::npos);
  EXPECT_EQ(outcome.diagnostic(1), nullptr);
}

TEST(CompilerApi, NotesPointIntoOtherFiles) {
  const Outcome outcome = compile({{"main.bhv", "import \"a.bhv\"\nvar x = 1"}, {"a.bhv", "var x = 2"}});
  ASSERT_NE(outcome.diagnostic(0), nullptr);
  ASSERT_EQ(outcome.diagnostic(0)->note_count, 1U);
  EXPECT_EQ(describe(outcome.diagnostic(0)->range), "a.bhv:1:5-1:6");
  EXPECT_EQ(describe(outcome.diagnostic(0)->notes[0].range), "main.bhv:2:5-2:6");
}

TEST(CompilerApi, ListsTheFilesAfterAnError) {
  const Outcome outcome = compile({{"main.bhv", "import \"later.bhv\""}});
  EXPECT_EQ(outcome.result, BHV_ERROR_SOURCE);
  EXPECT_EQ(outcome.files(), (Paths{"main.bhv", "later.bhv"}));
}

TEST(CompilerApi, SaysWhyAFileCannotBeRead) {
  const std::map<std::string, bhv_read> readers{
      {"no such file", [](void*, const char*, bhv_source*) -> bhv_read_answer { return BHV_READ_FROM_DISK; }},
      {"the archive is locked",
       [](void*, const char*, bhv_source* source) -> bhv_read_answer {
         bhv_source_explain(source, "the archive is locked");
         return BHV_READ_FAILED;
       }},
      {"the read function threw an exception",
       [](void*, const char*, bhv_source*) -> bhv_read_answer { throw 1; }},
      {"it is larger than 64 MiB", [](void*, const char*, bhv_source* source) -> bhv_read_answer {
         const std::string spaces(1 << 20, ' ');
         while (bhv_source_append(source, spaces.data(), spaces.size()) != 0) continue;
         return BHV_READ_DONE;
       }}};
  for (const auto& [cause, read] : readers) {
    const Outcome outcome("absent.bhv", {.read = read});
    EXPECT_EQ(outcome.result, BHV_ERROR_SOURCE);
    EXPECT_EQ(outcome.text(), "absent.bhv: error: cannot read it: " + cause + "\n");
    EXPECT_EQ(outcome.files(), Paths{"absent.bhv"});
  }
}

TEST(CompilerApi, RefusesWhatIsNotSource) {
  for (const std::string& bytes :
       {Outcome(kWoodcutter, {}).bytecode(), std::string("\xC3("), "const A = " + std::string(9999, '(')}) {
    EXPECT_EQ(compile({{"main.bhv", bytes}}).result, BHV_ERROR_SOURCE);
  }
}

TEST(CompilerApi, RefusesWrongArguments) {
  bhv_compilation* compilation = nullptr;
  const bhv_compile_options without_size{};
  EXPECT_EQ(bhv_compile("a.bhv", &without_size, &compilation, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_compile(nullptr, nullptr, &compilation, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(bhv_compile("a.bhv", nullptr, nullptr, nullptr), BHV_ERROR_ARGUMENT);
  EXPECT_EQ(compilation, nullptr);
  EXPECT_EQ(Outcome("a.bhv", {.import_path_count = 1}).result, BHV_ERROR_ARGUMENT);
  EXPECT_EQ(Outcome("a.bhv", {.flags = 64}).result, BHV_ERROR_ARGUMENT);
}

TEST(CompilerApi, IgnoresAndKeepsTheThreadsRounding) {
  const Files files{{"main.bhv", "input third: float = 1.0 / 3.0"}};
  const std::string expected = compile(files).bytecode();
  std::fesetround(FE_DOWNWARD);
  const Outcome outcome = compile(files);
  EXPECT_EQ(std::fegetround(), FE_DOWNWARD);
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(outcome.result, BHV_OK);
  EXPECT_EQ(outcome.bytecode(), expected);
}

TEST(CompilerApi, AReadFunctionMayCompile) {
  const auto read = [](void*, const char* path, bhv_source* source) -> bhv_read_answer {
    if (Outcome(kWoodcutter, {}).result != BHV_OK) return BHV_READ_FAILED;
    const std::string text = path == std::string("main.bhv") ? "import \"empty.bhv\"" : "";
    bhv_source_append(source, text.data(), text.size());
    return BHV_READ_DONE;
  };
  EXPECT_EQ(Outcome("main.bhv", {.read = read}).result, BHV_OK);
}

// The threads come first, while the parser's caches are still empty.
TEST(CompilerApi, ThreadsCompileAtOnce) {
  std::vector<std::string> results(8);
  const auto work = [] {
    return Outcome(kWoodcutter, {}).bytecode() + compile({{"main.bhv", "agent { do }"}}).text();
  };
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::string& result : results) threads.emplace_back([&] { result = work(); });
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(results, std::vector(results.size(), work()));
}

}  // namespace
