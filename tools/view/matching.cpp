#include "tools/view/matching.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <stdexcept>
#include <tuple>

#include "vm/verify/program.h"

namespace bhv::view {
namespace {

using vm::TraceKind;

// The file, line and column, the kind, and for a point that quotes the source its text and its state.
using Landmark = std::tuple<uint32_t, uint32_t, uint32_t, TraceKind, std::string_view, std::string_view>;

// Rejections, values and wordings may differ between versions of the compiler.
std::set<Landmark> landmarks_of(const std::vector<RecordedPoint>& points) {
  std::set<Landmark> landmarks;
  for (const RecordedPoint& point : points) {
    const TraceKind kind = point.kind;
    const vm::Location& location = point.location;
    if (kind == TraceKind::Rejection || kind == TraceKind::FalseCondition || kind == TraceKind::Value ||
        kind == TraceKind::Source || location.line == 0)
      continue;
    // Recordings of version 1 have no points for the handlers of an agent.
    if (kind == TraceKind::Held || (kind == TraceKind::Rule && point.state_name.empty())) continue;
    const bool is_quote = kind == TraceKind::Task || kind == TraceKind::Rule || kind == TraceKind::Check;
    landmarks.emplace(location.file, location.line, location.column, kind,
                      is_quote ? std::string_view(point.text) : "",
                      is_quote ? std::string_view(point.state_name) : "");
  }
  return landmarks;
}

}  // namespace

std::optional<std::string> first_difference(const RecordedProgram& recorded,
                                            std::span<const uint8_t> bytecode) {
  if (recorded.files.empty()) return std::nullopt;
  vm::Program program(vm::system_allocator());
  if (vm::LoadError error; !program.load(bytecode, error)) throw std::logic_error(error.message);
  const vm::Module& module = program.module();
  std::vector<RecordedPoint> points;
  for (const vm::TracePoint& point : module.trace_points)
    points.push_back({point.kind, std::string(point.text), point.location, point.element, point.entered_state,
                      std::string(point.state_name)});

  std::vector<Landmark> differences;
  std::ranges::set_symmetric_difference(landmarks_of(recorded.points), landmarks_of(points),
                                        std::back_inserter(differences));
  if (differences.empty()) return std::nullopt;
  const uint32_t file = std::get<0>(differences[0]);
  return fmt::format("{}:{}", file < module.files.size() ? module.files[file] : recorded.files[file],
                     std::get<1>(differences[0]));
}

}  // namespace bhv::view
