// bhv/bhv.hpp. The examples and the tests of `bhv bind` call the plainer wrappers.
#include <limits>
#include <thread>

#include "tests/cpp/game.h"

namespace {

using namespace std::chrono_literals;
using bhv::Agent;
using bhv::Answer;

const char* const kWorker = "action work()\nagent Worker { do work() }\n";

TEST(Lambdas, GetEveryType) {
  bhv::World world = world_of(R"(
    enum Item { Wood, Axe }
    extern type Door
    extern fn door() -> Door
    extern fn up() -> vec3
    network Camp { node gate at (0, 0) }
    action take(a: bool, b: int, c: float, d: duration, e: vec3, f: string, g: entity, h: node, i: Door,
                j: [[Item]], k: [string])
    agent A { do once take(true, -7, 1.5, 250ms, up(), "hi", self, gate, door(), [[Wood], [Wood, Axe]], ["x"]) })");
  Door door;
  int calls = 0;
  world.bind_function("door", [&] { return &door; }).or_abort();
  world.bind_function("up", [](bhv::Call) { return Point{1, 2, 3}; }).or_abort();
  const auto take = [&](const bhv::Call& call, bool a, int b, float c, std::chrono::duration<float> d,
                        const Point& e, std::string_view f, Agent g, bhv::Node h, Door* i,
                        bhv::List<bhv::List<Item>> j, bhv::ListId<bhv::String> k) {
    const bhv::Program program = call.world().program();
    EXPECT_TRUE(a && b == -7 && c == 1.5F && d.count() == 0.25F);
    EXPECT_TRUE(e.x == 1 && e.y == 2 && e.z == 3 && f == "hi" && g == call.agent() && i == &door);
    EXPECT_STREQ(program.name(h), "gate");
    EXPECT_TRUE(j.size() == 2 &&
                std::vector<Item>(j[1].begin(), j[1].end()) == (std::vector{Item::Wood, Item::Axe}));
    EXPECT_STREQ(program.text(program.items(k)[0]), "x");
    EXPECT_STREQ(program.name(j[1][1]), "Axe");
    ++calls;
  };
  world.bind_action("take", take).or_abort();
  world.spawn("A").or_abort();
  tick(world, 2);
  EXPECT_EQ(calls, 1);
}

TEST(Lambdas, OfOtherTypesAreRefusedAndDestroyed) {
  bhv::World world = world_of(kWorker);
  const auto token = std::make_shared<int>();
  const bhv::Result<> wrong = world.bind_action("work", [token](int) {});
  EXPECT_EQ(world.bind_action("wrok", [] {}).code(), BHV_ERROR_NOT_FOUND);
  EXPECT_EQ(wrong.code(), BHV_ERROR_TYPE);
  EXPECT_NE(std::string(wrong.message()).find("work(int)"), std::string::npos) << wrong.message();
  EXPECT_EQ(token.use_count(), 1);
}

TEST(Lambdas, ShareScratchWithTheirCancelAndOutliveTheWorldsEnd) {
  struct Progress {
    int left = 10;
  };
  std::vector<int> cancelled;
  {
    bhv::World first = world_of(kWorker);
    const auto work = [](bhv::Run<Progress> run) {
      return --run.scratch().left > 0 ? Answer::running : Answer::success;
    };
    auto cancel = [&, bonus = std::make_unique<int>(100)](bhv::Run<Progress> run) {
      cancelled.push_back(*bonus + run.scratch().left);
    };
    first.bind_action("work", work, std::move(cancel)).or_abort();
    first.spawn("Worker").or_abort();
    tick(first);
    bhv::World second = std::move(first);
    second.spawn("Worker").or_abort();
    tick(second, 2);
  }
  EXPECT_EQ(cancelled, (std::vector{107, 108}));
}

TEST(Lambdas, MayBeReboundFromTheirOwnCall) {
  bhv::World world = world_of(kWorker);
  std::string calls;
  auto token = std::make_shared<char>('a');
  const std::weak_ptr<char> watcher = token;
  auto first = [&, own = std::move(token)](bhv::Call call) {
    call.world().bind_action("work", [&] { calls += 'b'; }).or_abort();
    calls += watcher.expired() ? '!' : *own;
  };
  world.bind_action("work", std::move(first)).or_abort();
  world.spawn("Worker").or_abort();
  world.spawn("Worker").or_abort();
  tick(world);
  EXPECT_EQ(calls, "ab");
  EXPECT_TRUE(watcher.expired());
}

TEST(Lambdas, MayDestroyTheirWorld) {
  bhv::World world = world_of(kWorker);
  std::string calls;
  const auto work = [&] {
    world = {};
    calls += 'w';
    return Answer::running;
  };
  world.bind_action("work", work, [&] { calls += 'c'; }).or_abort();
  world.spawn("Worker").or_abort();
  tick(world);
  EXPECT_EQ(calls, "wc");
  EXPECT_EQ(world.spawn("Worker").code(), BHV_ERROR_ARGUMENT);
}

TEST(Lambdas, MayFault) {
  std::string fault_name;
  bhv::WorldOptions options;
  options.on_fault = [&](bhv::WorldRef, const bhv::Fault& fault) { fault_name = fault.name; };
  bhv::World world = world_of("extern fn ask() -> int\nagent A { every tick { log(ask()) } }", options);
  const auto ask = [](bhv::Call call) {
    call.fault();
    return 1;
  };
  world.bind_function("ask", ask).or_abort();
  const Agent agent = *world.spawn("A");
  tick(world);
  EXPECT_EQ(fault_name, "game");
  EXPECT_FALSE(world.is_alive(agent));
}

#ifdef __cpp_exceptions
int thrown_in(bhv::WorldRef world) {
  try {
    if (const std::exception_ptr thrown = world.take_exception()) std::rethrow_exception(thrown);
  } catch (int number) {
    return number;
  }
  return 0;
}

TEST(Lambdas, ThatThrowAreHeldUp) {
  int cause = 0;
  bhv::WorldOptions options;
  options.on_fault = [&](bhv::WorldRef world, const bhv::Fault&) {
    cause = thrown_in(world);
    throw 2;
  };
  bhv::World world = world_of(kWorker, options);
  world.bind_action("work", [] { throw 1; }, [] { throw 3; }).or_abort();
  const Agent agent = *world.spawn("Worker");
  tick(world);
  EXPECT_EQ(cause, 1);
  EXPECT_FALSE(world.is_alive(agent));
  EXPECT_EQ(thrown_in(world), 3);
  EXPECT_EQ(thrown_in(world), 0);

  EXPECT_EQ(world.save([](const void*, size_t) -> bool { throw 4; }).code(), BHV_ERROR_WRITE);
  EXPECT_EQ(thrown_in(world), 4);
  bhv::ReloadOptions reload;
  reload.on_bind = [](bhv::WorldRef) -> bhv::Result<> { throw 5; };
  EXPECT_FALSE(world.reload(compile(kWorker), reload));
  EXPECT_EQ(thrown_in(world), 5);
}
#endif

TEST(Reload, KeepsTheLambdasOfTheProgramThatRuns) {
  bhv::World world = world_of(kWorker);
  std::string calls;
  const auto a = std::make_shared<char>('a');
  const auto b = std::make_shared<char>('b');
  const auto bind = [&](bhv::WorldRef it, const std::shared_ptr<char>& letter) {
    return it.bind_action("work", [&calls, letter] { calls += *letter; });
  };
  bind(world, a).or_abort();
  world.spawn("Worker").or_abort();
  world.reload(compile(kWorker)).or_abort();
  tick(world);

  const bhv::Program next = compile(kWorker);
  bhv::Result<> verdict(BHV_ERROR_ARGUMENT, "not today");
  bhv::ReloadOptions options;
  options.on_bind = [&](bhv::WorldRef it) {
    EXPECT_EQ(it.program().get(), next.get());
    return bhv::first_error({bind(it, b), bind(it, b), verdict});
  };
  EXPECT_STREQ(world.reload(next, options).message(), "not today");
  tick(world);
  EXPECT_TRUE(a.use_count() == 2 && b.use_count() == 1 && world.program().get() != next.get());

  verdict = {};
  world.reload(next, options).or_abort();
  tick(world);
  EXPECT_TRUE(a.use_count() == 1 && b.use_count() == 2 && world.program().get() == next.get());
  EXPECT_EQ(calls, "aab");
}

TEST(Reload, RefusesOtherNumbersForAnEnumInUse) {
  const auto source = [](const std::string& members) {
    return "enum Item { " + members + " }\naction take(items: [Item])\nagent A { do take([Wood]) }";
  };
  const auto take = [](bhv::List<Item>) {};
  bhv::World world = world_of(source("Wood, Axe"));
  world.bind_action("take", take).or_abort();
  for (const char* members : {"Axe, Wood", "Wood", "Wood, Axe, Saw"}) {
    EXPECT_EQ(world.reload(compile(source(members))).code(), BHV_ERROR_TYPE) << members;
    EXPECT_EQ(world_of(source(members)).bind_action("take", take).code(), BHV_ERROR_TYPE) << members;
  }
  EXPECT_STREQ(
      world.reload(compile(source("Axe, Wood"))).message(),
      "the enum `Item` has changed since the game was built: the program has Axe where the game has Wood");
  EXPECT_TRUE(world.reload(compile(source("Wood, Axe"))));
  EXPECT_TRUE(world.reload(compile("agent A {}")));
}

TEST(Inputs, ComeFromMembersAndColumns) {
  std::string log;
  bhv::WorldOptions options;
  options.on_log = [&](bhv::WorldRef, Agent, const char* text) { log = text; };
  bhv::World world = world_of(
      "input a: float\ninput b: int\ninput c: bool\ninput d: duration\nagent A { every tick { log(a, b, c, d "
      "> 1s) } }",
      options);
  std::vector<Point> points;
  const int numbers[] = {4, 5};
  const bool yes = true;
  const std::array<bhv::Duration, 2> times{0s, 2s};
  world.bind_input("a", points, &Point::y).or_abort();
  world.bind_input("b", numbers).or_abort();
  world.bind_input("c", &yes, 9U, 0U).or_abort();
  world.bind(bhv::Input<bhv::Duration>{"d"}(times)).or_abort();
  EXPECT_EQ(world.spawn("A", 1).code(), BHV_ERROR_ARGUMENT);
  points = {{0, 1, 0}, {0, 2.5F, 0}};
  world.bind_input("a", points.data(), points.size(), &Point::y).or_abort();
  world.spawn("A", 1).or_abort();
  tick(world);
  EXPECT_EQ(log, "2.5 5 true true");
}

TEST(Durations, RoundAndSaturate) {
  using Seconds = std::chrono::duration<double>;
  const std::string name(300, 'd');
  const bhv::Variable<bhv::Duration> variable{name.c_str()};
  bhv::World world = world_of("var " + name + " = 0s\nagent A { every tick { log(" + name + ") } }");
  const Agent agent = *world.spawn("A");
  const auto stored = [&](auto time) {
    world.set(agent, variable, time).or_abort();
    return world.get(agent, variable)->count();
  };
  EXPECT_EQ(stored(1500ns), 2);
  EXPECT_EQ(stored(std::chrono::hours::max()), INT64_MAX);
  EXPECT_EQ(stored(Seconds(-1e300)), INT64_MIN);
  EXPECT_EQ(stored(Seconds(std::numeric_limits<double>::quiet_NaN())), 0);
  EXPECT_EQ(world.tick(Seconds(std::numeric_limits<double>::quiet_NaN())).code(), BHV_ERROR_ARGUMENT);
  world.tick(Seconds(1.0 / 60)).or_abort();
  EXPECT_TRUE(world.now() == 16667us && world.tick_count() == 1);
}

TEST(World, TellsOfAgentsGroupsAndBoards) {
  bhv::MessageName dropped;
  bhv::WorldOptions options;
  options.on_drop = [&](bhv::WorldRef, Agent, bhv::MessageName name) { dropped = name; };
  bhv::World world = world_of(R"(
    enum Item { Wood, Axe }
    board Intel { stock: map<Item, int> }
    message Ping
    behavior Idle() = wait(9s)
    agent A { mailbox 1; do Idle() })",
                              options);
  const Agent a = *world.spawn("A");
  const Agent b = *world.spawn("A", 7);
  world.add_target(a, b, 2).or_abort();
  world.set_listening(a, true).or_abort();
  for (int sent = 0; sent < 2; ++sent) world.send(a, bhv::Message<>{"Ping"}).or_abort();
  tick(world);
  EXPECT_TRUE(*world.agents() == (std::vector{a, b}) && world.info(b)->row == 7 &&
              world.info(b)->kind == "A");
  EXPECT_STREQ(world.activities(a)->at(0).name, "Idle");
  EXPECT_TRUE(world.targets(a)->at(0).agent == b && world.remove_target(a, b) && world.targets(a)->empty());
  EXPECT_TRUE(dropped == "Ping" && world.next_message(a) == "Ping");
  EXPECT_TRUE(world.discard_message(a) && world.next_message(a).text == nullptr);
  EXPECT_EQ(world.program().declarations(BHV_DECLARED_AGENT).size(), 1U);

