// Pictures in the DOT language, with HTML-like labels.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/front/source/diagnostics.h"
#include "tools/format/markup.h"
#include "tools/graph/style.h"
#include "tools/graph/writers.h"

namespace bhv::graph {
namespace {

constexpr double kInchesBetweenNeighbors = 2.2;
constexpr double kInchesBetweenBareNeighbors = 1.3;
// Beyond this, bending the links of a map around its nodes takes too long.
constexpr size_t kMostNodesToSteerAround = 150;
constexpr size_t kVariantsInAColumn = 6;

std::string id_string(std::string_view id) {
  std::string text = "\"";
  for (const char letter : printable(id)) text.append(letter == '"' || letter == '\\' ? "\\" : "") += letter;
  return text + '"';
}

// Graphviz expands `\N` and its like even in these labels, and its reader trips over a `]`.
std::string label_text(std::string_view text) {
  std::string escaped;
  for (const char letter : format::xml_text(text)) {
    if (letter == ']') {
      escaped += "&#93;";
    } else {
      escaped.append(letter == '\\' ? 2 : 1, letter);
    }
  }
  return escaped;
}

std::string span_of(std::string_view line, std::string_view color, bool is_bold = false) {
  return fmt::format(R"(<font color="{}">{}{}{}</font>)", color, is_bold ? "<b>" : "", label_text(line),
                     is_bold ? "</b>" : "");
}

std::string lines_of(std::string_view text, std::string_view color, bool is_bold, size_t depth = 0) {
  std::string html;
  for (const std::string& line : wrapped(text, kRowLength))
    html += span_of(guides_for(depth) + line, color, is_bold) + R"(<br align="left"/>)";
  return html;
}

std::string table_of(const std::string& rows, int padding) {
  return fmt::format(R"(<table border="0" cellspacing="0" cellpadding="{}">{}</table>)", padding, rows);
}

std::string title_of(std::string_view title) {
  return fmt::format(R"(<font point-size="13"><b>{}</b></font>)", label_text(title));
}

// From the first row with a mark on, the marks have a column of their own.
std::string contents_of(const std::string& title, const std::vector<Row>& rows, const char* accent) {
  const auto first_mark = std::ranges::find_if(rows, [](const Row& row) { return !row.mark.empty(); });
  const bool is_tree = std::ranges::any_of(rows, [](const Row& row) { return row.depth > 0; });
  const char* span = first_mark != rows.end() ? R"( colspan="2")" : "";
  std::string html = title.empty() ? "" : fmt::format("<tr><td{}>{}</td></tr>", span, title_of(title));
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    const bool is_faint = row->kind == Row::Kind::Faint;
    const std::string text =
        lines_of(row->text, is_faint ? kFaintInk : kInk, row->kind == Row::Kind::Strong, row->depth);
    if (row < first_mark) {
      html += fmt::format(R"(<tr><td{} align="{}">{}</td></tr>)", span, is_tree ? "left" : "center", text);
    } else {
      html += fmt::format(
          R"(<tr><td align="right" valign="top">{}</td><td align="left" valign="top">{}</td></tr>)",
          lines_of(row->mark, is_faint ? kFaintInk : accent, true), text);
    }
  }
  return html.empty() ? "" : table_of(html, 2);
}

std::string label_of(const Edge& edge, const char* color) {
  std::vector<std::string> lines;
  for (const std::string& line : wrapped(edge.label, kLabelLength)) lines.push_back(span_of(line, color));
  if (!edge.effect.empty()) {
    for (const std::string& line : wrapped("{ " + edge.effect + " }", kLabelLength))
      lines.push_back(span_of(line, kFaintInk));
  }
  std::string html;
  for (const std::string& line : lines) {
    const std::string badge = html.empty() && edge.priority != 0
                                  ? fmt::format(R"(<td bgcolor="{}" width="13">{}</td>)", color,
                                                span_of(std::to_string(edge.priority), "white", true))
                                  : "<td></td>";
    // The empty cells keep a label nearer to its own arrow than to the next.
    html += fmt::format(R"(<tr><td></td>{}<td></td><td align="left">{}</td><td width="10"></td></tr>)", badge,
                        line);
  }
  return table_of(html, 1);
}

std::string node_line(const Node& node, double scale) {
  const NodeStyle style = style_of(node.kind);
  const bool is_terminal =
      node.rows.empty() &&
      (node.kind == Node::Kind::Start || node.kind == Node::Kind::Succeed || node.kind == Node::Kind::Fail);
  const std::string label = is_terminal ? fmt::format("<b>{}</b>", label_text(node.title))
                                        : contents_of(node.title, node.rows, style.line);
  std::string extras = is_terminal ? ", shape=oval, height=0.3" : "";
  // Room for the ends of several arrows.
  if (node.kind == Node::Kind::State) extras += ", width=1.4";
  if (style.is_dashed) extras += R"(, style="rounded,filled,dashed")";
  if (node.position)
    extras +=
        fmt::format(R"(, pos="{:.2f},{:.2f}!")", (*node.position)[0] * scale, (*node.position)[1] * scale);
  return fmt::format("  {0} [id={0}, class={1}, color=\"{2}\", fillcolor=\"{3}\"{4}, label=<{5}>];\n",
                     id_string(node.id), style.name, style.line, style.fill, extras, label);
}

std::string edge_line(const Edge& edge) {
  const EdgeStyle style = style_of(edge.kind);
  std::string extras = style.is_dashed ? ", style=dashed" : "";
  if (edge.kind == Edge::Kind::Link) extras += ", dir=none";
  if (edge.kind == Edge::Kind::Interrupt) extras += ", dir=both, arrowtail=empty";
  if (!edge.label.empty()) extras += fmt::format(", label=<{}>", label_of(edge, style.color));
  return fmt::format("  {} -> {} [id={}, color=\"{}\", penwidth={}{}];\n", id_string(edge.from),
                     id_string(edge.to), id_string(edge.id), style.color, style.width, extras);
}

std::string table_line(const Picture& picture) {
  std::string html;
  for (const std::vector<Cell>& cells : picture.table) {
    html += "\n    <tr>";
    for (const Cell& cell : cells) {
      if (cell.shade != 0) {
        html += fmt::format(R"(<td bgcolor="{}" border="1">{}</td>)", fill_of(cell),
                            contents_of("", cell.rows, style_of(Node::Kind::State).line));
        continue;
      }
      html += "<td>" + (cell.title.empty() ? "" : title_of(cell.title));
      for (const Row& row : cell.rows) html += "<br/>" + span_of(row.text, kFaintInk);
      html += "</td>";
    }
    html += "</tr>";
  }
  return fmt::format(
      "  {0} [id={0}, shape=plain, style=solid, label=<<table border=\"0\" cellspacing=\"4\" "
      "cellpadding=\"8\" "
      "color=\"#9aa5b1\">{1}</table>>];\n",
      id_string(picture.id + "/table"), html);
}

// A graph that names no layout would get that of the graph before it in the same input.
std::string layout_of(const Picture& picture) {
  if (picture.flow == Picture::Flow::Down) return "layout=dot, nodesep=0.35, ranksep=0.35";
  if (picture.flow == Picture::Flow::Right) return "layout=dot, rankdir=LR, nodesep=0.2, ranksep=0.5";
  return fmt::format(R"(layout=neato, overlap=false, overlap_scaling=0, sep="+16", splines={})",
                     picture.nodes.size() <= kMostNodesToSteerAround);
}

// A behavior's own rules come first, so they stand at the top. Variants of one box each would stand side by
// side.
std::string placement_of(const Picture& picture, const std::string& group) {
  std::string text;
  const Node* start = nullptr;
  const Node* previous = nullptr;
  size_t count = 0;
  for (const Node& node : picture.nodes) {
    if (node.group != group) continue;
    if (node.kind == Node::Kind::Start) start = &node;
    if (node.kind == Node::Kind::AnyState && start != nullptr)
      text += fmt::format("  {{ rank=same; {}; {}; }}\n", id_string(start->id), id_string(node.id));
    if (node.kind != Node::Kind::State || start != nullptr) continue;
    if (count++ % kVariantsInAColumn != 0)
      text += fmt::format("  {} -> {} [style=invis];\n", id_string(previous->id), id_string(node.id));
    previous = &node;
  }
  return text;
}

}  // namespace

