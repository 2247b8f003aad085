// A series of plain messages must do the same whether it arrives in one tick or one message in each tick.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "bhv/compiler.h"
#include "tests/support/compile.h"
#include "tools/testing/runner.h"

namespace bhv::test {
namespace {

// Writes programs in which only messages make anything happen: they have no timers, their actions keep
// running, and each cycle of states has a rule for a message.
class ProgramWriter {
 public:
  explicit ProgramWriter(uint32_t seed) : random_(seed) {}

  std::string program() {
    std::string text = "action work(n: int)\nvar count = 0\n";
    for (uint32_t message = 0; message < kMessages; ++message) text += fmt::format(kForEachMessage, message);
    for (behavior_ = 1; behavior_ <= kBehaviors; ++behavior_) text += behavior();
    behavior_ = 0;
    const char* once = below(4) == 0 ? "once " : "";
    text += fmt::format("agent G {{ do {}{} }}\n", once, below(2) == 0 ? "B1()" : activity(2));

    std::string together;
    std::string apart;
    for (uint32_t left = 2 + below(7); left > 0; --left) {
      const uint32_t message = below(kMessages);
      const std::string send = fmt::format("send M{}({}) to g\n", message, below(3));
      together += send;
      apart += send + "tick\n";
    }
    constexpr const char* kTest = "test \"{}\" {{ stub work runs; let g = spawn G; tick\n{}tick 4 }}\n";
    return text + fmt::format(kTest, "together", together) + fmt::format(kTest, "apart", apart);
  }

 private:
  static constexpr uint32_t kMessages = 3;
  static constexpr uint32_t kBehaviors = 4;
  static constexpr const char* kForEachMessage = R"(message M{0}(n: int)
      behavior Hear{0}() {{ state Ask {{ on M{0}(n) when n == 1 -> Act; else -> fail }}; state Act {{ do work(0); on M0 -> fail }} }}
      behavior Trip{0}() {{ state Wait {{ on M{0}(n) {{ log(2 / n) }} }} }}
)";

  uint32_t below(uint32_t end) { return random_() % end; }
  std::string log() { return fmt::format("log({})", ++logs_); }

  std::string activity(uint32_t depth) {
    static constexpr const char* kCombinators[] = {"all", "race", "sequence", "fallback"};
    const uint32_t choice = below(depth == 0 ? 5 : 15);
    if (choice == 0 || behavior_ == kBehaviors) return fmt::format("work({})", ++logs_);
    if (choice < 5) return fmt::format("B{}()", behavior_ + 1 + below(kBehaviors - behavior_));
    const std::string first = activity(depth - 1);
    if (choice == 5) return fmt::format("loop ({})", first);
    if (choice == 10) return fmt::format("for i in 0..2 {{ {} }}", first);
    if (choice == 11)
      return fmt::format("(if count % 2 == 0 {{ {} }} else {{ {} }})", first, activity(depth - 1));
    if (choice == 12) return fmt::format("(try ({}) catch ({}))", first, activity(depth - 1));
    // A higher part that fails does nothing else, since it is tried in the ticks without a message too.
    if (choice == 13) return fmt::format("priority {{ Hear{}(), {} }}", below(kMessages), first);
    if (choice == 14)
      return fmt::format("(try all {{ {}, Trip{}() }} catch work(0))", first, below(kMessages));
    return fmt::format("{} {{ {}, {} }}", kCombinators[choice - 6], first, activity(depth - 1));
  }

  std::string target(uint32_t states) {
    const uint32_t choice = below(states + 1);
    const std::string name =
        choice < states ? fmt::format("S{}", choice) : (below(2) == 0 ? "succeed" : "fail");
    return fmt::format("-> {} {{ {} }}\n", name, log());
  }

  std::string message_rule(uint32_t states, bool can_interrupt) {
    static constexpr const char* kConditions[] = {"", "", "", " when n > 0", " when count % 2 == 0"};
    const uint32_t message = below(kMessages);
    const std::string head = fmt::format("on M{}(n){}", message, kConditions[below(5)]);
    const char* once = below(8) == 0 ? "once " : "";
    const uint32_t choice = below(can_interrupt ? 8 : 6);
    if (choice < 2) return fmt::format("{} {{ count += 1; {} }}\n", head, log());
    if (choice < 6) return fmt::format("{}{} {}", once, head, target(states));
    return fmt::format("{}interrupt {} do {}\n", once, head,
                       choice == 6 ? activity(1) : "run { " + log() + " }");
  }

  std::string hooks() {
    const std::string enter = log();
    return fmt::format("enter {{ {} }}\nexit {{ {} }}\n", enter, log());
  }

  std::string behavior() {
    const uint32_t states = 1 + below(3);
    std::string text = fmt::format("behavior B{}() {{\n{}", behavior_, hooks());
    if (below(3) == 0) text += message_rule(states, true);
    for (uint32_t state = 0; state < states; ++state) {
      text += fmt::format("state S{} {{\n{}", state, hooks());
      for (uint32_t left = below(4); left > 0; --left) text += message_rule(states, true);
      if (state + 1 < states && below(5) == 0) text += fmt::format("when count > 1 -> S{}\n", state + 1);
      if (below(4) != 0) {
        text += fmt::format("do {}\n", activity(2));
        if (below(2) == 0) text += "on success " + target(states);
      }
      text += "}\n";
    }
    // A message that no rule names gets no pass, so it would be an extra tick in the second test only.
    text += "state Unused {\n";
    for (uint32_t message = 0; message < kMessages; ++message) text += fmt::format("on M{} {{}}\n", message);
    return text + "}\n}\n";
  }

  std::mt19937 random_;
  uint32_t behavior_ = 0;  // the one being written, which may call only later ones
  uint32_t logs_ = 0;
};

// The log lines and the starts and ends of actions, without their ticks.
std::vector<std::string> trace_of(const testing::Executable& executable, const vm::Test& test) {
  std::vector<std::string> lines;
  testing::RunOptions options{.shown = {.actions = true, .log = true}};
  options.print = [&](const std::string& line) { lines.push_back(line.substr(line.find(' '))); };
  const auto failure = testing::run_test(executable, test, options);
  EXPECT_FALSE(failure) << failure->message;
  return lines;
}

TEST(Events, DoTheSameInOneTickAsInMany) {
  constexpr uint32_t kPrograms = 200;
  size_t line_count = 0;
  for (uint32_t seed = 1; seed <= kPrograms; ++seed) {
    const std::string source = ProgramWriter(seed).program();
    SCOPED_TRACE(fmt::format("seed {}:\n{}", seed, source));
    const testing::Executable executable(compile_text("random.bhv", source, BHV_COMPILE_WITH_TESTS),
                                         testing::Backend::Vm, false);
    const std::vector<std::string> together = trace_of(executable, executable.module().tests[0]);
    ASSERT_EQ(together, trace_of(executable, executable.module().tests[1]));
    line_count += together.size();
  }
  // Programs that do next to nothing would prove nothing.
  EXPECT_GT(line_count, 15 * kPrograms);
}

}  // namespace
}  // namespace bhv::test
