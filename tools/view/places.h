// Which node of the source stands for each element id of a recording.
#pragma once

#include "tools/outline/node.h"
#include "tools/view/id_map.h"

namespace bhv::view {

// Each source file with the nodes of its declarations.
struct OutlinedProgram {
  OutlinedProgram() = default;
  explicit OutlinedProgram(const SourceSet& sources);

  std::vector<outline::Document> documents;
  std::vector<std::vector<outline::Node>> nodes;
};

struct Places {
  enum class Source { Missing, Edited, Same };
  struct Place {
    uint32_t file = 0;
    std::string node;
    int cell = -1;  // of a personality, from 0 to 8
  };

  Source source = Source::Missing;
  std::vector<std::string> paths;
  std::map<vm::ElementId, Place> by_id;
};

Places places_of(const RecordedProgram& recorded, graph::Subject source, const OutlinedProgram& outlined);

// The checksums of its source files. A stripped program has none, and neither has one of an earlier bhv.
std::vector<std::string> checksums_of(const RecordedProgram& recorded);
// Whether they show that the source has changed in any way.
bool is_edited(const RecordedProgram& recorded, const SourceSet& sources);

}  // namespace bhv::view
