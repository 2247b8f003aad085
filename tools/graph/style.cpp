#include "tools/graph/style.h"

#include "compiler/front/source/diagnostics.h"
#include "tools/format/pieces.h"

namespace bhv::graph {
namespace {

constexpr const char* kBlue = "#2b5fa8";
constexpr const char* kGreen = "#1e7a3c";
constexpr const char* kRed = "#b3261e";
constexpr const char* kOrange = "#b35c00";
constexpr const char* kPurple = "#6b3fa0";
constexpr const char* kGray = "#9aa5b1";

}  // namespace

NodeStyle style_of(Node::Kind kind) {
  using enum Node::Kind;
  switch (kind) {
    case Start: return {"start", kInk, "#eceff2"};
    case State: return {"state", kBlue, "#eaf2fd"};
    case AnyState: return {"any_state", kPurple, "#f3ecfb", true};
    case Handler: return {"handler", kOrange, "#fff3e2", true};
    case Succeed: return {"succeed", kGreen, "#dff3e4"};
    case Fail: return {"fail", kRed, "#fce4e2"};
    case Agent: return {"agent", kInk, "#eceff2"};
    case Behavior: return {"behavior", kBlue, "#eaf2fd"};
    case Tasks: return {"tasks", kOrange, "#fff3e2"};
    case Value: return {"value", kPurple, "#f3ecfb"};
    case Place: return {"place", kBlue, "#eaf2fd"};
    case Idle: return {"idle", kGray, "#ffffff"};
    case Note: break;
  }
  return {"note", kOrange, "#fff3e2"};
}

EdgeStyle style_of(Edge::Kind kind) {
  using enum Edge::Kind;
  switch (kind) {
    case Plain:
    case Rule: break;
    case BehaviorRule: return {kPurple};
    case Success: return {kGreen};
    case Failure: return {kRed};
    case Interrupt: return {kOrange, 1, true};
    case Use: return {kFaintInk, 1, true};
    case Link:
    case OneWayLink: return {kGray, 1.5};
    case Move: return {kBlue, 2};
    case UnlinkedMove: return {kBlue, 1.5, true};
  }
  return {kInk};
}

const char* fill_of(const Cell& cell) {
  static constexpr std::array kFills{"#ffffff", "#eaf2fd", "#fff3e2", "#e6f5ea", "#f3ecfb",
                                     "#fdecea", "#e2f5f6", "#fbf8dc", "#fbeaf5", "#eceff2"};
  return kFills[cell.shade % kFills.size()];
}

std::string guides_for(size_t depth) {
  std::string guides;
  for (size_t count = 0; count < depth; ++count) guides += "│ ";
  return guides;
}

std::vector<std::string> wrapped(std::string_view text, size_t length) {
  const std::string visible = printable(text);
  std::vector<std::string> lines;
  size_t width = 0;
  for (size_t start = 0; start < visible.size();) {
    const size_t end = std::min(visible.find(' ', start), visible.size());
    const std::string_view word = std::string_view(visible).substr(start, end - start);
    width += 1 + format::width_of(word);
    // A clause that will not fit starts a line.
    const bool starts_clause = (word == "when" || word == "and" || word == "or") && width > length / 2 &&
                               width + visible.size() - end > length;
    // A short last word does not get a line to itself.
    if (lines.empty() || starts_clause || (width > length && visible.size() - start > 3 && !word.empty())) {
      lines.emplace_back(word);
      width = format::width_of(word);
    } else {
      lines.back().append(" ").append(word);
    }
    start = end + 1;
  }
  return lines;
}

}  // namespace bhv::graph
