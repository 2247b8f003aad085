// Whatever is done to a file, its other bytes stay, and undoing gives the same bytes again.
#include <algorithm>
#include <random>

#include "tests/editor/scratch.h"
#include "tests/support/text.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;
using outline::Node;

std::vector<std::string> all_sources() {
  std::vector<std::string> paths;
  for (const char* folder : {"examples", "stdlib", "tests"}) {
    for (const fs::directory_entry& each :
         fs::recursive_directory_iterator(fs::path(BHV_SOURCE_DIR) / folder)) {
      if (each.is_regular_file() && each.path().extension() == ".bhv")
        paths.push_back(each.path().lexically_relative(BHV_SOURCE_DIR).string());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

std::string as_windows_saves(const std::string& text) {
  std::string bytes = "\xEF\xBB\xBF";
  for (const char letter : text) bytes += letter == '\n' ? "\r\n" : std::string(1, letter);
  return bytes;
}

edit::Gesture any_gesture(const edit::Project& project, const Node& declaration, std::minstd_rand& dice) {
  std::vector<const Node*> nodes;
  declaration.for_each([&](const Node& each) { nodes.push_back(&each); });
  const auto any = [&](const auto& all) { return std::data(all)[dice() % std::size(all)]; };
  const Node& node = *any(nodes);
  const std::string where = any(std::array{"before", "after", "into"});
  const outline::Field field = node.fields.empty() ? outline::Field() : any(node.fields);
  const edit::Gesture gestures[] = {
      {"set",
       "a.bhv",
       {node.id},
       {{field.key, field.options.empty() ? any(std::array{"", "7", "other"}) : any(field.options)}}},
      {"add", "a.bhv", {node.id}, {{"what", std::string(any(edit::snippets()).what)}, {"where", where}}},
      {"paste",
       "a.bhv",
       {any(nodes)->id},
       {{"text", edit::copy(project, {"copy", "a.bhv", {node.id}})}, {"where", where}}},
      {"move", "a.bhv", {node.id, any(nodes)->id}, {{"where", where}}},
      {"remove", "a.bhv", {node.id}},
      {"wrap", "a.bhv", {node.id}, {{"in", any(std::array{"loop", "for", "if", "try", "race"})}}},
      {"unwrap", "a.bhv", {node.id}},
      {"rename", "a.bhv", {node.id}, {{"name", "Renamed"}}},
      {"extract", "a.bhv", {node.id}, {{"name", "Extracted"}}},
      {"split", "a.bhv", {declaration.id}, {{"cell", std::to_string(dice() % 9)}}}};
  return any(gestures);
}

size_t damaged_declarations(const outline::Document& document) {
  return size_t(std::ranges::count_if(document.entries(),
                                      [](const outline::Entry& each) { return each.head->is_damaged; }));
}

// Makes a gesture in some declaration, and returns whether it has changed the file.
bool try_gesture(edit::Project& project, std::minstd_rand& dice) {
  const outline::Document before = project.document("a.bhv");
  if (before.entries().empty()) return false;
  const outline::Entry& entry = before.entries()[dice() % before.entries().size()];
  const edit::Gesture gesture = any_gesture(project, project.outline(before, entry), dice);
  SCOPED_TRACE(gesture.verb + " " + gesture.nodes[0]);
  try {
    edit::perform(project, gesture);
  } catch (const edit::Refusal&) {
    EXPECT_EQ(project.document("a.bhv").bytes(), before.bytes());
  }
  const outline::Document& after = project.document("a.bhv");
  const outline::Document afresh("a.bhv", after.bytes());
  EXPECT_LE(damaged_declarations(afresh), damaged_declarations(before));
  EXPECT_TRUE(std::ranges::equal(after.entries(), afresh.entries(), [](const auto& a, const auto& b) {
    return *a.head == *b.head && a.span.end == b.span.end;
  }));
  size_t found = 0;
  for (const outline::Entry& other : before.entries()) {
    if (&other != &entry && !other.head->is_damaged)
      found = after.text().find(other.span.in(before.text()), found);
  }
  EXPECT_NE(found, std::string::npos) << "another declaration has changed";
  return after.bytes() != before.bytes();
}

TEST(AnyGesture, IsUndoneToTheByteInEachOfOurFiles) {
  constexpr int kGesturesInFile = 16;
  Scratch scratch{{"a.bhv", ""}};
  edit::Project& project = scratch.project();
  uint32_t seed = 0;
  size_t changes = 0;
  for (const std::string& path : all_sources()) {
    SCOPED_TRACE(path);
    std::minstd_rand dice(++seed);
    const std::string text = project_file(path);
    const bool is_from_windows = seed % 3 == 0 && text.find('\r') == std::string::npos;
    std::vector<std::string> versions{is_from_windows ? as_windows_saves(text) : text};
    project.commit("open", {outline::Document("a.bhv", versions[0])});
    for (int round = 0; round < kGesturesInFile; ++round) {
      if (try_gesture(project, dice)) versions.push_back(scratch.bytes());
    }
    if (is_from_windows) {
      EXPECT_EQ(std::ranges::count(versions.back(), '\r'), std::ranges::count(versions.back(), '\n'));
    }
    for (changes += versions.size() - 1; versions.size() > 1;) {
      versions.pop_back();
      project.undo();
      ASSERT_EQ(scratch.bytes(), versions.back());
    }
    ASSERT_FALSE(HasFailure());
  }
  EXPECT_GT(changes, 3 * size_t{seed});
}

TEST(History, SpansFilesAndTouchesTheDiskOnlyOnASave) {
  Scratch scratch{{"a.bhv", "action  a( )"}, {"b.bhv", "action b()\n"}};
  edit::Project& project = scratch.project();
  edit::perform(project, {"remove", "a.bhv", {"action a"}});
  edit::perform(project, {"add", "b.bhv", {}, {{"what", "action"}, {"name", "c"}}});
  EXPECT_EQ(scratch.on_disk("b.bhv"), "action b()\n");
  project.save();
  EXPECT_EQ(scratch.on_disk("b.bhv"), "action b()\naction c()\n");
  EXPECT_EQ(project.undo(), "b.bhv");
  EXPECT_EQ(project.undo(), "a.bhv");
  EXPECT_EQ(scratch.bytes(), "action  a( )");
  EXPECT_EQ(project.redo(), "a.bhv");
  EXPECT_EQ(scratch.bytes(), scratch.on_disk());
}

}  // namespace
}  // namespace bhv::test
