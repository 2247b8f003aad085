// A game for the runtime's tests, on the C API alone. It binds all that a program declares, writes down what
// happens, and checks by itself that every run gets exactly one end and that all memory comes back.
//
// With BHV_TEST_JIT in the environment, its worlds run native code.
#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "bhv/bhv.h"

// For a test with a Game called `game`.
#define EXPECT_OK(call) EXPECT_EQ(game.outcome(call), "ok")
#define EXPECT_ERROR(call, code, message) \
  EXPECT_EQ(game.outcome(call), std::to_string(code) + " " + (message))

namespace bhv::test {

using Bytes = std::vector<uint8_t>;
using Agents = std::vector<bhv_agent>;

// Empty if the source has errors, which `errors` then gets.
Bytes compile(const std::string& source, std::string& errors, uint32_t flags = 0);

// Copies share one bhv_program.
class Program {
 public:
  // These throw if the program is wrong.
  Program(const std::string& source, uint32_t flags = 0);
  Program(const char* source) : Program(std::string(source)) {}

  const bhv_program* get() const { return program_.get(); }
  const bhv_native* native() const { return native_.get(); }

 private:
  std::shared_ptr<bhv_program> program_;
  std::shared_ptr<bhv_native> native_;
};

// An allocator that can be told to fail.
class Memory {
 public:
  Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  size_t bytes_in_use() const;

  bhv_allocator allocator{};
  size_t requests = 0;
  size_t fails_from = SIZE_MAX;  // these count requests from 0
  size_t fails_until = SIZE_MAX;
  size_t failures = 0;

 private:
  std::map<void*, size_t> blocks_;
};

struct Run {
  bhv_agent agent;
  uint32_t number;

  auto operator<=>(const Run&) const = default;
};

bhv_value of_int(int32_t value);
bhv_value of_float(float value);
bhv_value of_index(uint32_t value);
bhv_value of_handle(uint64_t value);

class Game {
 public:
  static constexpr uint32_t kRows = 16;
  static constexpr int64_t kStep = 100'000;

  using Answer = std::function<bhv_answer(const bhv_call&)>;

  // `flags` are for the actions.
  explicit Game(Program first, uint32_t flags = 0, uint64_t seed = 0);
  Game(const Game&) = delete;
  Game& operator=(const Game&) = delete;
  ~Game();

  // For an action that gives `last` in its n-th call. It counts in the run's scratch bytes.
  static Answer takes(uint8_t calls, bhv_answer last = BHV_SUCCESS);

  // "ok", or the code and the world's message.
  std::string outcome(bhv_result result) const;

  // Writes down an event as "#1 start walk", and then calls `on_event`.
  void note(bhv_agent agent, const std::string& verb, const std::string& text = "");

  // The events since the last time, joined by "; ".
  std::string take();

  // These expect success. `tick` gives `take()`.
  bhv_agent spawn(const char* kind, uint32_t row = 0);
  std::string tick(int count = 1);
  bhv_value get(bhv_agent agent, const char* variable) const;
  void set(bhv_agent agent, const char* variable, bhv_value value) const;
  bhv_agent_info info(bhv_agent agent) const;
  Agents agents() const;
  Agents members(uint64_t group) const;
  std::string activities(bhv_agent agent) const;
  uint32_t node(const char* name) const;
  uint64_t hash() const;
  Bytes save() const;
  void destroy_world();

  // These write down each reset, as "#1 reset activity Combat.Fire".
  bhv_result load(const Bytes& bytes);
  bhv_result reload(const Program& next);

  Memory memory;
  Program program;
  bhv_world* world = nullptr;

  // By bare name. Without an answer, an action runs on and a function gives zero.
  std::map<std::string, Answer> answers;
  std::map<std::string, std::vector<bhv_value>> inputs;
  std::function<void(bhv_agent agent, const std::string& verb)> on_event;

  // Those that have started and not ended. A test that keeps runs across a restore also restores this.
  std::set<Run> runs;
  std::vector<std::string> reset_texts;
  bhv_location last_fault{};

 private:
  struct Callable {
    Game* game;
    std::string name;
  };

  bhv_result bind_all();
  bhv_answer act(const std::string& name, const bhv_call& call);
  void end_run(const bhv_call& call, const char* how, const std::string& name);
  static void note_reset(void* user, const bhv_reset* reset);

  uint32_t flags_;
  std::map<std::string, Callable> callables_;
  std::map<bhv_agent, uint32_t> numbers_;
  std::string events_;
};

}  // namespace bhv::test
