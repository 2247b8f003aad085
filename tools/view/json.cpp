#include "tools/view/json.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace bhv::view {
namespace {

Json program_json(const RecordedProgram& program) {
  Json points = Json::array();
  for (const RecordedPoint& point : program.points) {
    points.push_back({{"kind", point.kind},
                      {"element", point.element},
                      {"enteredState", point.entered_state},
                      {"stateName", point.state_name},
                      {"place", {point.location.file, point.location.line, point.location.column}},
                      {"text", point.text},
                      {"cause", point.cause}});
  }
  return {{"points", std::move(points)}};
}

}  // namespace

Json recording_json(const Recording& recording, size_t first_frame, size_t first_program) {
  Json json{{"labels", recording.labels}, {"cut", recording.cut}};
  for (const char* list : {"programs", "frames", "tracks", "faults"}) json[list] = Json::array();
  for (size_t index = first_program; index < recording.programs.size(); ++index)
    json["programs"].push_back(program_json(recording.programs[index]));
  for (size_t index = first_frame; index < recording.frames.size(); ++index) {
    const auto& [tick, now, flags, program] = recording.frames[index];
    json["frames"].push_back({{"tick", tick}, {"now", now}, {"flags", flags}, {"program", program}});
  }
  for (const Track& track : recording.tracks) {
    std::vector<uint32_t> starts;
    std::vector<int32_t> labels;
    for (const Track::Span& span : track.spans) {
      if (span.frame < first_frame) continue;
      starts.push_back(span.frame);
      labels.push_back(span.label);
    }
    json["tracks"].push_back(
        {{"number", track.number}, {"kind", track.kind}, {"starts", starts}, {"labels", labels}});
  }
  for (const auto& [frame, track, text] : recording.faults) {
    if (frame >= first_frame) json["faults"].push_back({{"frame", frame}, {"track", track}, {"text", text}});
  }
  return json;
}

Json places_json(const Places& places) {
  constexpr const char* kSources[] = {"missing", "edited", "same"};
  Json json{{"source", kSources[size_t(places.source)]}, {"paths", places.paths}, {"byId", Json::object()}};
  for (const auto& [id, place] : places.by_id)
    json["byId"][std::to_string(id)] = {place.file, place.node, place.cell};
  return json;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t index = 0; index < 3; ++index)
      bits = bits << 8 | (index < count ? uint8_t(bytes[at + index]) : 0U);
    for (size_t index = 0; index < 4; ++index)
      text += index <= count ? kDigits[bits >> (18 - 6 * index) & 63] : '=';
  }
  return text;
}

}  // namespace bhv::view
