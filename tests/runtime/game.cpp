#include "tests/runtime/game.h"

#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <utility>

#include "bhv/compiler.h"
#include "bhv/jit.h"

namespace bhv::test {
namespace {

template <class T>
bhv_value cell_of(T content) {
  bhv_value value{.reserved = {}};
  std::memcpy(&value, &content, sizeof content);
  return value;
}

std::string bare_name(const char* declaration) { return {declaration, std::strcspn(declaration, "(:")}; }

// `list(items, capacity, count)` is asked for the count first.
template <class T, class List>
std::vector<T> all_of(List list) {
  uint32_t count = 0;
  EXPECT_EQ(list(nullptr, 0, &count), BHV_OK);
  std::vector<T> items(count);
  EXPECT_EQ(list(items.data(), count, &count), BHV_OK);
  return items;
}

Game& game_of(void* user) { return *static_cast<Game*>(user); }

}  // namespace

bhv_value of_int(int32_t value) { return cell_of(value); }
bhv_value of_float(float value) { return cell_of(value); }
bhv_value of_index(uint32_t value) { return cell_of(value); }
bhv_value of_handle(uint64_t value) { return cell_of(value); }

// ---- Programs

Bytes compile(const std::string& source, std::string& errors, uint32_t flags) {
  std::string text = source;
  bhv_compile_options options{.size = sizeof options, .flags = flags, .user = &text};
  options.read = [](void* user, const char*, bhv_source* file) -> bhv_read_answer {
    const auto& given = *static_cast<const std::string*>(user);
    bhv_source_append(file, given.data(), given.size());
    return BHV_READ_DONE;
  };
  bhv_compilation* compilation = nullptr;
  bhv_compile("main.bhv", &options, &compilation, nullptr);
  errors = bhv_compilation_text(compilation);
  size_t size = 0;
  const auto* first = static_cast<const uint8_t*>(bhv_compilation_bytecode(compilation, &size));
  Bytes bytes(first, first + size);
  bhv_compilation_destroy(compilation);
  return bytes;
}

Program::Program(const std::string& source, uint32_t flags) {
  std::string errors;
  const Bytes bytes = compile(source, errors, flags);
  if (bytes.empty()) throw std::runtime_error(errors);
  bhv_program* loaded = nullptr;
  bhv_error error{};
  if (bhv_program_load(bytes.data(), bytes.size(), nullptr, &loaded, &error) != BHV_OK)
    throw std::runtime_error(error.message);
  program_.reset(loaded, bhv_program_destroy);
#ifdef BHV_HAS_JIT
  if (std::getenv("BHV_TEST_JIT") == nullptr) return;
  bhv_native* compiled = nullptr;
  if (bhv_jit_compile(loaded, &compiled, &error) != BHV_OK) throw std::runtime_error(error.message);
  native_.reset(compiled, [owner = program_](bhv_native* native) { bhv_jit_destroy(native); });
#endif
}

// ---- Memory

Memory::Memory() {
  allocator.user = this;
  allocator.allocate = [](void* user, size_t size) -> void* {
    auto& memory = *static_cast<Memory*>(user);
    if (const size_t request = memory.requests++;
        request >= memory.fails_from && request < memory.fails_until) {
      ++memory.failures;
      return nullptr;
    }
    // Not zero, so that a read of what was never written shows in a hash.
    void* block = std::memset(::operator new(size), 0xA5, size);
    memory.blocks_[block] = size;
    return block;
  };
  allocator.release = [](void* user, void* block, size_t size) {
    const auto given = static_cast<Memory*>(user)->blocks_.extract(block);
    ASSERT_TRUE(given && given.mapped() == size) << "a block came back twice, or with another size";
    ::operator delete(std::memset(block, 0x5A, size));
  };
}

size_t Memory::bytes_in_use() const {
  size_t total = 0;
  for (const auto& [address, size] : blocks_) total += size;
  return total;
}

Memory::~Memory() { EXPECT_EQ(blocks_.size(), 0U) << "blocks have leaked"; }

// ---- Playing the game

Game::Game(Program first, uint32_t flags, uint64_t seed) : program(std::move(first)), flags_(flags) {
  bhv_world_options options{.size = sizeof options, .seed = seed, .budget = 10'000};
  options.allocator = &memory.allocator;
  options.user = this;
  options.on_log = [](void* user, bhv_agent agent, const char* text) {
    game_of(user).note(agent, "log", text);
  };
  options.on_drop = [](void* user, bhv_agent agent, const char* name) {
    game_of(user).note(agent, "drop", name);
  };
  options.on_fault = [](void* user, const bhv_fault* fault) {
    game_of(user).last_fault = fault->location;
    game_of(user).note(fault->agent, "fault", fault->name);
  };
  EXPECT_EQ(bhv_world_create(program.get(), &options, &world, nullptr), BHV_OK);
  EXPECT_EQ(outcome(bhv_world_use_native(world, program.native())), "ok");
  EXPECT_EQ(outcome(bind_all()), "ok");
}

Game::~Game() {
  on_event = nullptr;
  destroy_world();
}

void Game::destroy_world() {
  EXPECT_EQ(bhv_world_destroy(world), BHV_OK);
  world = nullptr;
  EXPECT_EQ(runs.size(), 0U) << "runs never got their end";
}

bhv_result Game::bind_all() {
  const bhv_callback act = [](void* user, const bhv_call* call) {
    const auto& action = *static_cast<const Callable*>(user);
    return action.game->act(action.name, *call);
  };
  const bhv_callback cancel = [](void* user, const bhv_call* call) -> bhv_answer {
    const auto& action = *static_cast<const Callable*>(user);
    action.game->end_run(*call, "cancel", action.name);
    return BHV_SUCCESS;
  };
  const bhv_callback answer = [](void* user, const bhv_call* call) -> bhv_answer {
    const auto& [game, name] = *static_cast<const Callable*>(user);
    game->note(call->agent, "call", name);
    return game->answers.contains(name) ? game->answers[name](*call) : BHV_SUCCESS;
  };
  const auto bind = [&](bhv_declaration_kind kind, const char* declaration) {
    const std::string name = bare_name(declaration);
    if (kind == BHV_DECLARED_INPUT) {
      inputs[name].resize(kRows, of_handle(0));
      return bhv_bind_input(world, declaration, inputs[name].data(), sizeof(bhv_value), kRows);
    }
    Callable* user = &callables_.try_emplace(name, Callable{this, name}).first->second;
    return kind == BHV_DECLARED_ACTION ? bhv_bind_action(world, declaration, act, cancel, user, flags_)
                                       : bhv_bind_function(world, declaration, answer, user, 0);
  };
  for (const bhv_declaration_kind kind : {BHV_DECLARED_INPUT, BHV_DECLARED_ACTION, BHV_DECLARED_FUNCTION}) {
    for (uint32_t at = 0; const char* each = bhv_program_declaration(bhv_world_program(world), kind, at);
         ++at) {
      if (const bhv_result result = bind(kind, each); result != BHV_OK) return result;
    }
  }
  return BHV_OK;
}

bhv_answer Game::act(const std::string& name, const bhv_call& call) {
  const Run run{call.agent, bhv_call_run(&call)};
  if (call.first != 0) {
    EXPECT_TRUE(runs.insert(run).second) << name << " starts under the number of another run";
    EXPECT_EQ(*static_cast<const uint64_t*>(call.scratch), 0U);
    note(call.agent, "start", name);
  } else {
    EXPECT_TRUE(runs.contains(run)) << name << " is called after its end";
  }
  const bhv_answer answer = answers.contains(name) ? answers[name](call) : BHV_RUNNING;
  if (answer == BHV_SUCCESS || answer == BHV_FAILURE)
    end_run(call, answer == BHV_SUCCESS ? "success" : "failure", name);
  return answer;
}

void Game::end_run(const bhv_call& call, const char* how, const std::string& name) {
  EXPECT_EQ(runs.erase({call.agent, bhv_call_run(&call)}), 1U) << name << " gets a second end: " << how;
  note(call.agent, how, name);
}

Game::Answer Game::takes(uint8_t calls, bhv_answer last) {
  return [=](const bhv_call& call) {
    return ++*static_cast<uint8_t*>(call.scratch) < calls ? BHV_RUNNING : last;
  };
}

// ---- Events

std::string Game::outcome(bhv_result result) const {
  return result == BHV_OK ? "ok" : std::to_string(result) + " " + bhv_world_error(world);
}

void Game::note(bhv_agent agent, const std::string& verb, const std::string& text) {
  // The number is kept for when the agent is gone.
  bhv_agent_info known{.size = sizeof known};
  if (agent != 0 && !numbers_.contains(agent) && bhv_get_agent(world, agent, &known) == BHV_OK)
    numbers_[agent] = known.number;
  if (!events_.empty()) events_ += "; ";
  if (agent != 0) events_ += "#" + (numbers_.contains(agent) ? std::to_string(numbers_[agent]) : "?") + " ";
  events_ += text.empty() ? verb : verb + " " + text;
  if (on_event) on_event(agent, verb);
}

std::string Game::take() { return std::exchange(events_, ""); }

void Game::note_reset(void* user, const bhv_reset* reset) {
  static constexpr const char* kKinds[] = {"agent ", "activity ", "value ", "dropped ",
                                           "input ", "progress ", "exit "};
  game_of(user).reset_texts.emplace_back(reset->text);
  game_of(user).note(reset->agent, "reset", kKinds[reset->kind] + std::string(reset->name));
}

// ---- Short forms of the API

bhv_agent Game::spawn(const char* kind, uint32_t row) {
  bhv_agent agent = 0;
  EXPECT_EQ(outcome(bhv_spawn(world, kind, row, &agent)), "ok");
  numbers_[agent] = info(agent).number;
  return agent;
}

std::string Game::tick(int count) {
  for (int done = 0; done < count; ++done) EXPECT_EQ(outcome(bhv_tick(world, kStep)), "ok");
  return take();
}

bhv_value Game::get(bhv_agent agent, const char* variable) const {
  bhv_value value = of_handle(0);
  EXPECT_EQ(outcome(bhv_get_variable(world, agent, variable, &value)), "ok");
  return value;
}

void Game::set(bhv_agent agent, const char* variable, bhv_value value) const {
  EXPECT_EQ(outcome(bhv_set_variable(world, agent, variable, &value)), "ok");
}

bhv_agent_info Game::info(bhv_agent agent) const {
  bhv_agent_info known{.size = sizeof known};
  EXPECT_EQ(outcome(bhv_get_agent(world, agent, &known)), "ok");
  return known;
}

Agents Game::agents() const {
  return all_of<bhv_agent>([&](auto... rest) { return bhv_get_agents(world, rest...); });
}

Agents Game::members(uint64_t group) const {
  return all_of<bhv_agent>([&](auto... rest) { return bhv_group_members(world, group, rest...); });
}

// Like "Combat as Role.Leader > Fire > shoot", with a `>` for each step inwards and "?" after an idle action.
std::string Game::activities(bhv_agent agent) const {
  std::string text;
  uint32_t depth = 0;
  for (const bhv_activity& each :
       all_of<bhv_activity>([&](auto... rest) { return bhv_get_activities(world, agent, rest...); })) {
    if (!text.empty()) text += each.depth > depth ? " > " : ", ";
    depth = each.depth;
    text += each.name;
    if (*each.variant != '\0') text.append(" as ").append(each.variant);
    if (each.kind == BHV_ACTIVITY_ACTION && each.is_running == 0) text += "?";
    if (each.is_suspended != 0) text += " (suspended)";
  }
  return text;
}

uint32_t Game::node(const char* name) const {
  const uint32_t found = bhv_node_find(bhv_world_program(world), name);
  EXPECT_NE(found, 0U) << name;
  return found;
}

uint64_t Game::hash() const {
  uint64_t value = 0;
  EXPECT_EQ(outcome(bhv_hash(world, &value)), "ok");
  return value;
}

Bytes Game::save() const {
  const bhv_write append = [](void* user, const void* more, size_t size) {
    auto& all = *static_cast<Bytes*>(user);
    all.insert(all.end(), static_cast<const uint8_t*>(more), static_cast<const uint8_t*>(more) + size);
    return 1;
  };
  Bytes bytes;
  EXPECT_EQ(outcome(bhv_save(world, append, &bytes)), "ok");
  return bytes;
}

bhv_result Game::load(const Bytes& bytes) {
  return bhv_load(world, bytes.data(), bytes.size(), note_reset, this);
}

bhv_result Game::reload(const Program& next) {
  const bhv_reload_options options{sizeof options, next.native(), this,
                                   [](void* user, bhv_world*) { return game_of(user).bind_all(); },
                                   note_reset};
  const bhv_result result = bhv_reload(world, next.get(), &options);
  if (result == BHV_OK) program = next;
  return result;
}

}  // namespace bhv::test
