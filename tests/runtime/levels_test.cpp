// Extern networks: what the game gives, how agents see it, and what saves and reloads make of it.
#include "bhv/levels.h"

#include <random>

#include "tests/runtime/edits.h"
#include "tests/runtime/game.h"

namespace bhv::test {
namespace {

using Nodes = std::vector<bhv_node_data>;
using Links = std::vector<bhv_link_data>;
using Keys = std::vector<uint32_t>;

constexpr const char* kSource = R"(
  extern network Level { node exit; tag cover; tag mine }
  message Ask
  var spot: node
  var spots: [node]
  action hide(n: node)
  action visit(places: [node])
  agent Asker { on Ask { log(here, Level, Level.cover, spot in Level) } }
  behavior Watch() {
    state Open { when len(Level.cover) > 0 -> Covered }
    state Covered { do hide(Level.cover[0]) }
  }
  agent Watcher { do Watch() }
  agent Visitor { spots = Level.cover; do visit(spots) }
)";

class LevelGame : public Game {
 public:
  using Game::Game;

  bhv_result set_level(const Nodes& nodes, const Links& links = {}) const {
    return bhv_level_set(world, "Level", nodes.data(), uint32_t(nodes.size()), links.data(),
                         uint32_t(links.size()));
  }
  bhv_result add(const Nodes& nodes, const Links& links = {}) const {
    return bhv_level_add(world, "Level", nodes.data(), uint32_t(nodes.size()), links.data(),
                         uint32_t(links.size()));
  }
  bhv_result remove(const Keys& keys, const Links& links = {}) const {
    return bhv_level_remove(world, "Level", keys.data(), uint32_t(keys.size()), links.data(),
                            uint32_t(links.size()));
  }
  uint32_t keyed(uint32_t key) const { return bhv_level_node(world, "Level", key); }
  uint64_t tag(const char* name) const { return bhv_tag_find(bhv_world_program(world), name); }

  // The key of the next hop and the length, or "none".
  std::string route(uint32_t from, uint32_t to) const {
    uint32_t hop = 0;
    float length = 0;
    if (bhv_get_route(world, keyed(from), keyed(to), &hop, &length) != BHV_OK || hop == 0) return "none";
    uint32_t key = 0;
    EXPECT_EQ(bhv_level_key(world, hop, &key), BHV_OK);
    return std::to_string(key) + " " + std::to_string(int(length));
  }

  std::string ask(bhv_agent agent) {
    EXPECT_EQ(bhv_send(world, 0, agent, "Ask", nullptr), BHV_OK);
    return tick();
  }
};

class Level : public testing::Test {
 protected:
  // 10 -- 20 -- 30 is the short way, and 10 -- 40 -- 30 the long one.
  Level() {
    EXPECT_OK(game.set_level({{30, {8, 0, 0}, 0, "Level.exit"},
                              {10, {0, 0, 0}, 0, nullptr},
                              {20, {4, 0, 0}, 0, nullptr},
                              {40, {4, 3, 0}, cover, nullptr}},
                             {{10, 20, 0}, {20, 30, 0}, {10, 40, 0}, {40, 30, 0}}));
  }

