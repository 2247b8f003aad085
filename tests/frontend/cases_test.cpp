// Programs that must be refused, programs that must be accepted, and damaged copies of both.
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>
#include <sstream>

#include "compiler/front/syntax/tokens.h"
#include "tests/frontend/analysis.h"

namespace bhv::test {
namespace {

constexpr const char* kRejected = "tests/cases/reject";
constexpr const char* kAccepted = "tests/frontend/accept";
constexpr std::string_view kMark = "// error: ";

using Findings = std::vector<std::pair<uint32_t, std::string>>;

Findings marked_errors(const std::string& text) {
  Findings marked;
  std::istringstream lines(text);
  std::string line;
  for (uint32_t number = 1; std::getline(lines, line); ++number) {
    if (const size_t at = line.find(kMark); at != std::string::npos)
      marked.emplace_back(number, line.substr(at + kMark.size()));
  }
  return marked;
}

std::string case_name(const testing::TestParamInfo<std::string>& info) {
  return std::filesystem::path(info.param).stem().string();
}

class Reject : public testing::TestWithParam<std::string> {};
class Accept : public testing::TestWithParam<std::string> {};

TEST_P(Reject, GivesExactlyTheMarkedErrors) {
  const std::string text = project_file(GetParam());
  const Analysis analysis(text);
  Findings reported;
  for (const Diagnostic& it : analysis.diagnostics.all())
    reported.emplace_back(analysis.sources.start(it.range).line, code_name(it.code));
  EXPECT_FALSE(reported.empty());
  EXPECT_EQ(reported, marked_errors(text)) << analysis.report();
}

TEST_P(Accept, GivesNoError) { EXPECT_EQ(report_of(project_file(GetParam())), ""); }

INSTANTIATE_TEST_SUITE_P(Cases, Reject, testing::ValuesIn(programs_in(kRejected)), case_name);
INSTANTIATE_TEST_SUITE_P(Cases, Accept, testing::ValuesIn(programs_in(kAccepted)), case_name);

TEST(Codes, EachErrorHasACase) {
  std::string cases;
  for (const std::string& path : programs_in(kRejected)) cases += project_file(path);
  for (const Code code : all_codes()) {
    // A loss is about two programs.
    if (is_rule(code) || code == Code::SaveLoss) continue;
    const std::string name(code_name(code));
    EXPECT_NE(cases.find(std::string(kMark) + name + "\n"), std::string::npos) << name;
  }
}

TEST(Keywords, EachThatIsNotReservedWorksAsAName) {
  // The lexer grammar spells each keyword in single quotes.
  const std::string grammar = project_file("grammar/BhvLexer.g4");
  std::vector<std::string> keywords;
  for (size_t at = grammar.find("_WORD: '"); at != std::string::npos; at = grammar.find("_WORD: '", at)) {
    at = grammar.find('\'', at) + 1;
    const std::string word = grammar.substr(at, grammar.find('\'', at) - at);
    if (syntax::tokenize(word, 0).tokens[0].kind == syntax::TokenKind::Keyword) keywords.push_back(word);
  }
  ASSERT_GT(keywords.size(), 60U);
  const std::vector<std::string> uses{
      R"bhv(var $ = 1
         agent A { $ = $ - 1; $ += 1
          every 1s { $ = 2 }
          do wait(1s * $) for $ * 1s }
         test "t" { let g = spawn A; g.$ = 1; tick g.$ })bhv",
      R"bhv(fn $(a: int) -> int { return a }
         fn f() { $(1); log($(2)) }
         behavior B() = check($(1) > 0))bhv",
      R"bhv(fn f($: [int]) { for i in $ { log($[i], $) } }
         test "t" { var $ = vec3(0, 0, 0); $.x = 1; $ = $ }
         tasks T { var $ = 1; $ = 2; weight $: run {} })bhv",
      R"bhv(behavior B($: bool) { state $ { when $ -> $; after 1s when $ -> $; interrupt when $ do check($) } }
         test "t" { expect none in B.$ })bhv",
      R"bhv(network N { node $ at (0, 0); $ -- $ }
         parent script S on N { $: run { log($) } }
         agent A {}
         test "t" { place spawn A at $ })bhv",
      R"bhv(drive $ = 1
         drive d = 1
         personality P($ medium 1..2, d) { $ low, d high: {}; else: {} })bhv",
      R"bhv(message $($: int)
         agent A { on $($) when $ > 0 { send $($) to self; discard $ } })bhv",
      R"bhv(enum E { $ }
         descriptor D { $ }
         board B { $: E = $ }
         agent A as D.$ { B.$ = E.$; become D.$ })bhv",
      R"bhv(struct S { $: int }
         enum E { $($: S), Other }
         fn f(e: E) -> int { match e { $($): return $.$; Other: return match E.$($: S($: 1)) { $, Other: 1 } } })bhv",
      R"bhv(cooldown $
         behavior B() { state S { do try wait(1s) cooldown $ 1s catch run { clear($) }; on success -> S } })bhv",
      R"bhv(action a() -> bool
         behavior B() = sequence { let $ = a(), a() while $, if $ { a() } else { for $ in 0..2 { a() } } }
         behavior C() { state S($: bool = true) { do a(); on success($) when $ -> S($: $) } })bhv",
      R"bhv(trait $ {}
         agent A($: int) with $ {}
         test "t" { let g = spawn A($: 1); expect g is $ })bhv",
  };
  for (const std::string& keyword : keywords) {
    for (const std::string& use : uses) {
      // As the target of a rule, these two would have a second meaning.
      if ((keyword == "succeed" || keyword == "fail") && use.find("-> $") != std::string::npos) continue;
      std::string text;
      for (const char letter : use) text += letter == '$' ? keyword : std::string(1, letter);
      EXPECT_EQ(report_of(text), "") << text;
    }
  }
}

