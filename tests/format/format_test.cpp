// The style, by the cases in cases/*.txt, and what formatting must keep, on every program of the project.
#include "tools/format/format.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "compiler/back/codegen/compile.h"
#include "compiler/front/sema/analyze.h"
#include "compiler/front/source/limits.h"
#include "compiler/front/syntax/layout.h"
#include "tests/support/text.h"

namespace bhv::test {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> formatted(const std::string& text) {
  SourceSet sources;
  Diagnostics diagnostics;
  return format::format_file("a.bhv", text, sources, diagnostics);
}

TEST(Format, RefusesAResultPastALimit) {
  const std::string program = "fn f() {\nf()\n}\n//";
  SourceSet sources;
  Diagnostics diagnostics;
  const std::string full = program + std::string(kMaxSourceBytes - program.size(), 'x');
  EXPECT_FALSE(format::format_file("a.bhv", full, sources, diagnostics));
  ASSERT_EQ(diagnostics.error_count(), 1U);
  EXPECT_TRUE(diagnostics.all()[0].message.starts_with("formatting would take this file past a limit"));
}

// A case is `=== its name`, the text, `---`, and the formatted text.
TEST(Format, GivesWhatTheCasesShow) {
  for (const char* name : {"comments", "lines", "spacing"}) {
    const std::string cases = project_file(std::string("tests/format/cases/") + name + ".txt");
    ASSERT_TRUE(cases.starts_with("=== "));
    for (size_t start = 0; start < cases.size();) {
      const size_t input = cases.find('\n', start) + 1;
      const size_t divider = cases.find("\n---\n", start);
      const size_t end = std::min(cases.find("\n=== ", divider), cases.size() - 1) + 1;
      SCOPED_TRACE(cases.substr(start, input - start));
      const std::string expected = cases.substr(divider + 5, end - divider - 5);
      EXPECT_EQ(formatted(cases.substr(input, divider - input)).value_or("an error"), expected);
      EXPECT_EQ(formatted(expected).value_or("an error"), expected);
      start = end;
    }
  }
}

TEST(Format, GivesWhatTheManualShows) {
  const std::string page = project_file("docs/format.md");
  const auto block_at = [&](size_t fence) {
    return page.substr(fence + 7, page.find("```", fence + 7) - fence - 7);
  };
  EXPECT_EQ(formatted(block_at(page.find("```bhv\n"))), block_at(page.rfind("```bhv\n")));
}

TEST(Format, ItsOwnCheckSeesEachKindOfChange) {
  const std::string original = "test \"t\" { tick; f() /* a b */ }";
  EXPECT_TRUE(format::is_same_program(original, "test \"t\"\n{\ntick\nf( )/* a  b */;}\n"));
  for (const char* changed : {
           "test \"t\" { tick f() /* a b */ }",    // the same tokens in another tree
           "test \"t \" { tick; f() /* a b */ }",  // another token
           "test \"t\" { tick; f() }",             // a comment is lost
           "test \"t\" { tick; /* a b */ f() }",   // or has moved
           "test \"t\" { tick; f() /* a b */",
       }) {
    EXPECT_FALSE(format::is_same_program(original, changed)) << changed;
  }
}

TEST(Format, TakesTheDeepestAndLongestLinesThatParse) {
  for (const std::string& text : {"const A = " + repeat("f(1, ", 150) + "2" + repeat(")", 150),
                                  "behavior B() = " + repeat("all { a(), ", 90) + "b()" + repeat(" }", 90),
                                  "const A = [" + repeat("1, ", 5000) + "]", repeat("/**/ ", 5000)}) {
    const std::string once = formatted(text).value();
    EXPECT_EQ(formatted(once), once);
  }
}

// Writes a program again with other spaces, line ends, semicolons and comments, wherever they mean nothing.
class Scrambler {
 public:
  explicit Scrambler(uint32_t seed) : random_(seed) {}