  LevelGame game{kSource};
  uint64_t cover = game.tag("Level.cover");
};

TEST_F(Level, ListsItsNodesInTheOrderOfTheirKeys) {
  const bhv_agent asker = game.spawn("Asker");
  EXPECT_OK(bhv_place(game.world, asker, game.keyed(20)));
  EXPECT_EQ(game.ask(asker), "#1 log Level#20 [Level#10, Level#20, exit, Level#40] [Level#40] false");
  EXPECT_EQ(game.keyed(30), game.node("Level.exit"));
}

TEST_F(Level, ARemovedNodeWorksAgainWhenItComesBack) {
  const bhv_agent asker = game.spawn("Asker");
  EXPECT_OK(bhv_place(game.world, asker, game.keyed(20)));
  game.set(asker, "spot: node", of_index(game.keyed(20)));
  EXPECT_OK(game.remove({20, 999}));
  EXPECT_EQ(game.ask(asker), "#1 log none [Level#10, exit, Level#40] [Level#40] false");
  EXPECT_EQ(game.info(asker).node, 0U);
  EXPECT_EQ(game.route(10, 30), "40 10");
  float position[3];
  EXPECT_ERROR(bhv_get_node_position(game.world, game.keyed(20), position), BHV_ERROR_NOT_FOUND,
               "the level lacks the node `Level#20`");

  EXPECT_OK(game.add({{20, {4, 0, 0}, cover, nullptr}}));
  EXPECT_EQ(game.ask(asker),
            "#1 log Level#20 [Level#10, Level#20, exit, Level#40] [Level#20, Level#40] true");
  EXPECT_EQ(game.route(10, 30), "40 10") << "its old links must not come back";
}

TEST_F(Level, LinksCloseAndNodesMove) {
  EXPECT_EQ(game.route(10, 30), "20 8");
  EXPECT_OK(bhv_set_link_open(game.world, game.keyed(20), game.keyed(30), 0));
  EXPECT_EQ(game.route(10, 30), "40 10");
  EXPECT_EQ(game.route(30, 10), "20 8");
  EXPECT_OK(game.add({{5, {0, 9, 0}, 0, nullptr}}));
  EXPECT_EQ(game.route(10, 30), "40 10") << "the link must stay closed through other changes";
  const float farther[3] = {0, 6, 0};
  EXPECT_OK(bhv_move_node(game.world, game.keyed(40), farther));
  EXPECT_OK(game.remove({5}));
  EXPECT_EQ(game.route(10, 30), "40 16");
  EXPECT_ERROR(bhv_set_link_open(game.world, game.keyed(10), game.keyed(30), 0), BHV_ERROR_NOT_FOUND,
               "the level has no link from `Level#10` to `exit`");
}

TEST_F(Level, ARefusedCallChangesNothing) {
  EXPECT_ERROR(game.set_level({{1, {}, 0, nullptr}, {1, {}, 0, nullptr}}), BHV_ERROR_ARGUMENT,
               "two nodes have the key 1");
  EXPECT_ERROR(game.set_level({{1, {}, 0, nullptr}}, {{1, 10, 0}}), BHV_ERROR_NOT_FOUND,
               "the link from 1 to 10 needs the node 10, which the level lacks");
  EXPECT_ERROR(game.add({{1, {NAN, 0, 0}, 0, nullptr}}), BHV_ERROR_ARGUMENT,
               "the node 1 has a position that is not finite");
  EXPECT_ERROR(game.add({{1, {}, 4, nullptr}}), BHV_ERROR_ARGUMENT,
               "the node 1 has a tag that the network does not declare");
  EXPECT_ERROR(game.add({{BHV_MAX_NODE_KEY + 1, {}, 0, nullptr}}), BHV_ERROR_ARGUMENT,
               "the node 268435456 has a key above BHV_MAX_NODE_KEY");
  EXPECT_ERROR(game.add({{1, {}, 0, "door"}}), BHV_ERROR_NOT_FOUND,
               "the node 1 is called `door`, but `Level` names no such node");
  EXPECT_EQ(bhv_level_set(game.world, "Other", nullptr, 0, nullptr, 0), BHV_ERROR_NOT_FOUND);
  EXPECT_EQ(bhv_level_set(game.world, "Level", nullptr, 1, nullptr, 0), BHV_ERROR_ARGUMENT);
  game.on_event = [&](bhv_agent, const std::string&) { EXPECT_EQ(game.remove({10}), BHV_ERROR_BUSY); };
  EXPECT_EQ(game.ask(game.spawn("Asker")),
            "#1 log none [Level#10, Level#20, exit, Level#40] [Level#40] false");
}

TEST_F(Level, StaysAsItWasWhenMemoryRunsOut) {
  Nodes more;
  Links links;
  for (uint32_t key = 100; key < 200; ++key) {
    more.push_back({key, {float(key), 0, 0}, cover, nullptr});
    links.push_back({key, key == 100 ? 30 : key - 1, 0});
  }
  for (size_t index = 0;; ++index) {
    game.memory.fails_from = game.memory.requests + index;
    const bhv_result result = game.add(more, links);
    game.memory.fails_from = SIZE_MAX;
    if (result == BHV_OK) break;
    ASSERT_EQ(result, BHV_ERROR_MEMORY);
    ASSERT_EQ(game.route(10, 30) + game.route(10, 100), "20 8none");
  }
  EXPECT_GT(game.memory.failures, 0U);
  EXPECT_EQ(game.route(10, 199), "20 199");
}

TEST_F(Level, AChangeWakesWhoWaitsForIt) {
  EXPECT_OK(game.remove({40}));
  game.spawn("Watcher");
  EXPECT_EQ(game.tick(5), "");
  bhv_checkpoint* asleep = nullptr;
  EXPECT_OK(bhv_checkpoint_take(game.world, &asleep));
  EXPECT_OK(game.add({{7, {}, cover, nullptr}}));
  EXPECT_EQ(game.tick(), "#1 start hide");
  EXPECT_OK(bhv_checkpoint_restore(game.world, asleep));
  EXPECT_EQ(game.tick(), "#1 cancel hide; #1 start hide");
  bhv_checkpoint_destroy(asleep);
}

TEST_F(Level, AnActionReadsItsLists) {
  std::vector<uint32_t> seen;
  game.answers["visit"] = [&](const bhv_call& call) {
    for (uint32_t index = 0; index <= bhv_node_list_length(call.world, call.args[0].as_index); ++index)
      seen.push_back(bhv_node_list_item(call.world, call.args[0].as_index, index));
    return BHV_RUNNING;
  };
  game.spawn("Visitor");
  game.tick();
  EXPECT_EQ(seen, (Keys{game.keyed(40), 0}));
}

TEST_F(Level, ASaveHoldsKeysAndNotTheLevel) {
  const bhv_agent asker = game.spawn("Asker");
  EXPECT_OK(bhv_place(game.world, asker, game.keyed(20)));
  game.set(asker, "spot: node", of_index(game.keyed(40)));
  const Bytes save = game.save();
  const uint64_t hash = game.hash();
  EXPECT_OK(game.add({{50, {}, 0, nullptr}}));
  EXPECT_EQ(game.save(), save);
  EXPECT_EQ(game.hash(), hash);

  // The patch gives the level another number.
  LevelGame later(std::string("extern network Cellar {}\n") + kSource);
  EXPECT_EQ(later.load(save), BHV_OK);
  EXPECT_EQ(later.set_level({{20, {}, 0, nullptr}, {40, {}, 0, nullptr}}), BHV_OK);
  EXPECT_EQ(later.ask(asker), "#1 log Level#20 [Level#20, Level#40] [] true");
  EXPECT_EQ(later.get(asker, "spot: node").as_index, later.keyed(40));
}

TEST_F(Level, StaysThroughAReloadThatRenames) {
  const bhv_agent asker = game.spawn("Asker");
  const bhv_agent visitor = game.spawn("Visitor");
  EXPECT_OK(bhv_set_link_open(game.world, game.keyed(20), game.keyed(30), 0));
  game.tick();
  std::string renamed = replaced(kSource, "{ node exit; tag cover; tag mine }",
                                 "{ node way_out was exit; tag mine; tag shelter was cover }");
  while (renamed.find("Level.cover") != std::string::npos)
    renamed = replaced(renamed, "Level.cover", "Level.shelter");
  EXPECT_OK(game.reload(renamed));
  EXPECT_EQ(game.take(), "");
  EXPECT_EQ(game.route(10, 30), "40 10");
  EXPECT_EQ(bhv_node_list_length(game.world, game.get(visitor, "spots: [node]").as_index), 1U);
  EXPECT_OK(bhv_despawn(game.world, visitor));
  game.take();
  EXPECT_EQ(game.ask(asker), "#1 log none [Level#10, Level#20, way_out, Level#40] [Level#40] false");
}

TEST(Levels, TheListOfATagThatIsGoneIsReset) {
  Game game("extern network Level { tag cover }\nvar spots: [node]\nagent A { spots = Level.cover }");
  game.spawn("A");
  EXPECT_OK(game.reload("extern network Level {}\nvar spots: [node]\nagent A { spots = Level }"));
  EXPECT_EQ(game.reset_texts.size(), 1U);
}

TEST_F(Level, TheGameCanAnswerForThePaths) {
  const bhv_router router = [](void*, bhv_route* route) {
    route->next_hop = route->to == 20 ? 999 : 40;
    route->length = float(route->from + route->to);
    return route->to != 10 ? 1 : 0;
  };
  EXPECT_OK(bhv_level_set_router(game.world, "Level", router, nullptr, 0));
  EXPECT_EQ(game.route(10, 30), "40 40");
  EXPECT_EQ(game.route(30, 10), "none");
  EXPECT_EQ(game.route(10, 20), "none") << "the hop is no node";
  EXPECT_ERROR(bhv_check_independent(game.world, "Asker"), BHV_ERROR_ORDERED,
               "Asker ticks in order while a level has a router without BHV_INDEPENDENT");
  EXPECT_OK(bhv_level_set_router(game.world, "Level", nullptr, nullptr, 0));
  EXPECT_EQ(game.route(10, 30), "20 8");
}

// A level as plain data, which can also be written as a declared network.
struct PlainLevel {
  std::map<uint32_t, std::pair<int, int>> nodes;
  std::set<std::pair<uint32_t, uint32_t>> links;

