// editors/web/src/model/embedded.ts reads what is written here.
#include "tools/view/page.h"

#include <fmt/core.h>
#include <zlib.h>

#include <nlohmann/json.hpp>

#include "compiler/front/syntax/keywords.h"
#include "tools/view/json.h"

namespace bhv::view {
namespace {

Json program_json(const OutlinedProgram& program) {
  Json files = Json::array();
  for (size_t index = 0; index < program.documents.size(); ++index) {
    const outline::Document& document = program.documents[index];
    Json& file = files.emplace_back(document_json(document));
    file["nodes"] = Json::array();
    for (const outline::Node& node : program.nodes[index]) file["nodes"].push_back(node_json(document, node));
  }
  return files;
}

// As base64, nothing from the program or the recording can end the element.
void append_data(const std::string& id, std::string_view bytes, std::string& page) {
  constexpr int kLevel = 4;  // the higher ones take much longer for little
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
                bytes.size(), kLevel) != Z_OK)
    throw std::bad_alloc();
  packed.resize(size);
  page +=
      fmt::format("<script type=\"application/octet-stream\" id=\"{}\">{}</script>\n", id, base64(packed));
}

}  // namespace

std::string page_data(const PageContents& contents) {
  const Recording* recording = contents.recording;
  const std::span<const std::string> keywords = syntax::all_keywords();
  Json data{{"title", contents.title},
            {"keywords", std::vector(keywords.begin(), keywords.end())},
            {"programs", Json::array()},
            {"places", Json::array()},
            {"recording", recording != nullptr ? recording_json(*recording) : Json()}};
  for (size_t index = 0; index < contents.programs.size(); ++index) {
    const std::optional<graph::Subject>& source = contents.programs[index];
    const OutlinedProgram program = source ? OutlinedProgram(source->sources) : OutlinedProgram();
    data["programs"].push_back(program_json(program));
    if (recording != nullptr)
      data["places"].push_back(
          places_json(source ? places_of(recording->programs[index], *source, program) : Places()));
  }
  std::string page;
  append_data("data", outline::text_of(data), page);
  for (size_t index = 0; recording != nullptr && index < recording->tracks.size(); ++index)
    append_data(fmt::format("track{}", index), recording->tracks[index].entries, page);
  return page;
}

}  // namespace bhv::view
