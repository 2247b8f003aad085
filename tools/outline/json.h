// Documents and nodes as the page gets them. editors/web/src/model/types.ts has the same shapes. Offsets
// count UTF-16 code units there.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <set>

#include "tools/outline/node.h"

namespace bhv::outline {

using Json = nlohmann::json;

Json entry_json(const Document& document, const Entry& entry);
Json node_json(const Document& document, const Node& node);
// Each child gets a `fingerprint`. One that the page knows already has only that and its new `from`.
Json declaration_json(const Document& document, const Node& node, const std::set<std::string>& known);
Json document_json(const Document& document);

// It replaces what is no UTF-8, as a path can be.
std::string text_of(const Json& json);

}  // namespace bhv::outline