  const bhv::Group group = *world.create_group();
  bhv::first_error({world.join(a, group), world.join(b, group), world.leave(a, group)}).or_abort();
  EXPECT_TRUE(*world.members(group) == std::vector{b} && world.destroy_group(group));
  EXPECT_EQ(world.members(group).code(), BHV_ERROR_STALE);

  const bhv::Map<Intel, Item, int> stock{"stock"};
  const Intel board = *world.create_board<Intel>();
  bhv::first_error({world.set(board, stock, Item::Axe, 3), world.set(board, stock, Item::Wood, 4),
                    world.remove(board, stock, Item::Wood)})
      .or_abort();
  EXPECT_TRUE(*world.keys(board, stock) == std::vector{Item::Axe} &&
              *world.get(board, stock, Item::Axe) == 3);
  EXPECT_TRUE(world.destroy_board(board));
  EXPECT_EQ(world.get(board, stock, Item::Axe).value_or(-1), -1);
}

TEST(Memory, ComesFromTheGameAndMayRunOut) {
  bhv::CompileOptions options;
  options.buffers["test.bhv"] = "enum Item { Wood, Axe }\naction take(item: Item)\nagent A { do take(Axe) }";
  const std::vector<uint8_t> bytecode = *bhv::Compilation("test.bhv", options).bytecode();
  const auto play = [&](Heap& heap) -> bhv::Result<> {
    bhv::Checkpoint checkpoint;
    const auto program = bhv::Program::load(bytecode, &heap.allocator);
    if (!program) return program;
    auto world = bhv::World::create(*program);
    if (!world) return world;
    const bhv::Result<> result = bhv::first_error({world->bind_action("take", [](Item) {}), world->spawn("A"),
                                                   world->tick(1s), world->take(checkpoint)});
    if (!result) return result;
    const int made = heap.made;
    tick(*world, 3);
    EXPECT_EQ(heap.made, made);
    return {};
  };
  for (int allowed = 0;; ++allowed) {
    Heap heap;
    heap.allowed = allowed;
    const bhv::Result<> result = play(heap);
    ASSERT_EQ(heap.bytes, 0U) << allowed;
    if (result) break;
    ASSERT_EQ(result.code(), BHV_ERROR_MEMORY) << result.message();
  }
}

