// Both sides of each limit, and large programs.
#include <gtest/gtest.h>

#include "tests/frontend/analysis.h"

namespace bhv::test {
namespace {

struct Nest {
  std::string before;
  std::string opening;
  std::string middle;
  std::string closing;
  std::string after;

  std::string at(size_t depth) const {
    return before + repeat(opening, depth) + middle + repeat(closing, depth) + after;
  }
};

TEST(Limits, NestingAndChainsEndAt200) {
  const std::vector<Nest> nests{
      {"const A = ", "(", "1", ")", ""},
      {"const A = ", "[", "1", "]", ""},
      {"const A = ", "abs(", "1", ")", ""},
      {"const A = ", "not ", "true", "", ""},
      {"const A = ", "- ", "1", "", ""},
      {"const A = ", "1 + ", "1", "", ""},
      {"const A = ", "true or ", "true", "", ""},
      {"const A = ", "if false { 1 } else ", "{ 2 }", "", ""},
      {"const A = ", "if ", "true", " { true } else { false }", ""},
      {"var a: ", "[", "int", "]", ""},
      {"board B { b: B }\nvar v: B\nfn f() { v = B", "", "", ".b", "\n}"},
      {"behavior B(a: activity) = ", "loop ", "a", "", ""},
      {"behavior B(a: activity) = a", "", "", " for 1s", ""},
      {"behavior B(a: activity) = ", "race { ", "a", " }", ""},
      {"enum E { X }\nconst A = ", "match ", "X", " { else: X }", ""},
      {"behavior B(a: activity) = ", "try { ", "a", " } catch a", ""},
      {"behavior B(a: activity) = ", "for i in 0..2 { ", "a", " }", ""},
      {"const A = ", "1 | ", "1", "", ""},
      {"fn f() ", "{ if true ", "{}", "}", ""},
      {"fn f() { ", "if true {} else ", "{}", "", " }"},
  };
  for (const Nest& nest : nests) {
    // The braces of a function's body count too.
    const size_t deepest = nest.before.find("fn f") == std::string::npos ? 200 : 199;
    EXPECT_EQ(codes_of(nest.at(deepest)), "") << nest.at(2);
    EXPECT_EQ(codes_of(nest.at(deepest + 1)), "too-deep") << nest.at(2);
    EXPECT_EQ(codes_of(nest.at(5'000)), "too-deep") << nest.at(2);
  }
  EXPECT_EQ(codes_of("var a: " + repeat("map<int,\n", 20'000)), "too-deep");
  EXPECT_EQ(codes_of("const A = " + repeat("match (a) > ", 20'000)), "too-deep");
  EXPECT_EQ(codes_of("const match = 1\nconst A = [" + repeat("match, ", 300) + "]"), "");
  EXPECT_EQ(codes_of("const A = " + repeat("(", 50'000)), "too-deep");
  EXPECT_EQ(codes_of("fn f(map: int) {\n" + repeat("map_less = map < 1\n", 300) + "}\nvar map_less = true"),
            "");
  EXPECT_EQ(codes_of("const L0 = 1\n" + numbered("const L@ = [L#]\n", 200)), "");
  EXPECT_EQ(codes_of("const L0 = 1\n" + numbered("const L@ = [L#]\n", 300)), "too-deep");
}

TEST(Limits, ItemsWithTwoReadingsDoNotMultiply) {
  const std::string nest = repeat("stop (run { ", 60) + "1 1" + repeat(" })", 60);
  EXPECT_EQ(codes_of("test \"t\" { " + nest + " }"), "type-mismatch syntax");
}

TEST(Limits, PartsAndDepthOfAType) {
  const auto cases = [](size_t count) { return "enum E {\n" + numbered("M@(b: bool)\n", count) + "}"; };
  EXPECT_EQ(codes_of(cases(512)), "");
  EXPECT_EQ(codes_of(cases(513)), "too-large");
  EXPECT_EQ(codes_of("struct S0 { b: bool }\n" + numbered("struct S@ { a: [S#], b: [S#] }\n", 60)),
            "too-large");
  EXPECT_EQ(codes_of("struct S0 { b: bool }\n" + numbered("struct S@ { a: S# }\n", 199)), "");
  EXPECT_EQ(codes_of("struct S0 { b: bool }\n" + numbered("struct S@ { a: S# }\n", 1000)), "too-deep");
}

TEST(Limits, Instances) {
  const auto capacities = [](size_t count) {
    return "fn f(list: [bool]) {}\nfn g() {\n" + numbered("var v@: [bool; @]; f(v@)\n", count) + "}";
  };
  EXPECT_EQ(codes_of(capacities(4096)), "");
  EXPECT_EQ(codes_of(capacities(4097)), "too-large");
}

TEST(Limits, BytesOfAProgram) {
  const std::string first = "import \"more.bhv\"";
  const size_t room = kMaxSourceBytes - first.size();
  EXPECT_EQ(codes_of(first, {{"more.bhv", std::string(room, ' ')}}), "");
  EXPECT_EQ(codes_of(first, {{"more.bhv", std::string(room + 1, ' ')}}), "too-large");
  EXPECT_EQ(codes_of(std::string(kMaxSourceBytes + 1, ' ')), "too-large");
}

TEST(Limits, TokensOfAProgram) {
  const std::string first = "import \"more.bhv\"";
  EXPECT_EQ(codes_of(first, {{"more.bhv", std::string(kMaxTokens - 2, ';')}}), "");
  EXPECT_EQ(codes_of(first, {{"more.bhv", std::string(kMaxTokens - 1, ';')}}), "too-large");
}

TEST(Limits, TokensOfADeclaration) {
  const auto program = [](size_t tokens) {
    return "fn f() { " + std::string(tokens - 6, ';') + "}\nagent A { f() }";
  };
  EXPECT_EQ(codes_of(program(kMaxTokensOfDeclaration)), "");
  EXPECT_EQ(codes_of(program(kMaxTokensOfDeclaration + 1)), "too-large");
}

TEST(Limits, FilesAndSoTheDepthOfImports) {
  Files files;
  for (size_t number = 1; number < kMaxFiles; ++number)
    files[std::to_string(number) + ".bhv"] = "import \"" + std::to_string(number - 1) + ".bhv\"";
  files["0.bhv"] = "const LAST = 1";
  EXPECT_EQ(codes_of("import \"9998.bhv\"\nconst A = LAST", files), "");
  EXPECT_EQ(codes_of("import \"9999.bhv\"\nconst A = LAST", files), "too-large");
}

TEST(Limits, ReportedErrors) {
  const Analysis flood("fn f() { " + repeat("x;", kMaxReportedErrors + 5) + "}");
  EXPECT_EQ(flood.diagnostics.all().size(), kMaxReportedErrors);
}

TEST(Limits, Parameters) {
  for (const std::string head : {"action a(", "message M(", "extern fn f("}) {
    EXPECT_EQ(codes_of(head + numbered("p#: int, ", 32) + ")"), "");
    EXPECT_EQ(codes_of(head + numbered("p#: int, ", 33) + ")"), "too-large");
  }
}

TEST(Limits, DescriptorValues) {
  EXPECT_EQ(codes_of("descriptor D { " + numbered("V#, ", 65'534) + "}"), "");
  EXPECT_EQ(codes_of("descriptor D { " + numbered("V#, ", 65'535) + "}"), "too-large");
}

TEST(Limits, Variants) {
  const std::string head = "descriptor D { " + numbered("V#, ", 1024) + "}\nbehavior B() = run {}\n";
  EXPECT_EQ(codes_of(head + numbered("behavior B() as D.V# = run {}\n", 1023)), "");
  EXPECT_EQ(codes_of(head + numbered("behavior B() as D.V# = run {}\n", 1024)), "too-large");
}

TEST(Limits, Mailbox) { EXPECT_EQ(codes_of("agent A { mailbox 1 }\nagent B { mailbox 65535 }"), ""); }

TEST(Limits, Lists) {
  const std::string rows = "const ROW = [" + repeat("0, ", 999) + "]\nconst TABLE = [" + repeat("ROW, ", 250);
  EXPECT_EQ(codes_of(rows + "]"), "");
  EXPECT_EQ(codes_of(rows + "[]]"), "too-large");
  // Each use of the text counts as 10,000 values.
  const std::string text = "const TEXT = \"" + repeat("x", 320'000) + "\"\n";
  EXPECT_EQ(codes_of(text + "const A = [" + repeat("TEXT, ", 25) + "]"), "too-large");
  EXPECT_EQ(codes_of(text + numbered("const A# = TEXT == \"\"\n", 1000)), "");
  EXPECT_EQ(codes_of(text + numbered("const A# = TEXT == \"\"\n", 1010)), "too-large");
}

TEST(LargePrograms, LongChainsNeedNoRecursion) {
  constexpr size_t kLength = 20'000;
  const Analysis constants(numbered("const C# = C@ + 1\n", kLength) + "const C20000 = 0");
  EXPECT_EQ(std::get<int32_t>(constants.program->constants[0].value.value), kLength);
  const std::string calls = numbered("fn f#() { f@() }\n", kLength);
  EXPECT_EQ(codes_of(calls + "fn f20000() { f0() }"), "recursion");
  EXPECT_EQ(codes_of(calls + "fn f20000() { log(self) }\ntest \"t\" { f0() }"), "needs-agent");
}

TEST(LargePrograms, ANetworkOfTenThousandNodes) {
  const Analysis analysis("action go(n: node)\nnetwork N {\n" + numbered("node n# at (#, 0)\n", 10'001) +
                          numbered("n# -- n@\n", 10'000) + "}\nparent script S on N {\n" +
                          numbered("n#: go(n@)\n", 10'000) + "}");
  EXPECT_EQ(analysis.report(), "");
  EXPECT_EQ(analysis.program->networks[0].links.size(), 20'000U);
}

TEST(LargePrograms, AFloodOfErrorsEnds) {
  EXPECT_EQ(Analysis("fn f() {\n" + numbered("let a# = b#\n", 10'000) + "}").diagnostics.error_count(),
            10'000U);
  EXPECT_EQ(Analysis(repeat("this is prose\n", 10'000)).diagnostics.error_count(), 200U);
  EXPECT_EQ(Analysis("fn f() {\n" + repeat("let = 1\n", 10'000) + "}").diagnostics.error_count(), 200U);
}

}  // namespace
}  // namespace bhv::test
