// The protocol's JSON for the features' values. Only server.cpp includes this, since the library is slow to
// compile.
#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/lsp/features.h"

namespace bhv::lsp {

using Json = nlohmann::json;

// ---- Reading

// Null if there is none. It never copies, which would recurse as deep as the client has nested its JSON.
inline const Json& optional_field(const Json& json, std::initializer_list<const char*> path) {
  static const Json kNull;
  const Json* at = &json;
  for (const char* name : path) {
    const auto found = at->find(name);
    if (found == at->end()) return kNull;
    at = &*found;
  }
  return *at;
}

inline Refusal wrong_field(std::initializer_list<const char*> path, const std::string& wanted) {
  std::string name;
  for (const char* part : path) name.append(name.empty() ? "" : ".").append(part);
  return Refusal("`" + name + "` must be " + wanted, ErrorCode::InvalidParams);
}

inline const std::string& string_field(const Json& json, std::initializer_list<const char*> path) {
  const Json& field = optional_field(json, path);
  if (!field.is_string()) throw wrong_field(path, "a string");
  return field.get_ref<const std::string&>();
}

inline Position position_field(const Json& json, std::initializer_list<const char*> path) {
  const auto part = [&](const char* name) {
    const Json& field = optional_field(optional_field(json, path), {name});
    if (!field.is_number_unsigned())
      throw wrong_field(path, "a line and a character, each a whole number from 0");
    return uint32_t(std::min<uint64_t>(field.get<uint64_t>(), INT32_MAX));
  };
  return {part("line"), part("character")};
}

inline bool is_true(const Json& json) { return json.is_boolean() && json.get<bool>(); }

inline bool lists(const Json& json, const char* word) {
  return json.is_array() && std::ranges::any_of(json, [&](const Json& each) { return each == word; });
}

// What the client can do, where that changes an answer.
struct Abilities {
  Abilities() = default;
  explicit Abilities(const Json& capabilities) {
    const auto of = [&](std::initializer_list<const char*> path) -> const Json& {
      return optional_field(optional_field(capabilities, {"textDocument"}), path);
    };
    markdown_in_hover = lists(of({"hover", "contentFormat"}), "markdown");
    markdown_in_completion = lists(of({"completion", "completionItem", "documentationFormat"}), "markdown");
    markdown_in_signature =
        lists(of({"signatureHelp", "signatureInformation", "documentationFormat"}), "markdown");
    label_offsets =
        is_true(of({"signatureHelp", "signatureInformation", "parameterInformation", "labelOffsetSupport"}));
    nested_symbols = is_true(of({"documentSymbol", "hierarchicalDocumentSymbolSupport"}));
    prepares_rename = is_true(of({"rename", "prepareSupport"}));
    const Json& edit = optional_field(capabilities, {"workspace", "workspaceEdit"});
    confirms_edits = is_true(optional_field(edit, {"documentChanges"})) &&
                     optional_field(edit, {"changeAnnotationSupport"}).is_object();
    code_actions = of({"codeAction", "codeActionLiteralSupport"}).is_object();
    watches_files =
        is_true(optional_field(capabilities, {"workspace", "didChangeWatchedFiles", "dynamicRegistration"}));
    watches_any_folder = is_true(
        optional_field(capabilities, {"workspace", "didChangeWatchedFiles", "relativePatternSupport"}));
  }