// Deletes, doubles, moves or replaces a few tokens.
std::string mutate(std::string text, std::mt19937& random) {
  const std::string original = text;
  const std::vector<syntax::Token> tokens = syntax::tokenize(original, 0).tokens;
  std::vector<size_t> places(1 + random() % 3);
  for (size_t& place : places) place = random() % tokens.size();
  std::ranges::sort(places, std::greater());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  for (const size_t place : places) {
    const syntax::Token& token = tokens[place];
    const syntax::Token* other = &tokens[random() % tokens.size()];
    const auto how = random() % 8;
    // One of the same kind is likely to get past the parser, and so reach the checker.
    while (how >= 4 && other->kind != token.kind) other = &tokens[random() % tokens.size()];
    std::string replacement(how == 0 ? "" : other->text);
    if (how == 1) replacement.append(" ").append(token.text);
    if (how == 2) replacement = std::string(1, char(random()));
    text.replace(token.range.begin, token.text.size(), replacement);
  }
  return text;
}

TEST(Mutations, NeverCrashAndAlwaysGetPlainMessages) {
  std::vector<std::string> programs;
  for (const char* folder : {kAccepted, kRejected}) {
    for (const std::string& path : programs_in(folder)) {
      const Analysis analysis(project_file(path));
      if (analysis.codes() != "too-large") programs.push_back(analysis.sources.file(0).text);
    }
  }
  // `--gtest_shuffle --gtest_repeat=N` tries other seeds.
  std::mt19937 random(GTEST_FLAG_GET(shuffle) ? unsigned(testing::UnitTest::GetInstance()->random_seed())
                                              : 1);
  for (size_t round = 0; round < 1000; ++round) {
    const std::string text = mutate(programs[round % programs.size()], random);
    const std::string report = report_of(text);
    for (const char* wording : {"mismatched input", "extraneous", "viable", "token recognition", "<EOF>",
                                "_WORD", "cannot be read", "expected ,"}) {
      ASSERT_EQ(report.find(wording), std::string::npos) << text << report;
    }
  }
}

}  // namespace
}  // namespace bhv::test