  std::string run(const std::string& text) {
    const std::vector<syntax::Token> tokens = syntax::tokenize(text, 0).tokens;
    std::string open = "{";
    for (size_t index = 0; index + 1 < tokens.size(); ++index) {
      const syntax::Token& token = tokens[index];
      const syntax::Token& next = tokens[index + 1];
      if (token.opens()) open += token.symbol();
      if (token.closes()) open.pop_back();
      if (token.kind == syntax::TokenKind::LineEnd) {
        const syntax::Token& before = tokens[index - 1];
        const bool ends_item = open.back() == '{' && !syntax::continues(before, next) && !before.is("{") &&
                               !before.is(";") && !before.is("->") && !before.is("doing") &&
                               !before.is("else");
        if (ends_item && !next.is("}") && one_in(3)) {
          text_ += ";";
          if (one_in(2)) line_end();
        } else {
          line_end();
        }
        continue;
      }
      text_ += token.text;
      // A shift is two tokens.
      if (token.is(">") && next.text.starts_with('>') && token.range.end == next.range.begin) continue;
      if (token.range.end != next.range.begin || one_in(4)) space();
      const bool may_break = open.back() != '{' || token.is("{") || next.is("}") || token.is("and");
      if (may_break && one_in(12)) line_end();
    }
    return text_;
  }

  size_t comment_count() const { return comment_count_; }

 private:
  bool one_in(uint32_t count) { return random_() % count == 0; }
  std::string comment() { return "c" + std::to_string(comment_count_++) + "."; }

  void space() {
    text_ += one_in(8) ? "\t  " : " ";
    if (one_in(40)) text_ += "/* " + comment() + " */";
  }

  void line_end() {
    do {
      if (one_in(6)) text_ += repeat(" ", 1 + random_() % 4) + (one_in(4) ? "/// " : "// ") + comment();
      text_ += "\n" + repeat(" ", random_() % 7);
      if (one_in(30)) text_ += "/* " + comment() + "\n     more */";
    } while (one_in(5));
  }

  std::mt19937 random_;
  std::string text_;
  size_t comment_count_ = 0;
};

// Without source places. Tests are left out, since they quote their `expect`s as written.
std::optional<std::vector<uint8_t>> bytecode_of(const std::string& path, const std::string& text) {
  SourceSet sources;
  Diagnostics diagnostics;
  const auto program = sema::analyze(BHV_SOURCE_DIR "/" + path, text, {}, sources, diagnostics);
  if (diagnostics.has_errors()) return std::nullopt;
  return codegen::compile(*program, sources, {.strip = true}, diagnostics);
}

std::vector<std::string> all_programs() {
  std::vector<std::string> paths;
  for (const char* folder : {"examples", "stdlib", "tests"}) {
    std::error_code absent;
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(BHV_SOURCE_DIR) / folder, absent)) {
      if (entry.path().extension() == ".bhv")
        paths.push_back(entry.path().lexically_relative(BHV_SOURCE_DIR));
    }
  }
  std::ranges::sort(paths);
  return paths;
}

TEST(Format, KeepsEveryProgramAndItsCommentsAndIsIdempotent) {
  constexpr uint32_t kSeeds = 2;
  size_t compiled = 0;
  for (const std::string& path : all_programs()) {
    SCOPED_TRACE(path);
    const std::string text = project_file(path);
    const auto bytecode = bytecode_of(path, text);
    const std::optional<std::string> clean = formatted(text);
    if (!clean) {
      EXPECT_FALSE(bytecode);
      continue;
    }
    compiled += bytecode ? 1 : 0;
    EXPECT_EQ(formatted(*clean), clean);
    EXPECT_TRUE(bytecode_of(path, *clean) == bytecode);
    for (uint32_t seed = 0; seed < kSeeds; ++seed) {
      SCOPED_TRACE(seed);
      Scrambler scrambler(seed);
      const std::string scrambled = scrambler.run(*clean);
      const std::optional<std::string> once = formatted(scrambled);
      ASSERT_TRUE(once) << scrambled;
      ASSERT_EQ(formatted(*once).value(), *once);
      EXPECT_TRUE(bytecode_of(path, *once) == bytecode);
      size_t at = 0;
      for (size_t comment = 0; comment < scrambler.comment_count(); ++comment)
        ASSERT_NE(at = once->find(" c" + std::to_string(comment) + ".", at), std::string::npos) << comment;
    }
  }
  EXPECT_GT(compiled, 50U);
}

}  // namespace
}  // namespace bhv::test
