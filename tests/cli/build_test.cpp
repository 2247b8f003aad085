// What `bhv build` writes, and what it leaves alone.
#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kProgram = R"(action dig()
agent Miner { do sequence { dig(), run { log(1 / len([1]), 1 / random_int(0, 1)) } } }
test "a shift" { let miner = spawn Miner; tick; expect fault miner "divide-by-zero" }
)";

using Build = Workspace;

TEST_F(Build, WritesBesideTheSourceUnlessToldOtherwise) {
  write("a.bhv", kProgram);
  const Outcome outcome = bhv({"build", "a.bhv"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output + outcome.errors, "");
  EXPECT_EQ(bhv({"build", "a.bhv", "-o", "other name.bhc"}).status, 0);
  EXPECT_EQ(listing(), "a.bhc a.bhv other name.bhc");
  EXPECT_EQ(read("a.bhc"), read("other name.bhc"));
}

TEST_F(Build, LeavesTestsOutUnlessAsked) {
  write("a.bhv", kProgram);
  bhv({"build", "a.bhv"});
  for (const char* command : {"run", "test"})
    EXPECT_TRUE(is_refused(bhv({command, "a.bhc"}), 2, "--with-tests"));
  bhv({"build", "a.bhv", "--with-tests"});
  EXPECT_EQ(bhv({"test", "a.bhc"}).output, "ok   a.bhc: a shift\n1 passed, 0 failed\n");
}

TEST_F(Build, StrippingRemovesSourcePlaces) {
  write("secret.bhv", kProgram);
  bhv({"build", "secret.bhv", "-o", "full.bhc"});
  bhv({"build", "secret.bhv", "-o", "bare.bhc", "--strip"});
  EXPECT_TRUE(contains(bhv({"run", "full.bhc", "--spawn", "Miner"}).errors,
                       "secret.bhv:2:60: error: Miner#1 faulted"));
  EXPECT_TRUE(
      contains(bhv({"run", "bare.bhc", "--spawn", "Miner"}).errors, "bare.bhc: error: Miner#1 faulted"));
  EXPECT_FALSE(contains(read("bare.bhc"), "secret"));
}

TEST_F(Build, AnErrorLeavesTheOldOutput) {
  write("a.bhv", "const A = oops\n");
  write("a.bhc", "old");
  EXPECT_TRUE(is_refused(bhv({"build", "a.bhv"}), 1, "[unknown-name]"));
  EXPECT_TRUE(is_refused(bhv({"build", "absent.bhv", "-o", "a.bhc"}), 2, "no such file"));
  EXPECT_TRUE(is_refused(bhv({"build", "a.bhv", "-o", "new.bhc"}), 1, "[unknown-name]"));
  EXPECT_EQ(read("a.bhc"), "old");
  EXPECT_EQ(listing(), "a.bhc a.bhv");
}

TEST_F(Build, AFailedWriteLeavesTheOldOutput) {
  write("a.bhv", "agent A { log(\"" + std::string(5000, 'x') + "\") }\n");
  write("a.bhc", "old");
  EXPECT_TRUE(
      is_refused(bhv({"build", "a.bhv"}, {.largest_file = 1000}), 2, "a.bhc: error: cannot write it"));
  EXPECT_EQ(read("a.bhc"), "old");
  EXPECT_EQ(listing(), "a.bhc a.bhv");
}

TEST_F(Build, NeverOverwritesSource) {
  write("a.bhv", kProgram);
  fs::create_symlink("a.bhv", path("link.bhc"));
  for (const char* output : {"a.bhv", "link.bhc"})
    EXPECT_TRUE(is_refused(bhv({"build", "a.bhv", "-o", output}), 2, "source file"));
  EXPECT_EQ(read("a.bhv"), kProgram);
}

TEST_F(Build, NamesAnOutputThatCannotBeWritten) {
  write("a.bhv", kProgram);
  EXPECT_TRUE(
      is_refused(bhv({"build", "a.bhv", "-o", "absent/a.bhc"}), 2, "absent/a.bhc: error: cannot write it"));
  EXPECT_TRUE(is_refused(bhv({"build", "a.bhv", "-o", "."}), 2, "cannot write it"));
}

TEST_F(Build, GivesTheSameBytesWhereverItRuns) {
  for (const std::string root : {"one", "somewhere/else"}) {
    write(root + "/ai/main.bhv",
          "import \"parts/miner.bhv\"\nimport \"../beside.bhv\"\nimport \"util/far.bhv\"\nagent A { log(f(), "
          "g()) }\n");
    write(root + "/ai/parts/miner.bhv", kProgram);
    write(root + "/beside.bhv", "fn f() -> int { return 1 / random_int(0, 2) }\n");
  }
  for (const std::string library : {"library", "opt/bhv"})
    write(library + "/util/far.bhv", "fn g() -> int { return 2 / random_int(0, 2) }\n");
  const auto built = [&](const std::string& folder, const std::string& file, const std::string& library) {
    const Outcome outcome =
        bhv({"build", file, "-I", library, "--with-tests", "-o", path("out.bhc")}, {.folder = folder});
    EXPECT_EQ(outcome.status, 0) << outcome.errors;
    return read("out.bhc");
  };
  const std::string first = built(".", "one/ai/main.bhv", "library");
  EXPECT_TRUE(contains(first, "parts/miner.bhv"));
  EXPECT_EQ(built("one/ai", "main.bhv", "../../library"), first);
  EXPECT_EQ(built("one/ai/parts", "../main.bhv", path("opt/bhv/")), first);
  EXPECT_EQ(built("somewhere", "./else//ai/main.bhv", "../opt/bhv"), first);
  EXPECT_EQ(built("library", path("somewhere/else/ai/main.bhv"), "."), first);
}

// Addresses differ between runs, so this finds any order that depends on them.
TEST_F(Build, GivesTheSameBytesEachTime) {
  for (const char* folder : {"/tests/cases/run", "/tests/cases/language"}) {
    for (const auto& entry : fs::directory_iterator(std::string(BHV_SOURCE_DIR) + folder)) {
      if (entry.path().extension() != ".bhv") continue;
      ASSERT_EQ(bhv({"build", entry.path(), "--with-tests", "-o", "a.bhc"}).status, 0) << entry;
      // The variable changes where glibc puts allocations, and so their order in memory.
      ASSERT_EQ(bhv({"build", entry.path(), "--with-tests", "-o", "b.bhc"},
                    {.variables = {"MALLOC_MMAP_THRESHOLD_=256"}})
                    .status,
                0);
      EXPECT_TRUE(read("a.bhc") == read("b.bhc")) << entry;
    }
  }
}

}  // namespace
}  // namespace bhv::test
