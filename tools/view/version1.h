// All that the viewer knows about version 1. It converts each chunk before the reader sees it.
//
// Two sorts of recording have no element ids: a file of version 1, and a current file whose program was
// bytecode of version 1. In both, only the text of a trace point tells what it means. The converter reads
// that text, whose wording is frozen, and makes up an id for each element. id_map.h maps these ids to those
// of the source.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "tools/view/encoding.h"
#include "tools/view/recording.h"

namespace bhv::view {

class Version1Converter {
 public:
  explicit Version1Converter(uint32_t file_version) : is_old_file_(file_version == 1) {}

  // Gives the chunk's content in the current format. The result may view `content`, and is valid until the
  // next call. Throws Malformed.
  std::string_view convert(recorder::Chunk type, std::string_view content);

 private:
  vm::ElementId id_for(const std::string& key);
  void convert_points(std::vector<RecordedPoint>& points);
  void convert_entry(Decoder& decoder);
  vm::ElementId id_of_scope(const Line& line, vm::ElementId parent);
  bool assign_ids(std::vector<Line>& lines, Splice& splice);
  std::string convert_events(Decoder events) const;

  bool is_old_file_;
  bool lacks_ids_ = false;  // the current program does
  std::vector<std::string> files_;
  std::map<std::string, vm::ElementId> ids_;
  std::map<vm::ElementId, uint32_t> behavior_numbers_;
  std::map<uint32_t, std::vector<Line>> lines_;  // by agent
  std::string output_;
  uint64_t bytes_read_ = 0;
  uint64_t bytes_written_ = 0;
};

}  // namespace bhv::view
