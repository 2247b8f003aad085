// Imports, encodings, and reading from disk.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "compiler/front/sema/parse_cache.h"
#include "tests/frontend/analysis.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

TEST(Imports, AreTransitiveAndMayFormCycles) {
  const Analysis analysis(
      "import \"lib/a.bhv\"\nimport \"./lib/../lib/a.bhv\"\nconst ROOT = 1\nconst SUM = A + B",
      {{"lib/a.bhv", "import \"b.bhv\"\nconst A = 1"},
       {"lib/b.bhv", "import \"../main.bhv\"\nconst B = ROOT + A"}});
  EXPECT_EQ(analysis.report(), "");
  EXPECT_EQ(analysis.sources.size(), 3U);
}

TEST(Imports, AFileSeesOnlyWhatItImports) {
  const std::string root = "import \"a.bhv\"\nimport \"b.bhv\"\n";
  const Analysis analysis(root, {{"a.bhv", "const A = 1"}, {"b.bhv", "const B = A"}});
  EXPECT_EQ(analysis.codes(), "unknown-name");
  EXPECT_NE(analysis.report().find("not imported here"), std::string::npos);
  EXPECT_EQ(codes_of(root, {{"a.bhv", "enum A { Same }\nconst X = Same"},
                            {"b.bhv", "enum B { Same }\nconst Y = Same"}}),
            "");
}

TEST(Imports, AMissingOneOfTheLibraryIsNamed) {
  const auto names = [](const std::string& text, const std::string& module) {
    return Analysis(text).report().find("add `import std." + module) != std::string::npos;
  };
  EXPECT_TRUE(names("agent A { do Retry(3, wait(1s)) }", "flow`"));
  EXPECT_TRUE(names("agent A { log(decay(1, 1)) }", "drives`"));
  EXPECT_FALSE(names("agent A { do Retr(3, wait(1s)) }", ""));
}

TEST(Imports, PrivateKeepsANameToItsFile) {
  const Files files{
      {"a.bhv", "private const N = \"text\"\nconst FROM_A: string = N\nprivate enum E { Hidden }"}};
  EXPECT_EQ(codes_of("import \"a.bhv\"\nconst X = N\nconst Y = Hidden", files), "unknown-name unknown-name");
  EXPECT_EQ(codes_of("import \"a.bhv\"\nconst N = 1\nconst X: int = N", files), "");
  EXPECT_EQ(codes_of("import \"a.bhv\"\nprivate const FROM_A = 1\nconst X: int = FROM_A", files), "");
  EXPECT_EQ(codes_of("import \"a.bhv\"\nconst FROM_A = 1", files), "duplicate");
}

TEST(Imports, IdenticalRepeatsStandOnce) {
  const std::string shared =
      "input health: float = 100\naction flee() for 2s\nmessage Hit(by: entity)\nextern fn see() -> bool\n";
  const Analysis analysis("import \"a.bhv\"\n" + shared,
                          {{"a.bhv", shared + "fn f() -> bool { return health > 0 and see() }"}});
  EXPECT_EQ(analysis.report(), "");
  EXPECT_EQ(analysis.program->variables.size(), 1U);
  EXPECT_EQ(analysis.program->actions.size(), 1U);
  EXPECT_EQ(analysis.program->messages.size(), 1U);
  EXPECT_EQ(codes_of("import \"a.bhv\"\naction flee() for 3s", {{"a.bhv", shared}}), "duplicate");
}

TEST(Imports, AVariantMayLiveInAnotherFile) {
  const Analysis analysis("import \"a.bhv\"\nbehavior B() = run {}",
                          {{"a.bhv", "descriptor D { V }\nbehavior B() as D.V = run {}"}});
  EXPECT_EQ(analysis.report(), "");
  EXPECT_EQ(analysis.program->behaviors.at(0).variants.size(), 2U);
}

TEST(Imports, TheirTestsAreCheckedButNotKept) {
  const std::string root = "import \"a.bhv\"\ntest \"same\" {}";
  EXPECT_EQ(Analysis(root, {{"a.bhv", "test \"same\" {}"}}).program->tests.size(), 1U);
  EXPECT_EQ(codes_of(root, {{"a.bhv", "test \"same\" { expect 1 }"}}), "type-mismatch");
}

TEST(Imports, AFailureSilencesOnlyTheFilesThatSeeIt) {
  const Files files{{"a.bhv", "import \"gone.bhv\""}, {"b.bhv", "const B = typo"}};
  EXPECT_EQ(codes_of("import \"a.bhv\"\nimport \"b.bhv\"\nconst X = from_gone", files),
            "import-not-found unknown-name");
}

TEST(Imports, PortableNamesDoNotDependOnThePath) {
  for (const std::string folder : {"", "/game/ai/", "../ai/"}) {
    const Analysis analysis("import \"./squad/a.bhv\"\nimport \"kit/c.bhv\"",
                            {{folder + "squad/a.bhv", "import \"../b.bhv\""},
                             {folder + "b.bhv", ""},
                             {"/second/kit/c.bhv", ""},
                             {"/first/b.bhv", "wrong"}},
                            {.import_paths = {"/first", "/second"}}, folder + "main.bhv");
    ASSERT_EQ(analysis.report(), "");
    std::vector<std::string> names(analysis.sources.size());
    for (uint32_t i = 0; i < names.size(); ++i) names[i] = analysis.sources.file(i).portable_name;
    EXPECT_EQ(names, (std::vector<std::string>{"main.bhv", "squad/a.bhv", "kit/c.bhv", "b.bhv"}));
  }
}

