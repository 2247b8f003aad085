// bhv fmt: what it writes, and when it must not.
#include "tests/cli/workspace.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMessy = "// é 😀\nagent A{\n\tn=1\n}";
constexpr const char* kClean = "// é 😀\nagent A {\n  n = 1\n}\n";

class Fmt : public Workspace {
 protected:
  Outcome filter(const std::string& input, const std::string& options = "") const {
    write("input", input);
    return run("/bin/sh", {"-c", "exec \"$0\" fmt - " + options + " <input", BHV_PROGRAM});
  }
};

TEST_F(Fmt, RewritesOnlyWhatDiffers) {
  write("a b/é.bhv", kMessy);
  write("clean.bhv", kClean);
  fs::permissions(path("a b/é.bhv"), fs::perms::owner_all);
  fs::create_symlink("a b/é.bhv", path("link.bhv"));
  const auto before = fs::last_write_time(path("clean.bhv"));
  const Outcome outcome = bhv({"fmt", "link.bhv", "."});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.output, "formatted link.bhv\n");
  EXPECT_EQ(read("a b/é.bhv"), kClean);
  EXPECT_EQ(fs::status(path("a b/é.bhv")).permissions(), fs::perms::owner_all);
  EXPECT_TRUE(fs::is_symlink(path("link.bhv")));
  EXPECT_TRUE(fs::last_write_time(path("clean.bhv")) == before);
}

TEST_F(Fmt, CheckNamesTheFirstDifferenceAndWritesNothing) {
  write("a.bhv", kMessy);
  EXPECT_TRUE(is_refused(bhv({"fmt", "--check", "a.bhv"}), 1,
                         "a.bhv:2:8: error: this is not formatted; run `bhv fmt`\n"
                         "  has:   |agent A{\n  wants: |agent A {\n"));
  EXPECT_EQ(read("a.bhv"), kMessy);
  EXPECT_TRUE(is_refused(filter("group G", "--check"), 1, "<stdin>:1:8: "));
  EXPECT_TRUE(is_refused(filter("group G", "--check"), 1, "no line end"));
  EXPECT_TRUE(is_refused(filter("group G\n\n", "--check"), 1, "ends with an empty line"));
  EXPECT_TRUE(is_refused(filter("group G \n", "--check"), 1, "ends with a space"));
  const Outcome clean = filter(kClean, "--check");
  EXPECT_EQ(clean.status, 0);
  EXPECT_EQ(clean.output + clean.errors, "");
}

TEST_F(Fmt, FiltersTheStandardInput) {
  EXPECT_EQ(filter(kMessy).output, kClean);
  EXPECT_EQ(filter(kClean).output, kClean);
  EXPECT_TRUE(is_refused(filter("agent A{ n = }"), 1, "<stdin>:1:"));
  EXPECT_TRUE(is_refused(filter(kClean, "input"), 2, "only PATH"));
}

TEST_F(Fmt, LeavesWhatItCannotReadOrWriteAndGoesOn) {
  write("a.bhv", "agent A{ n = }");
  write("b.bhv", "// \xE9\nagent A{}");
  write("c.bhv", kMessy);
  EXPECT_EQ(bhv({"fmt", "."}).status, 1);
  EXPECT_EQ(read("a.bhv") + read("b.bhv"), "agent A{ n = }// \xE9\nagent A{}");
  EXPECT_EQ(read("c.bhv"), kClean);

  const std::string large = kMessy + std::string("\n//") + std::string(500, '-');
  write("c.bhv", large);
  EXPECT_TRUE(is_refused(bhv({"fmt", "c.bhv"}, {.largest_file = 200}), 2, "cannot write it"));
  fs::permissions(path("c.bhv"), fs::perms::owner_read);
  EXPECT_TRUE(is_refused(bhv({"fmt", "c.bhv"}), 2, "read-only"));
  EXPECT_EQ(read("c.bhv"), large);
  EXPECT_EQ(listing(), "a.bhv b.bhv c.bhv");
}

TEST_F(Fmt, AFileKeepsItsEncodingAndLineEnds) {
  const auto utf16 = [](std::u16string_view text, bool is_big_endian) {
    std::string bytes;
    for (const char16_t unit : text)
      bytes += {char(is_big_endian ? unit >> 8 : unit), char(is_big_endian ? unit : unit >> 8)};
    return bytes;
  };
  // The bytes of U+0A0D are those of a line end.
  const char16_t* const messy = u"\uFEFF// \u0A0D😀\r\ngroup  G";
  const char16_t* const clean = u"\uFEFF// \u0A0D😀\r\ngroup G\r\n";
  const std::vector<std::pair<std::string, std::string>> forms{
      {"\xEF\xBB\xBF// \u0A0D😀\ngroup  G", "\xEF\xBB\xBF// \u0A0D😀\ngroup G\n"},
      {"// \u0A0D😀\r\ngroup  G\n", "// \u0A0D😀\r\ngroup G\r\n"},
      {"// \u0A0D😀\rgroup  G", "// \u0A0D😀\rgroup G\r"},
      {utf16(messy, false), utf16(clean, false)},
      {utf16(messy, true), utf16(clean, true)},
  };
  for (const auto& [before, after] : forms) {
    write("a.bhv", before);
    EXPECT_EQ(bhv({"fmt", "a.bhv"}).status, 0);
    EXPECT_EQ(read("a.bhv"), after);
    EXPECT_EQ(bhv({"fmt", "--check", "a.bhv"}).status, 0);
    EXPECT_EQ(filter(before).output, "// \u0A0D😀\ngroup G\n");
  }
}

}  // namespace
}  // namespace bhv::test
