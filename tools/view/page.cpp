// page/data.js describes what is written here.
#include "tools/view/page.h"

#include <fmt/core.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "compiler/front/model/naming.h"
#include "compiler/front/syntax/tokens.h"
#include "tools/graph/describe.h"
#include "tools/view/id_map.h"
#include "tools/view/page_template.h"

namespace bhv::view {
namespace {

using Json = nlohmann::json;

// ---- A program

Json place_of(const SourceSet& sources, SourceRange range) {
  const LineColumn start = sources.start(range);
  return {range.file, start.line, start.column, sources.start({range.file, range.end, range.end}).line};
}

const char* style_of(syntax::TokenKind kind) {
  switch (kind) {
    case syntax::TokenKind::Keyword:
    case syntax::TokenKind::Reserved: return "keyword";
    case syntax::TokenKind::Number: return "number";
    case syntax::TokenKind::String: return "string";
    default: return nullptr;
  }
}

Json file_of(const SourceFile& file) {
  const syntax::Tokens tokens = syntax::tokenize(file.text, 0);
  std::map<uint32_t, std::pair<uint32_t, const char*>> styled;
  for (const SourceRange& comment : tokens.comments) styled[comment.begin] = {comment.end, "comment"};
  for (const syntax::Token& token : tokens.tokens) {
    if (const char* style = style_of(token.kind)) styled[token.range.begin] = {token.range.end, style};
  }
  Json pieces = Json::array();
  uint32_t done = 0;
  for (const auto& [begin, rest] : styled) {
    pieces.push_back(Json::array({"", file.text.substr(done, begin - done)}));
    pieces.push_back(Json::array({rest.second, file.text.substr(begin, rest.first - begin)}));
    done = rest.first;
  }
  pieces.push_back(Json::array({"", file.text.substr(done)}));
  return {{"name", file.portable_name}, {"pieces", std::move(pieces)}};
}

void add_details(const graph::Node& node, Json& json) {
  json.update({{"sort", "node"}, {"text", node.title}, {"rowCount", node.rows.size()}});
}

void add_details(const graph::Cell& cell, Json& json) {
  json.update(
      {{"sort", "cell"}, {"text", cell.title}, {"rowCount", cell.rows.size()}, {"shade", cell.shade}});
}

void add_details(const graph::Row& row, Json& json) {
  static constexpr const char* kWeights[] = {"plain", "strong", "faint"};
  json.update({{"sort", "row"},
               {"text", row.text},
               {"mark", row.mark},
               {"depth", row.depth},
               {"weight", kWeights[size_t(row.kind)]}});
}

void add_details(const graph::Edge& edge, Json& json) {
  json.update({{"sort", "edge"}, {"text", edge.label}, {"from", edge.from}, {"to", edge.to}});
}

Json sheet_of(graph::Subject subject, const Sheet& sheet) {
  Json elements = Json::array();
  for_each_element(sheet.picture, [&](const auto& element) {
    Json& json = elements.emplace_back(
        Json{{"id", element.id}, {"element", element.element_id}, {"opens", element.opens}});
    if (element.source) json["place"] = place_of(subject.sources, *element.source);
    add_details(element, json);
  });
  const sema::Declaration* declaration = sheet.declaration;
  const sema::ElementId declaration_id = declaration != nullptr ? declaration->id : sema::kNoElement;
  Json json{{"id", sheet.picture.id},
            {"title", sheet.picture.title},
            {"declaration", declaration != nullptr ? graph::id_of(subject, *declaration) : sheet.picture.id},
            {"sort", declaration != nullptr ? graph::sort_of(*declaration) : "calls"},
            {"name", declaration != nullptr ? declaration->name : "Call hierarchy"},
            {"declarationElement", declaration_id},
            {"element", sheet.variant != nullptr ? sheet.variant->id : declaration_id},
            {"documentation", declaration != nullptr ? declaration->documentation : ""},
            {"variant", sheet.variant != nullptr ? sema::display_name(sheet.variant->when) : ""},
            {"callees", sheet.callees},
            {"columns", sheet.picture.table.empty() ? 0 : sheet.picture.table[0].size()},
            {"elements", std::move(elements)},
            {"svg", sheet.svg}};
  if (declaration != nullptr)
    json["place"] =
        place_of(subject.sources, sheet.variant != nullptr ? sheet.variant->range : declaration->range);
  return json;
}

Json program_of(graph::Subject subject, const LayOut& lay_out) {
  Json json{{"files", Json::array()}, {"sheets", Json::array()}};
  for (uint32_t file = 0; file < subject.sources.size(); ++file)
    json["files"].push_back(file_of(subject.sources.file(file)));
  for (const Sheet& sheet : draw_atlas(subject, lay_out)) json["sheets"].push_back(sheet_of(subject, sheet));
  return json;
}

// ---- A recording

Json recorded_program_of(const RecordedProgram& program, const std::optional<graph::Subject>& source) {
  Json points = Json::array();
  for (const RecordedPoint& point : program.points) {
    const vm::Location& at = point.location;
    points.push_back({{"kind", point.kind},
                      {"element", point.element},
                      {"enteredState", point.entered_state},
                      {"stateName", point.state_name},
                      {"text", point.text},
                      {"cause", point.cause},
                      {"place", {at.file, at.line, at.column, at.line}}});
  }
  const std::optional<IdMap> ids = source ? map_ids(program, *source) : std::nullopt;
  return {{"files", program.files}, {"points", std::move(points)}, {"sourceIds", ids ? Json(*ids) : Json()}};
}

Json recording_of(const Recording& recording, const std::vector<std::optional<graph::Subject>>& sources) {
  Json json{{"labels", recording.labels}, {"cut", recording.cut}};
  for (const char* list : {"programs", "frames", "tracks", "faults"}) json[list] = Json::array();
  for (size_t index = 0; index < recording.programs.size(); ++index)
    json["programs"].push_back(recorded_program_of(recording.programs[index], sources[index]));
  for (const auto& [tick, now, flags, program] : recording.frames)
    json["frames"].push_back({{"tick", tick}, {"now", now}, {"flags", flags}, {"program", program}});
  for (const Track& track : recording.tracks) {
    std::vector<uint32_t> starts;
    std::vector<int32_t> labels;
    for (const Track::Span& span : track.spans) {
      starts.push_back(span.frame);
      labels.push_back(span.label);
    }
    json["tracks"].push_back(
        {{"number", track.number}, {"kind", track.kind}, {"starts", starts}, {"labels", labels}});
  }
  for (const auto& [frame, track, text] : recording.faults)
    json["faults"].push_back({{"frame", frame}, {"track", track}, {"text", text}});
  return json;
}

// ---- The page

void append_base64(std::span<const Bytef> bytes, std::string& text) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t index = 0; index < 3; ++index) bits = bits << 8 | (index < count ? bytes[at + index] : 0);
    for (size_t index = 0; index < 4; ++index)
      text += index <= count ? kDigits[bits >> (18 - 6 * index) & 63] : '=';
  }
}

