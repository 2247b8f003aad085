// What the pictures of garrison.bhv hold, as pictures.txt lists it, and what is true of any picture.
#include <gtest/gtest.h>

#include <set>

#include "compiler/front/sema/analyze.h"
#include "tests/support/text.h"
#include "tools/graph/draw.h"
#include "tools/graph/writers.h"

namespace bhv::test {
namespace {

using graph::Picture;

constexpr const char* kGarrison = "tests/graph/garrison.bhv";

std::vector<Picture> pictures_of(const std::string& path, const std::string& text) {
  SourceSet sources;
  Diagnostics diagnostics;
  const auto program = sema::analyze(BHV_SOURCE_DIR "/" + path, text, {}, sources, diagnostics);
  if (diagnostics.has_errors()) throw std::runtime_error(render(diagnostics.all()[0], sources, false));
  std::vector<Picture> pictures{graph::draw_calls({*program, sources}, nullptr)};
  for (const sema::Declaration* each : graph::drawable(*program))
    pictures.push_back(graph::draw({*program, sources}, *each));
  return pictures;
}

Picture picture_of(const std::string& text, const std::string& id) {
  for (const Picture& picture : pictures_of(kGarrison, text)) {
    if (picture.id == id) return picture;
  }
  throw std::runtime_error("there is no picture " + id);
}

// Ids are shortened by the picture's own.
std::string listing_of(const Picture& picture) {
  static constexpr std::array kEdges{"",     "rule ", "own rule ", "success ", "failure ",      "interrupt ",
                                     "use ", "link ", "one way ",  "move ",    "unlinked move "};
  const auto brief = [&](const std::string& id) {
    return id.starts_with(picture.id + "/") ? id.substr(picture.id.size() + 1) : id;
  };
  const auto optional = [](const char* before, const std::string& text, const char* after) {
    return text.empty() ? "" : before + text + after;
  };
  std::string text = "=== " + picture.id + ": " + picture.title + "\n";
  const auto add = [&](const graph::Element& element, const std::string& title,
                       const std::vector<graph::Row>& rows) {
    text += brief(element.id) + optional(": ", title, "") + "\n";
    for (const graph::Row& row : rows) {
      text += repeat("  ", row.depth + 1) + optional("[", row.mark, "] ") +
              (row.kind == graph::Row::Kind::Strong ? "*" : "") + row.text + optional(" => ", row.opens, "") +
              "\n";
    }
  };
  for (const graph::Node& node : picture.nodes) add(node, node.title, node.rows);
  for (const std::vector<graph::Cell>& cells : picture.table) {
    for (const graph::Cell& cell : cells)
      add(cell, cell.shade == 0 ? cell.title : "shade " + std::to_string(cell.shade), cell.rows);
  }
  for (const graph::Edge& edge : picture.edges) {
    text += kEdges.at(size_t(edge.kind)) + brief(edge.from) + " -> " + brief(edge.to) +
            (edge.priority != 0 ? " #" + std::to_string(edge.priority) : "") +
            optional(": ", edge.label, "") + optional(" { ", edge.effect, " }") + "\n";
  }
  return text;
}

TEST(Graph, PicturesHoldWhatIsListed) {
  std::string all;
  for (const char* id : {"calls", "behavior/Guard", "behavior/Engage", "descriptor/Role", "descriptor/Morale",
                         "personality/Sentry", "script/Hide"})
    all += listing_of(picture_of(project_file(kGarrison), id));
  EXPECT_EQ(all, project_file("tests/graph/pictures.txt"));
}

TEST(Graph, ChoicesHaveARowForEachPartAndArrowsHaveTheirArguments) {
  const std::string text = R"bhv(
    enum Order { Walk(to: int), Stop }
    action walk(to: int) -> int
    behavior Obey(order: Order) -> int {
      state Busy(tries: int = 0) {
        var steps = 0
        do match order { Walk(to): try { wait(1s), walk(to + steps) } catch walk(0), Stop: walk(0) }
        on success(n) when n > 0 -> succeed(n)
        on success, failure -> Busy(tries + 1)
      }
    })bhv";
  EXPECT_EQ(listing_of(picture_of(text, "behavior/Obey")), R"(=== behavior/Obey: behavior Obey(order)
default/start: start
default/state/Busy/succeed: succeed
default/state/Busy: Busy(tries)
  var steps = 0
  [do] match order
    Walk(to): try
      { wait(1s), walk(to + steps) }
      catch walk(0)
    Stop: walk(0)
default/start -> default/state/Busy
success default/state/Busy -> default/state/Busy/succeed #1: on success(n) when n > 0 { result: n }
rule default/state/Busy -> default/state/Busy #2: on success, failure { tries: tries + 1 }
)");
}

TEST(Graph, APictureOutlastsCommentsAndEditsElsewhere) {
  std::string edited = "behavior Extra() = look()\n";
  for (const char letter : project_file(kGarrison))
    edited += letter == '\n' ? " // a\n\t" : std::string(1, letter);
  for (const char* id :
       {"behavior/Guard", "behavior/Engage", "descriptor/Role", "personality/Sentry", "script/Hide"})
    EXPECT_EQ(graph::to_dot(picture_of(edited, id)), graph::to_dot(picture_of(project_file(kGarrison), id)));
}

TEST(Graph, IdsAreUniqueAndLeadSomewhere) {
  for (const char* folder : {"examples", "stdlib", "tests/cases/language", "tests/cases/run",
                             "tests/frontend/accept", "tests/graph"}) {
    for (const std::string& path : programs_in(folder)) {
      const std::vector<Picture> pictures = pictures_of(path, project_file(path));
      std::set<std::string> picture_ids{""};
      for (const Picture& picture : pictures)
        EXPECT_TRUE(picture_ids.insert(picture.id).second) << picture.id;
      for (const Picture& picture : pictures) {
        std::set<std::string> ids;
        const auto add = [&](const graph::Element& element) {
          EXPECT_TRUE(ids.insert(element.id).second) << path << ": " << element.id;
          EXPECT_TRUE(picture_ids.contains(element.opens)) << path << ": " << element.opens;
        };
        for (const graph::Group& group : picture.groups) add(group);
        for (const graph::Node& node : picture.nodes) {
          add(node);
          for (const graph::Row& row : node.rows) add(row);
        }
        for (const graph::Edge& edge : picture.edges) {
          add(edge);
          EXPECT_TRUE(ids.contains(edge.from) && ids.contains(edge.to)) << path << ": " << edge.id;
        }
      }
    }
  }
}

TEST(Graph, AStateSaysHowItCanEndItsBehavior) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"loop a()", ""},
      {"wait(1s)", "success"},
      {"loop a() for 1s", "success"},
      {"loop a() within 1s", "failure"},
      {"loop a() cooldown 1s", "failure"},
      {"sequence { a(), loop a() }", "failure"},
      {"fallback { a(), wait(1s) }", "success"},
      {"race { loop a(), until(true) }", "success"},
      {"all { wait(1s), atomic a() }", "success or failure"},
      {"a(); on success when true -> S; on failure -> S", "success"},
  };
  for (const auto& [activity, results] : cases) {
    const graph::Row last =
        picture_of("action a()\nbehavior B() { state S { do " + activity + " } }", "behavior/B")
            .nodes[1]
            .rows.back();
    EXPECT_EQ(last.mark == "ends" ? last.text : "the behavior on ", "the behavior on " + results) << activity;
  }
}

