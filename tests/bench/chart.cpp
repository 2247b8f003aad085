// The chart of the README.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "tests/bench/benchmarks.h"

namespace bench {
namespace {

constexpr int kWidth = 720;
constexpr int kLabelsEnd = 190;
constexpr int kLongestBar = 460;
constexpr int kTop = 50;
constexpr int kRow = 26;
constexpr int kHeading = 36;

std::string label_of(const Contender& contender) {
  static const std::map<std::string, std::string> kNames{{"switch", "C++ switch, by hand"},
                                                         {"vm", "bhv VM"},
                                                         {"jit", "bhv JIT"},
                                                         {"aot", "bhv AOT"},
                                                         {"lua", "Lua 5.4"},
                                                         {"luajit", "LuaJIT with FFI"},
                                                         {"luajit-off", "LuaJIT, JIT off"}};
  if (contender.has_events) return kNames.at(contender.engine) + std::string(", events");
  return kNames.at(contender.engine) + (contender.is_grouped ? ", grouped" : "");
}

const char* color_of(const Contender& contender) {
  if (contender.engine == "switch") return "#444c56";
  return contender.engine.starts_with("lua") ? "#adb5bd" : "#1f6feb";
}

std::string draw_bars(std::vector<Result>& results, int y) {
  std::ranges::sort(results, {}, &Result::time_vs_switch);
  const double scale = kLongestBar / results.back().time_vs_switch;
  std::string svg;
  for (const Result& result : results) {
    const double length = result.time_vs_switch * scale;
    svg += fmt::format(R"(<text x="{}" y="{}" text-anchor="end">{}</text>)"
                       R"(<rect x="{}" y="{}" width="{:.1f}" height="18" fill="{}"/>)"
                       R"(<text x="{:.1f}" y="{}">{:.2f}x</text>)"
                       "\n",
                       kLabelsEnd - 8, y + 14, label_of(result.contender), kLabelsEnd, y, length,
                       color_of(result.contender), kLabelsEnd + length + 6, y + 14, result.time_vs_switch);
    y += kRow;
  }
  return svg;
}

}  // namespace

std::string draw_chart(std::vector<Panel> panels, const Size& size) {
  int height = kTop + 10;
  for (const Panel& panel : panels) height += kRow * int(panel.results.size()) + kHeading;
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(font-family="sans-serif" font-size="14" fill="#1f2328">)"
      "\n"
      R"(<rect width="{0}" height="{1}" rx="6" fill="white"/>)"
      "\n"
      R"(<text x="16" y="26" font-weight="bold">Time of one tick, against hand-written C++</text>)"
      "\n"
      R"(<text x="16" y="44" font-size="12" fill="#59636e">{2} agents on one thread; shorter is better</text>)"
      "\n",
      kWidth, height, size.agents);
  int y = kTop;
  for (Panel& panel : panels) {
    svg += fmt::format(R"(<text x="16" y="{}" font-weight="bold">{}</text>)"
                       "\n",
                       y + kHeading - 12, panel.title);
    svg += draw_bars(panel.results, y += kHeading);
    y += kRow * int(panel.results.size());
  }
  return svg + "</svg>\n";
}

}  // namespace bench
