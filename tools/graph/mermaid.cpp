// Pictures in Mermaid's languages for flowcharts and block diagrams.
#include <fmt/format.h>

#include <map>

#include "compiler/front/source/diagnostics.h"
#include "compiler/front/source/utf8.h"
#include "tools/graph/style.h"
#include "tools/graph/writers.h"

namespace bhv::graph {
namespace {

// A label is read as Mermaid, as Markdown and as HTML, so all but harmless punctuation is written by its
// number.
std::string label_text(std::string_view text) {
  const auto is_in_word = [&](size_t at) {
    return at < text.size() && is_word_byte(text[at]) && text[at] != '_';
  };
  std::string escaped;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool is_inside_word = is_in_word(at - 1) && is_in_word(at + 1);
    // Mermaid takes a whole line for a statement if it has `direction LR` anywhere, with any kind of space.
    if (text.substr(0, at).ends_with("direction") && (letter == ' ' || uint8_t(letter) >= 0x80))
      escaped += "#8288;";
    const bool is_plain = is_in_word(at) ||
                          std::string_view(" (),=/?").find(letter) != std::string_view::npos ||
                          ((letter == '_' || letter == '.') && is_inside_word) ||
                          (letter == '%' && is_in_word(at - 1) && !text.substr(at).starts_with("%%"));
    escaped += is_plain ? std::string(1, letter) : fmt::format("#{};", int(letter));
    // Mermaid finds `$$`, `\\` and `fa:fa-icon` even so, unless an invisible character stands in between.
    if (letter == '$' || letter == '\\' || text.substr(at).starts_with(":fa-")) escaped += "#8288;";
  }
  return escaped;
}

class Label {
 public:
  void add(std::string_view mark, std::string_view text, size_t length, std::string_view tag = "",
           size_t depth = 0) {
    std::string start = mark.empty() ? "" : fmt::format("<b>{}</b> ", label_text(printable(mark)));
    for (const std::string& line : wrapped(text, length)) {
      text_.append(text_.empty() ? "" : "<br>").append(start).append(guides_for(depth));
      text_ += tag.empty() ? label_text(line) : fmt::format("<{0}>{1}</{0}>", tag, label_text(line));
      start.clear();
    }
  }

  std::string quoted() const { return fmt::format("\"{}\"", text_.empty() ? " " : text_); }

 private:
  std::string text_;
};

std::string contents_of(const std::string& title, const std::vector<Row>& rows) {
  Label label;
  label.add("", title, kRowLength, "b");
  for (const Row& row : rows) {
    const char* tag = row.kind == Row::Kind::Plain ? "" : (row.kind == Row::Kind::Strong ? "b" : "i");
    label.add(row.mark, row.text, kRowLength, tag, row.depth);
  }
  return label.quoted();
}

// Without the setting, Mermaid would wrap the lines again.
std::string front_matter(const Picture& picture) {
  std::string title;
  for (const char letter : printable(picture.title))
    title.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
  return fmt::format("---\ntitle: \"{}\"\nconfig:\n  flowchart:\n    wrappingWidth: 500\n---\n", title);
}

std::string block_diagram(const Picture& picture) {
  std::string text = fmt::format("block-beta\n  columns {}\n", picture.table[0].size());
  std::string styles;
  size_t number = 0;
  for (const std::vector<Cell>& cells : picture.table) {
    for (const Cell& cell : cells) {
      // This kind of diagram shows no title, so that goes in the corner.
      ++number;
      text += fmt::format("  c{}[{}]\n", number,
                          contents_of(number == 1 ? picture.title : cell.title, cell.rows));
      styles += fmt::format("  style c{} fill:{},stroke:#9aa5b1,color:{}\n", number, fill_of(cell), kInk);
    }
  }
  return text + styles;
}

const char* arrow_of(const Edge& edge) {
  if (edge.kind == Edge::Kind::Link) return "---";
  if (edge.kind == Edge::Kind::Interrupt) return "<-.->";
  return style_of(edge.kind).is_dashed ? "-.->" : "-->";
}

std::string flowchart(const Picture& picture) {
  std::map<std::string_view, size_t> numbers;
  std::map<std::string_view, std::string> members;
  std::map<Node::Kind, std::string> classes;
  for (const Node& node : picture.nodes) {
    const size_t number = numbers.size() + 1;
    numbers[node.id] = number;
    const NodeStyle style = style_of(node.kind);
    members[node.group] += fmt::format("  {}n{}({}):::{}_node\n", node.group.empty() ? "" : "  ", number,
                                       contents_of(node.title, node.rows), style.name);
    classes[node.kind] =
        fmt::format("  classDef {}_node fill:{},stroke:{},color:{}{}\n", style.name, style.fill, style.line,
                    kInk, style.is_dashed ? ",stroke-dasharray:4" : "");
  }
  std::string text = fmt::format("{}flowchart {}\n{}", front_matter(picture),
                                 picture.flow == Picture::Flow::Down ? "TB" : "LR", members[""]);
  for (size_t number = 0; number < picture.groups.size(); ++number) {
    const Group& group = picture.groups[number];
    text += fmt::format("  subgraph g{}[{}]\n    direction TB\n{}  end\n", number + 1,
                        contents_of(group.title, {}), members[group.id]);
  }

  std::map<Edge::Kind, std::vector<size_t>> edges;
  for (size_t number = 0; number < picture.edges.size(); ++number) {
    const Edge& edge = picture.edges[number];
    Label label;
    label.add(edge.priority == 0 ? "" : std::to_string(edge.priority), edge.label, kLabelLength);
    if (!edge.effect.empty()) label.add("", "{ " + edge.effect + " }", kLabelLength, "i");
    text += fmt::format("  n{} {}{} n{}\n", numbers.at(edge.from), arrow_of(edge),
                        edge.label.empty() ? "" : "|" + label.quoted() + "|", numbers.at(edge.to));
    // Plain arrows keep the page's own color, which may be light on dark.
    if (std::string_view(style_of(edge.kind).color) != kInk) edges[edge.kind].push_back(number);
  }
  for (const auto& [kind, definition] : classes) text += definition;
  for (const auto& [kind, list] : edges) {
    text += fmt::format("  linkStyle {} stroke:{},stroke-width:{}px\n", fmt::join(list, ","),
                        style_of(kind).color, style_of(kind).width + 0.5);
  }
  return text;
}

}  // namespace

std::string to_mermaid(const Picture& picture) {
  return picture.table.empty() ? flowchart(picture) : block_diagram(picture);
}

}  // namespace bhv::graph
