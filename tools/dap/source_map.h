// Between the lines of a source and the elements of the program that was built from it.
#pragma once

#include <memory>

#include "tools/view/places.h"

namespace bhv::dap {

struct Source {
  std::unique_ptr<SourceSet> sources;
  std::unique_ptr<sema::Program> model;
};

struct Place {
  std::string path;
  uint32_t line = 0;
  uint32_t column = 0;
};

class SourceMap {
 public:
  // What a breakpoint on a line stops at.
  struct Stops {
    std::vector<vm::ElementId> elements;
    std::vector<std::string> actions;
  };

  SourceMap(Source source, const view::RecordedProgram& recorded);

  bool is_edited() const { return is_edited_; }
  std::optional<Place> place_of(vm::ElementId element) const;
  std::optional<Place> place_of(const vm::Location& location) const;
  // Of the action's first call in the program.
  std::optional<Place> place_of_action(std::string_view name) const;
  Stops stops_at(const std::string& path, uint32_t line) const;

 private:
  Place place_at(SourceRange range) const;

  Source source_;
  bool is_edited_;
  std::vector<std::string> paths_;
  std::map<vm::ElementId, sema::ElementId> ids_;
  std::vector<vm::ElementId> stopping_elements_;
  std::vector<std::pair<SourceRange, std::string>> calls_;
};

}  // namespace bhv::dap
