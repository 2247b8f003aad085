// Runs `bhv build --watch`. It prints one line for each build, and the tests wait for that line.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <set>

#include "compiler/front/source/files.h"
#include "tests/watch/scratch_folder.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kBuilt = "built main.bhc";
constexpr const char* kNotBuilt = "not built: main.bhc";

std::string words(const std::string& word) { return "const WORD = \"" + word + "\"\n"; }
bool contains(const std::string& path, const std::string& text) {
  return read_file(path).bytes.value_or("").find(text) != std::string::npos;
}

class Watch : public ScratchFolder {
 protected:
  void SetUp() override {
    ScratchFolder::SetUp();
    write("main.bhv", "import \"words.bhv\"\nagent Talker { do run { log(WORD) } }\n");
    write("words.bhv", words("first"));
  }

  void TearDown() override {
    if (child_ > 0) stop(SIGKILL);
    if (output_ != nullptr) std::fclose(output_);
    ScratchFolder::TearDown();
  }

  void start(std::vector<const char*> arguments = {"main.bhv"}) {
    arguments.insert(arguments.begin(), {BHV_PROGRAM, "build", "--watch"});
    arguments.push_back(nullptr);
    int ends[2];
    ASSERT_EQ(pipe(ends), 0);
    child_ = fork();
    ASSERT_GE(child_, 0);
    if (child_ == 0) {
      dup2(ends[1], STDOUT_FILENO);
      dup2(creat("errors.txt", S_IRUSR | S_IWUSR), STDERR_FILENO);
      execv(BHV_PROGRAM, const_cast<char* const*>(arguments.data()));
      _exit(127);
    }
    close(ends[1]);
    output_ = fdopen(ends[0], "r");
  }

  // Empty once bhv has ended.
  std::string next_line() {
    std::string line;
    for (int each = 0; (each = std::fgetc(output_)) != EOF && each != '\n';) line += char(each);
    return line;
  }

  // Gives the exit status, or -1 if a signal killed it. Signal 0 only waits.
  int stop(int signal) {
    kill(child_, signal);
    int status = 0;
    waitpid(std::exchange(child_, 0), &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
  }

  // As many editors do. No look can find half a file, however long this process is held up.
  static void save(const std::string& path, const std::string& text) {
    write(path + "~", text);
    fs::rename(path + "~", path);
  }

 private:
  pid_t child_ = 0;
  std::FILE* output_ = nullptr;
};

TEST_F(Watch, FollowsTheFileAndItsImportsAsTheyChange) {
  start();
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_TRUE(contains("main.bhc", "first"));

  save("words.bhv", words("second"));
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_TRUE(contains("main.bhc", "second"));

  write("other.bhv", words("third"));
  save("main.bhv", "import \"other.bhv\"\nagent Talker { do run { log(WORD) } }\n");
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_TRUE(contains("main.bhc", "third"));

  save("other.bhv", words("fourth"));
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_TRUE(contains("main.bhc", "fourth"));
}

TEST_F(Watch, SeesAChangeThatKeepsTheSizeAndTheTime) {
  const auto time = fs::last_write_time("words.bhv");
  start();
  ASSERT_EQ(next_line(), kBuilt);
  for (const char* word : {"other", "third"}) {
    std::fstream("words.bhv") << words(word);
    fs::last_write_time("words.bhv", time);
    ASSERT_EQ(next_line(), kBuilt);
    EXPECT_TRUE(contains("main.bhc", word));
  }
}

TEST_F(Watch, KeepsTheOldOutputWhileThereAreErrors) {
  start();
  ASSERT_EQ(next_line(), kBuilt);
  const auto before = read_file("main.bhc").bytes;

  save("words.bhv", "const WORD = nothing\n");
  ASSERT_EQ(next_line(), kNotBuilt);
  EXPECT_TRUE(contains("errors.txt", "words.bhv:1:14: error: "));
  fs::remove("main.bhv");
  ASSERT_EQ(next_line(), kNotBuilt);
  EXPECT_TRUE(contains("errors.txt", "main.bhv: error: cannot read it"));
  EXPECT_EQ(read_file("main.bhc").bytes, before);

  save("main.bhv", "agent Talker { do run { log(\"mended\") } }\n");
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_TRUE(contains("main.bhc", "mended"));
}

TEST_F(Watch, SeesAMissingImportAppearAndThenANearerOne) {
  fs::remove("words.bhv");
  fs::create_directory("library");
  start({"main.bhv", "-I", "library"});
  ASSERT_EQ(next_line(), kNotBuilt);
  EXPECT_FALSE(fs::exists("main.bhc"));

  save("library/words.bhv", words("distant"));
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_TRUE(contains("main.bhc", "distant"));

  save("words.bhv", words("nearby"));
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_TRUE(contains("main.bhc", "nearby"));
}

TEST_F(Watch, LeavesAGameThatIsReadingItsWholeOldFile) {
  start();
  ASSERT_EQ(next_line(), kBuilt);
  const auto before = read_file("main.bhc").bytes;
  std::ifstream reader("main.bhc", std::ios::binary);
  save("words.bhv", words("second"));
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_EQ(std::string(std::istreambuf_iterator(reader), {}), before);
}

TEST_F(Watch, EndsCleanlyOnCtrlC) {
  start();
  ASSERT_EQ(next_line(), kBuilt);
  EXPECT_EQ(stop(SIGINT), 0);
  EXPECT_EQ(next_line(), "");
  std::set<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(".")) names.insert(entry.path().filename());
  EXPECT_EQ(names, (std::set<std::string>{"errors.txt", "main.bhc", "main.bhv", "words.bhv"}));
}

TEST_F(Watch, DoesNotWaitForAMisspelledFile) {
  start({"mian.bhv"});
  ASSERT_EQ(next_line(), "");
  EXPECT_EQ(stop(0), 2);
  EXPECT_TRUE(contains("errors.txt", "mian.bhv: error: cannot read it"));
}

}  // namespace
}  // namespace bhv::test
