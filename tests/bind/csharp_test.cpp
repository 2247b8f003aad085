// The text of generated C#. bindings/csharp/test compiles and runs whole files.
#include <gtest/gtest.h>

#include "tools/bind/csharp/text.h"
#include "tools/bind/identifiers.h"

namespace bhv::bind::csharp {
namespace {

using Words = std::vector<std::string>;

TEST(CSharp, NamesAreInPascalCaseAndDistinct) {
  EXPECT_EQ(identifiers({"walk_to", "WalkTo", "_1", "_", "to_string", "Bär", "own"}, {"Own"}),
            (Words{"WalkTo_2", "WalkTo", "X1", "X", "ToString_2", "Bär", "Own_2"}));
  EXPECT_EQ(parameters({"Class", "IsSure"}), (Words{"@class", "isSure"}));
}

TEST(CSharp, NamesKeepTheLettersThatCSharpTakes) {
  EXPECT_EQ(identifiers({"öffne_tür", "идти_к", "開く", "a\u0301", "𠮷田", "a-b", "\xFF", ""}),
            (Words{"ÖffneTür", "ИдтиК", "開く", "A\u0301", "Xu20BB7田", "Au002Db", "Xu00FF", "X"}));
  EXPECT_EQ(parameters({"Öl", "開く", "I", "İ"}), (Words{"öl", "開く", "i", "İ"}));
}

TEST(CSharp, NamespacesAvoidKeywordsAndLibraries) {
  EXPECT_EQ(default_namespace(default_prefix("night-watch")), "NightWatchBhv");
  EXPECT_EQ(escape_namespace("Game.event"), "Game.@event");
  EXPECT_TRUE(refuse_prefix("Bhv.Game", Language::CSharp));
  EXPECT_FALSE(refuse_prefix("Game.Bhv", Language::CSharp));
}

TEST(CSharp, TextStaysText) {
  EXPECT_EQ(literal("\"\\\nä😀"), R"("\u0022\u005C\u000A\u00E4\U0001F600")");
  EXPECT_EQ(summary("</summary> &\rclass\u2028A\n\nnext", "a -> b"),
            "/// <summary>\n/// &lt;/summary&gt; &amp;&lt;U+000D&gt;class&lt;U+2028&gt;A\n///\n/// next\n"
            "/// <para><c>a -&gt; b</c></para>\n/// </summary>\n");
}

}  // namespace
}  // namespace bhv::bind::csharp