// As base64, nothing from the program or the recording can end the element.
void append_data(const std::string& id, std::string_view bytes, std::string& page) {
  constexpr int kLevel = 4;  // the higher ones take much longer for little
  uLongf size = compressBound(bytes.size());
  std::vector<Bytef> packed(size);
  if (compress2(packed.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), kLevel) !=
      Z_OK)
    throw std::bad_alloc();
  page += fmt::format(R"(<script type="application/octet-stream" id="{}">)", id);
  append_base64({packed.data(), size}, page);
  page += "</script>\n";
}

}  // namespace

std::string write_page(const PageContents& contents, const LayOut& lay_out) {
  const Recording* recording = contents.recording;
  Json data{{"title", contents.title},
            {"programs", Json::array()},
            {"recording", recording != nullptr ? recording_of(*recording, contents.programs) : Json()}};
  for (const std::optional<graph::Subject>& program : contents.programs)
    data["programs"].push_back(program ? program_of(*program, lay_out) : Json());

  const std::string_view frame = page_template();
  const size_t end = frame.rfind("</body>");
  std::string page(frame.substr(0, end));
  append_data("data", data.dump(-1, ' ', false, Json::error_handler_t::replace), page);
  for (size_t index = 0; recording != nullptr && index < recording->tracks.size(); ++index)
    append_data(fmt::format("track{}", index), recording->tracks[index].entries, page);
  return page.append(frame.substr(end));
}

}  // namespace bhv::view
