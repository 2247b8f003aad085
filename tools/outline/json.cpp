#include "tools/outline/json.h"

#include <nlohmann/json.hpp>

namespace bhv::outline {
namespace {

// In the order of their enums.
constexpr const char* kInputNames[] = {"name",   "text",  "documentation", "flag",
                                       "choice", "value", "condition"};
constexpr const char* kSortNames[] = {"declaration",  "state", "rule",      "member", "activity",
                                      "statement",    "task",  "parameter", "case",   "value",
                                      "network item", "entry", "other"};

std::string documentation_in(std::string_view lines) {
  std::string text;
  for (size_t at = 0; (at = lines.find("///", at)) != std::string_view::npos; at = lines.find('\n', at)) {
    const std::string_view line = Span{uint32_t(at + 3), line_end(lines, uint32_t(at))}.in(lines);
    text.append(text.empty() ? "" : "\n").append(line.substr(line.starts_with(' ') ? 1 : 0));
  }
  return text;
}

// A behavior of some size has thousands, so what is empty is left out.
Json field_json(const Document& document, const Field& field) {
  const std::string_view text = field.span.in(document.text());
  Json json;
  json["key"] = field.key;
  json["label"] = field.label;
  json["input"] = kInputNames[size_t(field.input)];
  json["text"] = field.input == Field::Input::Documentation ? documentation_in(text) : std::string(text);
  if (!field.wants.empty()) json["wants"] = field.wants;
  if (!field.options.empty()) json["options"] = field.options;
  if (field.is_optional) json["optional"] = true;
  for (const auto& [joiner, left, relation, right] : field.terms)
    json["terms"].push_back({{"joiner", joiner}, {"left", left}, {"relation", relation}, {"right", right}});
  return json;
}

}  // namespace

Json entry_json(const Document& document, const Entry& entry) {
  const Head& head = *entry.head;
  Json json;
  json["id"] = head.id;
  json["kind"] = head.kind;
  json["name"] = head.name;
  json["variant"] = head.variant;
  json["type"] = head.type;
  json["documentation"] = head.documentation;
  json["members"] = head.members;
  json["mentions"] = head.mentions;
  json["isPrivate"] = head.is_private;
  json["from"] = document.offsets().to_units(entry.span.begin);
  json["to"] = document.offsets().to_units(entry.span.end);
  json["parameters"] = Json::array();
  for (const auto& [name, type, initial] : head.parameters)
    json["parameters"].push_back({{"name", name}, {"type", type}, {"initial", initial}});
  return json;
}

Json node_json(const Document& document, const Node& node) {
  Json json;
  json["id"] = node.id;
  json["kind"] = node.kind;
  json["sort"] = kSortNames[size_t(node.sort)];
  json["label"] = node.label;
  json["from"] = document.offsets().to_units(node.span.begin);
  json["to"] = document.offsets().to_units(node.span.end);
  if (!node.name.empty()) json["name"] = node.name;
  if (!node.refers.empty()) json["refers"] = node.refers;
  if (node.list == Node::kFixed) json["isFixed"] = true;
  if (!node.facts.empty()) json["facts"] = node.facts;
  Json& fields = json["fields"] = Json::array();
  for (const Field& field : node.fields) fields.push_back(field_json(document, field));
  Json& children = json["children"] = Json::array();
  for (const Node& child : node.children) children.push_back(node_json(document, child));
  return json;
}

Json document_json(const Document& document) {
  Json json{{"path", document.path()}, {"text", document.text()}, {"entries", Json::array()}};
  for (const Entry& entry : document.entries()) json["entries"].push_back(entry_json(document, entry));
  return json;
}

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace bhv::outline