TEST(Imports, ADeclarationHidesTheStandardLibrary) {
  const sema::AnalyzeOptions options{
      .standard_library = {{"patrol", "const PAUSE = 1s\nconst post = 1\nbehavior Patrol() = wait(PAUSE)"}}};
  const auto codes = [&](const std::string& text) { return Analysis(text, {}, options).codes(); };
  EXPECT_EQ(codes("import std.patrol\nconst X: duration = PAUSE"), "");
  EXPECT_EQ(codes("import std.patrol\nconst PAUSE = 5\nconst X: int = PAUSE"), "");
  EXPECT_EQ(codes("import std.patrol\nnetwork N { node post at (0, 0) }\nconst X: node = post"), "");
  EXPECT_EQ(codes("import std.patrol\ndescriptor D { V }\nbehavior Patrol() as D.V = run {}"), "");
  EXPECT_EQ(codes("const X = PAUSE"), "unknown-name");
  EXPECT_NE(Analysis("import std.patorl", {}, options).report().find("did you mean `std.patrol`?"),
            std::string::npos);
}

std::string utf16(std::u16string_view text, bool is_big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += char(is_big_endian ? unit >> 8 : unit);
    bytes += char(is_big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Encodings, EachGivesTheResultOfACleanFile) {
  const std::string expected = report_of("const é = \"😀\"\n\nconst B = oops\n");
  ASSERT_TRUE(expected.starts_with("main.bhv:3:11: error: unknown name"));
  EXPECT_EQ(report_of("\xEF\xBB\xBF"
                      "const é = \"😀\"\r\n\r\nconst B = oops\r\n"),
            expected);
  EXPECT_EQ(report_of("const é = \"😀\"\r\rconst\tB = oops").substr(0, 40), expected.substr(0, 40));
  for (const bool is_big_endian : {false, true}) {
    const Analysis analysis(utf16(u"\uFEFFconst é = \"😀\"\r\n\r\nconst B = oops", is_big_endian));
    EXPECT_EQ(analysis.report(), expected);
    EXPECT_EQ(std::get<std::string>(analysis.program->constants[0].value.value), "😀");
  }
}

TEST(Encodings, WhatIsInvalidIsOneErrorAtItsPlace) {
  for (const std::string bytes : {"\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82", "\x93"}) {
    const Analysis analysis("const A = 1\n// é " + bytes);
    EXPECT_EQ(analysis.codes(), "encoding");
    EXPECT_TRUE(analysis.report().starts_with("main.bhv:2:6: ")) << analysis.report();
  }
  EXPECT_EQ(codes_of(utf16(u"\uFEFF// ", false) + "\x00\xD8"s), "encoding");
  EXPECT_EQ(codes_of(utf16(u"const A = 1", false)), "encoding");
  EXPECT_EQ(codes_of("\x89"
                     "BHC\x01\x00\xFF{{{"s),
            "encoding");
  EXPECT_EQ(codes_of(""), "");
  EXPECT_EQ(codes_of("// \uFFFF \U0010FFFF \uFFFD"), "");
}

class OnDisk : public testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(fs::create_directory(folder)); }
  void TearDown() override { fs::remove_all(folder); }

  const fs::path folder = fs::temp_directory_path() / ("bhv é " + std::to_string(std::random_device()()));
};

TEST_F(OnDisk, ReadingNamesTheCause) {
  std::ofstream(folder / "a.bhv") << "text";
  EXPECT_EQ(read_file(folder / "a.bhv").bytes, "text");
  EXPECT_EQ(read_file(folder / "b.bhv").error, "no such file");
  EXPECT_EQ(read_file(folder).error, "it is a folder");
  EXPECT_EQ(read_file("/dev/zero").error, "it is not a regular file");
  fs::resize_file(folder / "a.bhv", kMaxSourceBytes);
  EXPECT_TRUE(read_file(folder / "a.bhv").bytes);
  fs::resize_file(folder / "a.bhv", kMaxSourceBytes + 1);
  EXPECT_EQ(read_file(folder / "a.bhv").error, "it is larger than 64 MiB");
}

TEST_F(OnDisk, AFileIsReadOnceThroughAnyLink) {
  std::ofstream(folder / "a.bhv") << "import \"again/a.bhv\"\nconst A = 1";
  fs::create_directory_symlink(".", folder / "again");
  SourceSet sources;
  Diagnostics diagnostics;
  sema::analyze(folder / "main.bhv", "import \"a.bhv\"\nimport \"again\"", {}, sources, diagnostics);
  EXPECT_EQ(sources.size(), 2U);
  ASSERT_EQ(diagnostics.all().size(), 1U);
  EXPECT_TRUE(diagnostics.all()[0].message.ends_with("it is a folder"));
}

TEST(ParseCache, GivesWhatParsingAgainWould) {
  sema::ParseCache cache;
  const Files files{{"a.bhv", "const A = 1"}, {"b.bhv", "\r\nconst B: int = true"}, {"c.bhv", "const C = ("}};
  for (const char* text : {"import \"b.bhv\"", "import \"b.bhv\"", "import \"a.bhv\"; import \"b.bhv\"",
                           "import \"c.bhv\"", "import \"c.bhv\""}) {
    const std::string report = Analysis(text, files, {.cache = &cache}).report();
    EXPECT_NE(report, "");
    EXPECT_EQ(report, Analysis(text, files).report());
  }
  EXPECT_NE(cache.find(files.at("b.bhv"), 1), nullptr);
}

}  // namespace
}  // namespace bhv::test
