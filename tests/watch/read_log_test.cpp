// What counts as a change. Each pause runs the next step of a script, so nothing depends on the clock.
#include "tests/watch/scratch_folder.h"
#include "tools/cli/watch.h"

namespace bhv::test {
namespace {

class ReadLog : public ScratchFolder {
 protected:
  void SetUp() override {
    ScratchFolder::SetUp();
    write("a.bhv", "one");
    log.read("a.bhv");
  }

  // After how many of the steps the change is reported; 0 if it never is.
  size_t steps_until_change(const std::vector<std::function<void()>>& steps) const {
    size_t taken = 0;
    const auto pause = [&] {
      if (taken == steps.size()) return false;
      steps[taken++]();
      return true;
    };
    return log.wait_for_change(pause) ? taken : 0;
  }

  static std::function<void()> saving(const std::string& text) {
    return [text] { write("a.bhv", text); };
  }

  cli::ReadLog log;
  const std::function<void()> idle = [] {};
};

TEST_F(ReadLog, IgnoresASaveOfTheSameText) { EXPECT_EQ(steps_until_change({saving("one"), idle, idle}), 0); }

TEST_F(ReadLog, WaitsUntilASaveIsComplete) {
  EXPECT_EQ(steps_until_change({saving(""), saving("tw"), saving("two"), idle, idle}), 4);
}

TEST_F(ReadLog, IgnoresAFileThatIsGoneForAMoment) {
  const auto remove = [] { std::filesystem::remove("a.bhv"); };
  EXPECT_EQ(steps_until_change({remove, saving("one"), idle, idle}), 0);
}

TEST_F(ReadLog, SeesAChangeThatWasMadeDuringTheBuild) {
  write("a.bhv", "two");
  EXPECT_EQ(log.read("a.bhv").bytes, "one");
  EXPECT_EQ(steps_until_change({idle, idle, idle}), 2);
}

}  // namespace
}  // namespace bhv::test