std::string to_dot(const Picture& picture) {
  std::string text = fmt::format(
      "digraph {0} {{\n"
      "  graph [id={0}, {1}, pad=0.15, fontname=Helvetica, fontcolor=\"{2}\", fontsize=16, labelloc=t, "
      "label={3}];\n"
      "  node [shape=box, style=\"rounded,filled\", margin=\"0.1,0.04\", height=0.35, fontname=Helvetica, "
      "fontcolor=\"{2}\", fontsize=11];\n"
      "  edge [arrowsize=0.8, fontname=Helvetica, fontsize=10];\n",
      id_string(picture.id), layout_of(picture), kInk, "<<b>" + label_text(picture.title) + "</b>>");
  if (!picture.table.empty()) text += table_line(picture);

  const bool is_bare = std::ranges::all_of(picture.nodes, [](const Node& node) { return node.rows.empty(); });
  std::map<std::string_view, std::string> members;
  for (const Node& node : picture.nodes) {
    text += node_line(node, is_bare ? kInchesBetweenBareNeighbors : kInchesBetweenNeighbors);
    members[node.group] += fmt::format("    {};\n", id_string(node.id));
  }
  for (const Group& group : picture.groups) {
    text += fmt::format(
        "  subgraph {} {{\n    graph [id={}, style=rounded, color=\"#9aa5b1\", fontsize=13, "
        "label=<<b>{}</b>>];\n{}  }}\n",
        id_string("cluster " + group.id), id_string(group.id), label_text(group.title),
        members[group.id] + placement_of(picture, group.id));
  }
  text += placement_of(picture, "");
  for (const Edge& edge : picture.edges) text += edge_line(edge);
  return text + "}\n";
}

}  // namespace bhv::graph