TEST(IndependentLambdas, RunOnThreadsAndReachTheirOwnAgent) {
  constexpr uint32_t kCount = 9000;
  bhv::World world = world_of(
      "enum Item { Wood, Axe }\nvar held = Item.Wood\naction work(item: Item)\n"
      "agent Worker { do work(held) }");
  const bhv::Variable<Item> held{"held"};
  std::vector<Agent> agents;
  std::vector<uint32_t> workers(kCount, 99);
  const auto work = [&](bhv::Call call, Item item) {
    bhv::WorldRef own = call.world();
    workers[call.row()] = call.worker();
    EXPECT_EQ(*own.get(call.agent(), held), item);
    EXPECT_TRUE(own.set(call.agent(), held, Item::Axe));
    EXPECT_STREQ(own.set(agents[(call.row() + 1) % kCount], held, Item::Wood).message(),
                 "another agent cannot be reached from an independent callback");
    EXPECT_EQ(own.bind_action("work", [](Item) {}).code(), BHV_ERROR_BUSY);
    if (call.row() % 1000 != 0) return;
#ifdef __cpp_exceptions
    throw 7;
#else
    call.fault();
#endif
  };
  world.bind_action("work", work).or_abort();
  EXPECT_EQ(world.check_independent("Worker").code(), BHV_ERROR_ORDERED);
  world.bind_action("work", work, bhv::Flags::independent).or_abort();
  EXPECT_TRUE(world.check_independent("Worker"));
  for (uint32_t row = 0; row < kCount; ++row) agents.push_back(*world.spawn("Worker", row));

  bhv::Schedule schedule;
  schedule.parallel_for = [](bhv::Job job, uint32_t count) {
    std::vector<std::thread> threads;
    threads.reserve(count);
    for (uint32_t worker = 0; worker < count; ++worker) threads.emplace_back(job, worker);
    for (std::thread& thread : threads) thread.join();
  };
  EXPECT_EQ(world.set_schedule(schedule).code(), BHV_ERROR_ARGUMENT);
  schedule.workers = 3;
  world.set_schedule(schedule).or_abort();
  tick(world, 2);
  for (uint32_t row = 0; row < kCount; ++row) {
    ASSERT_EQ(*world.get(agents[row], held), Item::Axe);
    ASSERT_EQ(world.is_alive(agents[row]), row % 1000 != 0);
    ASSERT_LT(workers[row], 3U);
  }

  // A job that runs alone takes all the agents.
  schedule.parallel_for = [](bhv::Job job, uint32_t count) {
    while (count > 0) job(--count);
  };
  world.set_schedule(schedule).or_abort();
  tick(world);
  EXPECT_EQ(workers[1], 2U);
}

TEST(Results, AbortWithTheirMessageIfTheyHaveNoValue) {
  EXPECT_DEATH((void)*world_of(kWorker).spawn("Wroker"), "bhv: .*Wroker");
}

}  // namespace