TEST(Graph, AMapKeepsTheLayOfTheLand) {
  using Points = std::vector<std::array<double, 2>>;
  const auto points_of = [](const std::string& nodes) {
    Points points;
    for (const graph::Node& node : picture_of("network N { " + nodes + " }", "network/N").nodes)
      points.push_back(*node.position);
    return points;
  };
  const Points corner{{0, 0}, {1, 0}, {1, -1}};
  EXPECT_EQ(points_of("node a at (5, 5); node b at (15, 5); node c at (15, -5, 3)"), corner);
  EXPECT_EQ(points_of("node a at (0, 1, 0); node b at (8, 0, 0); node c at (8, 0, -8)"), corner);
  EXPECT_EQ(points_of("node a at (1, 1); node b at (1, 1)"), (Points{{0, 0}, {0, 0.5}}));
}

TEST(Graph, MermaidKeepsTextAsText) {
  const std::string text = graph::to_mermaid(picture_of(project_file(kGarrison), "behavior/Engage"));
  const std::string expected =
      "say(#34;#60;#92;#8288;#92;#8288;N#62; #38; #92;#8288;#34;#93;#92;#8288;#34; #96;#35;1#59;#96; "
      "#37;#37;#123; #42;a#42; #36;#8288;#36;#8288;b#36;#8288;#36;#8288;#34;)";
  EXPECT_NE(text.find(expected), std::string::npos) << text;
  const std::string icon =
      graph::to_mermaid(picture_of("behavior B() = run { log(\"fa:fa-x\") }", "behavior/B"));
  EXPECT_NE(icon.find("fa#58;#8288;fa#45;x"), std::string::npos) << icon;
  for (const std::string space : {" ", "\xC2\xA0"}) {
    const std::string direction = graph::to_mermaid(
        picture_of("behavior B() = run { log(\"direction" + space + "LR\") }", "behavior/B"));
    EXPECT_NE(direction.find("direction#8288;" + space + "LR"), std::string::npos) << direction;
  }
}

}  // namespace
}  // namespace bhv::test
