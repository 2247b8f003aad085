// examples/minimal_game, which shows that a game needs the runtime alone.
#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

using MinimalGame = Workspace;

TEST_F(MinimalGame, RunsItsSentries) {
  ASSERT_EQ(bhv({"build", BHV_SOURCE_DIR "/examples/minimal_game/sentry.bhv", "-o", "sentry.bhc"}).status, 0);
  const Outcome outcome = run(BHV_MINIMAL_GAME, {"sentry.bhc"});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;
  EXPECT_EQ(outcome.output,
            "sentry 0 walks to 3\n"
            "sentry 1 walks to 3\n"
            "sentry 0 stops at 1\n"
            "sentry 0 shouts: Who goes there?\n"
            "sentry 1 walks to 0\n"
            "sentry 0 walks to 3\n"
            "sentry 1 walks to 3\n"
            "sentry 0 walks to 0\n"
            "sentry 0 stops at 1\n");
}

TEST_F(MinimalGame, ReportsAFileThatIsNotBytecode) {
  write("a.bhc", "agent A {}");
  EXPECT_TRUE(is_refused(run(BHV_MINIMAL_GAME, {"a.bhc"}), 1, "not bhv bytecode"));
}

TEST_F(MinimalGame, LinksNeitherTheCompilerNorLlvm) {
  const std::string game = run(BHV_NM, {"--demangle", BHV_MINIMAL_GAME}).output;
  const std::string compiler = run(BHV_NM, {"--demangle", BHV_PROGRAM}).output;
  EXPECT_TRUE(contains(game, "bhv_tick"));
  std::vector<std::string> foreign{"antlr4::", "fmt::", "CLI::", "bhv::sema::", "bhv::codegen::"};
  if (BHV_HAS_JIT) foreign.emplace_back("llvm::");
  for (const std::string& prefix : foreign) {
    // Finding it in the compiler shows that this search can find it at all.
    EXPECT_NE(compiler.find(prefix), std::string::npos) << prefix;
    EXPECT_EQ(game.find(prefix), std::string::npos) << prefix;
  }
}

}  // namespace
}  // namespace bhv::test
