// What the commands make of the files and folders that they are given.
#include <sys/stat.h>
#include <unistd.h>

#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPassing = "test \"sum\" { expect 1 + 1 == 2 }\n";

class Input : public Workspace {
 protected:
  void expect_all_refuse(const std::string& file, int status, const std::string& words) const {
    for (const char* command : {"check", "build", "run", "test", "dis"}) {
      EXPECT_TRUE(is_refused(bhv({command, file}), status, words)) << command;
    }
  }

  void expect_bytecode_is_refused(const std::string& bytes, const std::string& words) const {
    write("bad.bhc", bytes);
    for (const char* command : {"run", "test", "dis"}) {
      const Outcome outcome = bhv({command, "bad.bhc"});
      EXPECT_TRUE(is_refused(outcome, 2, words)) << command;
      EXPECT_TRUE(outcome.errors.starts_with("bad.bhc: error: ")) << outcome.errors;
    }
  }

  std::string bytecode() const {
    write("good.bhv", kPassing);
    EXPECT_EQ(bhv({"build", "good.bhv", "--with-tests"}).status, 0);
    return read("good.bhc");
  }
};

TEST_F(Input, AMissingFile) {
  expect_all_refuse("absent.bhv", 2, "absent.bhv: error: cannot read it: no such file");
}

TEST_F(Input, AFileThatCannotBeOpened) {
  fs::create_symlink("loop.bhv", path("loop.bhv"));
  expect_all_refuse("loop.bhv", 2, "loop.bhv: error: cannot read it");
  // Root can read a file without permissions.
  if (geteuid() == 0) return;
  write("secret.bhv", kPassing);
  fs::permissions(path("secret.bhv"), fs::perms::none);
  expect_all_refuse("secret.bhv", 2, "secret.bhv: error: cannot read it");
}

TEST_F(Input, APipeIsNotWaitedFor) {
  ASSERT_EQ(mkfifo(path("pipe.bhv").c_str(), 0600), 0);
  expect_all_refuse("pipe.bhv", 2, "pipe.bhv: error: cannot read it");
}

TEST_F(Input, AProgramWithAnError) {
  write("a.bhv", "var health = 1\nfn f() { log(helth) }\n");
  expect_all_refuse("a.bhv", 1, "a.bhv:2:14: error: unknown name `helth` [unknown-name]\n");
}

TEST_F(Input, InvalidUtf8) {
  write("a.bhv", "const A = 1\nconst NAME = \"caf\xE9\"\n");
  expect_all_refuse("a.bhv", 1, "a.bhv:2:18: error: ");
  EXPECT_TRUE(contains(bhv({"check", "a.bhv"}).errors, "[encoding]"));
}

TEST_F(Input, AMissingImportIsAnErrorOfTheProgram) {
  write("a.bhv", "import \"common.bhv\"\nconst A = B\n");
  write("library/common.bhv", "const B = 1\n");
  expect_all_refuse("a.bhv", 1, "[import-not-found]");
  EXPECT_EQ(bhv({"check", "-I", "library", "a.bhv"}).status, 0);
}

TEST_F(Input, NotBytecode) {
  expect_bytecode_is_refused(kPassing, "not bhv bytecode");
  expect_bytecode_is_refused("", "not bhv bytecode");
}

TEST_F(Input, TruncatedBytecode) {
  const std::string whole = bytecode();
  for (const size_t size : {size_t{6}, whole.size() / 2, whole.size() - 1})
    expect_bytecode_is_refused(whole.substr(0, size), "truncated");
}

TEST_F(Input, NewerBytecode) {
  std::string bytes = bytecode();
  ++bytes[4];
  expect_bytecode_is_refused(bytes, "newer");
}

TEST_F(Input, DamagedBytecode) {
  std::string bytes = bytecode();
  ++bytes.back();
  expect_bytecode_is_refused(bytes, "checksum");
}

TEST_F(Input, BytecodeIsKnownByItsContent) {
  write("renamed.bin", bytecode());
  EXPECT_EQ(bhv({"test", "renamed.bin"}).output, "ok   renamed.bin: sum\n1 passed, 0 failed\n");
  for (const char* command : {"check", "build"})
    EXPECT_TRUE(is_refused(bhv({command, "renamed.bin"}), 2, "needs .bhv source"));
}

TEST_F(Input, AFolderMeansEachSourceBelowItOnce) {
  write("ai/b.bhv", kPassing);
  write("ai/a/deep/c.bhv", kPassing);
  write("ai/notes.txt", "not a program");
  const Outcome outcome = bhv({"test", "ai", "./ai/b.bhv"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, "ok   ai/a/deep/c.bhv: sum\nok   ai/b.bhv: sum\n2 passed, 0 failed\n");
}

TEST_F(Input, AFolderWithoutSources) {
  write("ai/notes.txt", "");
  for (const char* command : {"check", "test"})
    EXPECT_TRUE(is_refused(bhv({command, "ai"}), 2, "no .bhv file"));
  for (const char* command : {"build", "run", "dis"})
    EXPECT_TRUE(is_refused(bhv({command, "ai"}), 2, "ai: error: cannot read it"));
}

TEST_F(Input, OneBadFileDoesNotHideTheOthers) {
  write("a.bhv", "const A = oops\n");
  write("b.bhv", kPassing);
  const Outcome outcome = bhv({"test", "a.bhv", "b.bhv"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(outcome.output.ends_with("ok   b.bhv: sum\n1 passed, 1 failed\n")) << outcome.output;
  EXPECT_TRUE(is_refused(bhv({"check", "absent.bhv", "a.bhv"}), 2, "[unknown-name]"));
}

TEST_F(Input, AnErrorInASharedImportIsShownOnce) {
  write("ai/common.bhv", "const A = oops\n");
  write("ai/a.bhv", "import \"common.bhv\"\n");
  write("ai/b.bhv", "import \"common.bhv\"\n");
  EXPECT_EQ(bhv({"check", "ai"}).errors, bhv({"check", "ai/common.bhv"}).errors);
  EXPECT_TRUE(is_refused(bhv({"check", "ai"}), 1, "ai/common.bhv:1:11: error"));
}

}  // namespace
}  // namespace bhv::test