  std::string source() const {
    std::string text = "agent Asker {}\nnetwork Level {\n";
    for (const auto& [key, at] : nodes)
      text += "node n" + std::to_string(key) + " at (" + std::to_string(at.first) + ", " +
              std::to_string(at.second) + ")\n";
    for (const auto& [from, to] : links)
      text += "n" + std::to_string(from) + " -> n" + std::to_string(to) + "\n";
    return text + "}";
  }
};

void edit_at_random(LevelGame& game, PlainLevel& plain, std::mt19937& dice) {
  const auto from = uint32_t(dice() % 24 * 1000);
  const auto to = uint32_t(dice() % 24 * 1000);
  const auto choice = dice() % 16;
  if (choice == 0) {
    plain.nodes.erase(from);
    std::erase_if(plain.links, [&](const auto& link) { return link.first == from || link.second == from; });
    EXPECT_OK(game.remove({from}));
  } else if (choice < 3) {
    plain.links.erase({from, to});
    EXPECT_OK(game.remove({}, {{from, to, 1}}));
  } else if (choice < 7) {
    const auto [x, y] = plain.nodes[from] = {int(dice() % 9), int(dice() % 9)};
    EXPECT_OK(game.add({{from, {float(x), float(y), 0}, 0, nullptr}}));
  } else if (from != to && plain.nodes.contains(from) && plain.nodes.contains(to)) {
    plain.links.emplace(from, to);
    EXPECT_OK(game.add({}, {{from, to, 1}}));
  }
}

TEST(Levels, AnswerAsADeclaredNetworkDoesAfterRandomEdits) {
  std::mt19937 dice(7);  // NOLINT(bugprone-random-generator-seed): the test must repeat
  LevelGame game(kSource);
  const bhv_agent asker = game.spawn("Asker");
  PlainLevel plain;
  int paths = 0;
  for (int round = 0; round < 8; ++round) {
    for (int edit = 0; edit < 80; ++edit) edit_at_random(game, plain, dice);
    Game declared(plain.source());
    const bhv_agent twin = declared.spawn("Asker");
    std::map<uint32_t, uint32_t> on_level{{0, 0}};
    for (const auto& [key, at] : plain.nodes)
      on_level[declared.node(("Level.n" + std::to_string(key)).c_str())] = game.keyed(key);
    for (const auto& [from, own_from] : on_level) {
      for (const auto& [to, own_to] : on_level) {
        uint32_t hops[2] = {};
        float lengths[2] = {};
        EXPECT_OK(bhv_get_route(game.world, own_from, own_to, &hops[0], &lengths[0]));
        EXPECT_OK(bhv_get_route(declared.world, from, to, &hops[1], &lengths[1]));
        ASSERT_EQ(std::pair(hops[0], lengths[0]), std::pair(on_level.at(hops[1]), lengths[1]));
        paths += hops[0] != 0 && from != to ? 1 : 0;
      }
      const float position[3] = {float(dice() % 9), float(dice() % 9), 0};
      EXPECT_OK(bhv_place_at(game.world, asker, position, "Level", nullptr, nullptr));
      EXPECT_OK(bhv_place_at(declared.world, twin, position, "Level", nullptr, nullptr));
      ASSERT_EQ(game.info(asker).node, on_level.at(declared.info(twin).node));
    }
  }
  EXPECT_GT(paths, 500);
}

}  // namespace
}  // namespace bhv::test