  bool markdown_in_hover = false;
  bool markdown_in_completion = false;
  bool markdown_in_signature = false;
  bool label_offsets = false;
  bool nested_symbols = false;
  bool prepares_rename = false;
  bool confirms_edits = false;
  bool code_actions = false;
  bool watches_files = false;
  bool watches_any_folder = false;  // also outside the workspace
};

// ---- Writing

inline void to_json(Json& json, const Position& position) {
  json = {{"line", position.line}, {"character", position.character}};
}
inline void to_json(Json& json, const Range& range) { json = {{"start", range.start}, {"end", range.end}}; }
inline void to_json(Json& json, const Location& place) {
  json = {{"uri", place.uri}, {"range", place.range}};
}
inline void to_json(Json& json, const TextEdit& edit) {
  json = {{"range", edit.range}, {"newText", edit.text}};
}

struct KindNumbers {
  int symbol;      // a SymbolKind
  int completion;  // a CompletionItemKind
};

// The comments name the protocol's kinds. Only those of its first version are used, which every client knows.
inline KindNumbers numbers_of(Kind kind) {
  switch (kind) {
    case Kind::Constant:
    case Kind::EnumMember:
    case Kind::DescriptorValue:
    case Kind::Node: return {14, 12};  // Constant, Value
    case Kind::Enum:
    case Kind::Descriptor: return {10, 13};  // Enum
    case Kind::Function:
    case Kind::ExternFunction:
    case Kind::Action:
    case Kind::Test: return {12, 3};  // Function
    case Kind::Behavior:
    case Kind::TaskList: return {6, 2};  // Method
    case Kind::Trait:
    case Kind::Message:
    case Kind::ExternType: return {11, 8};  // Interface
    case Kind::Struct: return {23, 22};     // Struct
    case Kind::Board:
    case Kind::Agent: return {5, 7};  // Class
    case Kind::Network:
    case Kind::Personality:
    case Kind::ParentScript:
    case Kind::TargetScript: return {2, 9};  // Module
    case Kind::Field: return {8, 5};         // Field
    case Kind::State: return {7, 10};        // Property
    case Kind::Keyword: return {15, 14};     // String, Keyword
    case Kind::File: return {1, 17};         // File
    case Kind::Variable:
    case Kind::Group:
    case Kind::Cooldown:
    case Kind::Local:
    case Kind::Unparsed: break;
  }
  return {13, 6};  // Variable
}

inline void to_json(Json& json, const Symbol& symbol) {
  json = {
      {"name", symbol.name},    {"detail", symbol.signature},     {"kind", numbers_of(symbol.kind).symbol},
      {"range", symbol.extent}, {"selectionRange", symbol.range}, {"children", symbol.members}};
}

inline void to_json(Json& json, const Problem& problem) {
  constexpr int kUnnecessary = 1;
  json = {{"range", problem.range},
          {"severity", problem.severity == Severity::Error ? 1 : 2},
          {"source", "bhv"},
          {"message", problem.message}};
  if (problem.code) json["code"] = code_name(*problem.code);
  if (problem.code == Code::UnusedDeclaration || problem.code == Code::UnusedImport ||
      problem.code == Code::UnreachableState) {
    json["tags"].push_back(kUnnecessary);
  }
  for (const Problem::Related& related : problem.related)
    json["relatedInformation"].push_back({{"location", related.location}, {"message", related.message}});
}

inline Json markup(const std::string& text, bool is_markdown) {
  return {{"kind", is_markdown ? "markdown" : "plaintext"}, {"value", text}};
}

inline Json hover_json(const Hover& hover, const Abilities& abilities) {
  std::string text = abilities.markdown_in_hover ? "```bhv\n" + hover.code + "\n```" : hover.code;
  if (!hover.documentation.empty()) text += "\n\n" + hover.documentation;
  return {{"range", hover.range}, {"contents", markup(text, abilities.markdown_in_hover)}};
}

inline Json completions_json(const Completions& completions, const Abilities& abilities) {
  // Numbers of one length sort as text in their own order.
  constexpr size_t kFirstRank = 10'000'000;
  Json items = Json::array();
  for (const Completions::Item& each : completions.items) {
    Json item{{"label", each.label},
              {"kind", numbers_of(each.kind).completion},
              {"sortText", std::to_string(kFirstRank + items.size())},
              {"textEdit", TextEdit{completions.replaced, each.label}}};
    if (!each.detail.empty()) item["detail"] = each.detail;
    if (!each.documentation.empty())
      item["documentation"] = markup(each.documentation, abilities.markdown_in_completion);
    items.push_back(std::move(item));
  }
  return items;
}

inline Json signature_json(const Signature& signature, const Abilities& abilities) {
  const Definition& callee = *signature.callee;
  Json information{{"label", callee.signature}, {"parameters", Json::array()}};
  if (!callee.documentation.empty())
    information["documentation"] = markup(callee.documentation, abilities.markdown_in_signature);
  uint32_t start = utf16_length(callee.signature.substr(0, callee.signature.find('(') + 1));
  for (const std::string& parameter : callee.parameters) {
    const uint32_t end = start + utf16_length(parameter);
    information["parameters"].push_back(
        {{"label", abilities.label_offsets ? Json::array({start, end}) : Json(parameter)}});
    start = end + utf16_length(", ");
  }
  Json help{{"signatures", Json::array({std::move(information)})}, {"activeSignature", 0}};
  // For a number past the last parameter, a client would mark the first one.
  if (!callee.parameters.empty())
    help["activeParameter"] = std::min<size_t>(signature.argument, callee.parameters.size() - 1);
  return help;
}

}  // namespace bhv::lsp
