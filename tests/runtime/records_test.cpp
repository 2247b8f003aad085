// Structs, enums with fields and bounded lists in saves, patches and the hash.
#include <array>
#include <cstring>
#include <tuple>

#include "tests/runtime/edits.h"
#include "tests/runtime/game.h"
#include "tools/compat/losses.h"

namespace bhv::test {
namespace {

const char* const kBefore = R"(
  struct Mark { size: int, word: string }
  enum Order { Walk(steps: int), Study(mark: Mark), Stop }
  enum Mood { Calm, Angry }
  var orders: [Order; 4]
  var primes: [int] = [2, 3, 5]
  var mood = Mood.Calm
  message Show
  agent Unit {
    orders = [Walk(3), Study(Mark(7, "ore")), Stop]; mood = Angry
    on Show { log(orders, primes, mood) }
  })";

const std::string kOrders = R"([Walk(steps: 3), Study(mark: Mark(size: 7, word: "ore")), Stop])";

struct Patch {
  const char* name;
  Edits edits;
  std::string shown;
  std::vector<std::string> resets;
};

// The new program sets nothing at spawn, so all that it shows comes from the save.
const std::pair<std::string, std::string> kNoSetup{
    R"(orders = [Walk(3), Study(Mark(7, "ore")), Stop]; mood = Angry)", ""};

// clang-format off
const Patch kPatches[] = {
    {"Reordered",
     {{"size: int, word: string", "word: string, size: float"}, {"Walk(steps: int), Study(mark: Mark), Stop",
       "Stop, Study(mark: Mark), Walk(steps: int)"}, {"; 4]", "; 9]"}},
     R"([Walk(steps: 3), Study(mark: Mark(word: "ore", size: 7)), Stop] [2, 3, 5] Angry)"},
    {"NewFields",
     {{"word: string", "word: string, age: duration = 2s"}, {", Stop }", ", Stop(hard: bool = true) }"},
      {"Calm, Angry", "Calm, Angry(level: int = 4)"}},
     R"([Walk(steps: 3), Study(mark: Mark(size: 7, word: "ore", age: 2s)), Stop(hard: true)] [2, 3, 5] Angry(level: 4))"},
    {"Renamed",
     {{"Walk(steps: int)", "Go was Walk(paces was steps: int)"}, {"size: int", "bulk was size: int"}},
     R"([Go(paces: 3), Study(mark: Mark(bulk: 7, word: "ore")), Stop] [2, 3, 5] Angry)"},
    {"BoundedBecomesConstant", {{"[Order; 4]", "[Order]"}}, kOrders + " [2, 3, 5] Angry"},
    {"ConstantBecomesBounded", {{"[int] = [2, 3, 5]", "[int; 2]"}}, kOrders + " [2, 3] Angry",
     {"agent #1: the variable `primes` had items that no longer fit"}},
    {"LostField", {{"size: int, ", ""}},
     R"([Walk(steps: 3), Study(mark: Mark(word: "ore")), Stop] [2, 3, 5] Angry)",
     {"agent #1: the field `Mark.size` is gone"}},
    {"FieldOfAnotherType", {{"steps: int", "steps: bool = true"}},
     R"([Walk(steps: true), Study(mark: Mark(size: 7, word: "ore")), Stop] [2, 3, 5] Angry)",
     {"agent #1: the field `Order.steps` held a value that no longer fits, so it is reset"}},
    {"LostCase", {{"Study(mark: Mark), ", ""}}, "[Walk(steps: 3), Stop] [2, 3, 5] Angry",
     {"agent #1: the variable `orders` had items that no longer fit"}},
    {"NoFieldsLeft", {{"Walk(steps: int), Study(mark: Mark)", "Walk, Study"}}, "[Walk, Study, Stop] [2, 3, 5] Angry",
     {"agent #1: the field `Order.steps` is gone", "agent #1: the field `Order.mark` is gone"}},
    {"NoListAnyMore", {{"[Order; 4]", "Mark"}}, R"(Mark(size: 0, word: "") [2, 3, 5] Angry)",
     {"agent #1: the variable `orders` held a value that no longer fits, so it is reset"}},
};
// clang-format on

class RecordPatches : public ::testing::TestWithParam<Patch> {};

TEST_P(RecordPatches, KeepWhatFitsAndReportTheRest) {
  static const Program kOld(kBefore);
  const Program next(edited(edited(kBefore, {kNoSetup}), GetParam().edits));
  Game game(kOld);
  const bhv_agent unit = game.spawn("Unit");
  EXPECT_OK(game.reload(next));
  EXPECT_EQ(game.reset_texts, GetParam().resets);
  EXPECT_EQ(compat::find_losses(*kOld.get(), *next.get()).empty(), GetParam().resets.empty());
  game.take();
  EXPECT_OK(bhv_send(game.world, 0, unit, "Show", nullptr));
  EXPECT_EQ(game.tick(), "#1 log " + GetParam().shown);
}

INSTANTIATE_TEST_SUITE_P(Unit, RecordPatches, ::testing::ValuesIn(kPatches),
                         [](const auto& each) { return each.param.name; });

TEST(Records, UnusedBytesReachNeitherSavesNorTheHash) {
  const Program program(R"(
    enum Order { Walk(steps: int), Stop }
    var orders: [Order; 4]
    board Army { orders: [Order; 4] }
    message Churn(steps: int)
    queued message Later(orders: [Order; 4])
    agent Unit {
      on Churn(steps) {
        orders = [Walk(steps), Walk(steps)]
        orders[0] = Stop
        remove orders[1]
        Army.orders = orders
        send Later(orders) to self
        log(pending(Later))
      }
    })");
  const auto after = [&](int32_t steps) {
    Game game(program);
    const bhv_value field = of_int(steps);
    EXPECT_OK(bhv_send(game.world, 0, game.spawn("Unit"), "Churn(int)", &field));
    EXPECT_EQ(game.tick(), "#1 log 0");
    return std::pair(game.hash(), game.save());
  };
  EXPECT_EQ(after(1), after(2));
}

TEST(Records, TheHashSeesEachUsedScalar) {
  Game game("enum Order { Walk(steps: int), Stop }\nvar orders: [Order; 2]\nagent Unit { log(orders) }");
  const bhv_agent unit = game.spawn("Unit");
  std::set<uint64_t> hashes;
  for (std::array<uint32_t, 5> orders :
       {std::array<uint32_t, 5>{0}, {1, 0, 0}, {1, 0, 6}, {1, 1}, {2, 1, 0, 0, 6}, {2, 0, 6, 1}}) {
    game.set(unit, "orders: [Order{Walk(steps: int), Stop}; 2]", {.as_pointer = orders.data()});
    EXPECT_TRUE(hashes.insert(game.hash()).second);
  }
}

TEST(Records, AnOldExitBlockPassesThemInTheLayoutOfTheNewProgram) {
  const std::string before = R"(
    struct Claim { size: int, places: [int; 2] }
    extern fn held() -> Claim
    extern fn release(claim: Claim)
    behavior Hold() { exit { release(held()) }; state Waiting {} }
    agent Unit { do Hold() })";
  struct Claim {
    uint32_t count;
    int32_t places[3];
    int32_t size;
  } released{};
  Game game(before);
  game.spawn("Unit");
  game.tick();
  game.answers["held"] = [](const bhv_call& call) {
    // The game still has the old program.
    const int32_t claim[] = {9, 2, 4, 5};
    std::memcpy(call.result->as_pointer, claim, sizeof claim);
    return BHV_SUCCESS;
  };
  game.answers["release"] = [&](const bhv_call& call) {
    std::memcpy(&released, call.args[0].as_pointer, sizeof released);
    return BHV_SUCCESS;
  };
  EXPECT_OK(game.reload(edited(before, {{"size: int, places: [int; 2]", "places: [int; 3], size: int"},
                                        {"do Hold()", "do wait(1s)"}})));
  EXPECT_EQ(std::tuple(released.count, released.places[1], released.size), std::tuple(2U, 5, 9));
}

TEST(RecordBindings, DoNotOutliveAPatchThatSwapsTwoFieldsOfOneType) {
  const std::string rest = "\ninput stats: Stats\nagent Unit { every tick { log(stats.health) } }";
  const Program before("struct Stats { health: int, ammo: int }" + rest);
  const Program after("struct Stats { ammo: int, health: int }" + rest);
  const bhv_world_options options{.size = sizeof options};
  bhv_world* world = nullptr;
  ASSERT_EQ(bhv_world_create(before.get(), &options, &world, nullptr), BHV_OK);
  const int32_t stats[] = {100, 3};
  EXPECT_EQ(bhv_bind_input(world, "stats: Stats{ammo: int, health: int}", stats, sizeof stats, 1),
            BHV_ERROR_TYPE);
  EXPECT_EQ(bhv_bind_input(world, "stats: Stats{health: int, ammo: int}", stats, sizeof stats, 1), BHV_OK);
  EXPECT_EQ(bhv_spawn(world, "Unit", 0, nullptr), BHV_OK);
  EXPECT_EQ(bhv_reload(world, after.get(), nullptr), BHV_ERROR_UNBOUND);
  bhv_world_destroy(world);
}

}  // namespace
}  // namespace bhv::test
