// Which states, rules, tasks, cells, script entries and variants the tests reach.
//
// What there is to reach comes from the checked model, so it includes what no agent uses and the compiler
// therefore leaves out. What was reached comes from the bytecode's trace points.
#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/front/model/program.h"
#include "vm/bytecode/module.h"

namespace bhv::testing {

enum class Covered { State, Rule, Task, Cell, Entry, Variant };

struct CoverageItem {
  Covered kind = Covered::State;
  LineColumn place;
  std::string description;  // "state Patrol.Move"
  std::string owner;        // the variant, list, personality, script or agent that it is written in
  uint32_t owner_line = 0;
  uint64_t hits = 0;
};

struct CoveredFile {
  std::string path;
  std::vector<CoverageItem> items;  // in the order of the text
};

class Coverage {
 public:
  // Adds all that the program's files hold. For each of the module's trace points it gives the count to
  // raise, or null. The counts last as long as this object.
  std::vector<uint64_t*> add(const sema::Program& program, const SourceSet& sources,
                             std::span<const vm::TracePoint> points);

  // Those with something to reach, by path. A module of the standard library is left out, unless one of the
  // files is its source, which then gets its counts.
  std::vector<CoveredFile> files() const;

 private:
  class Collector;

  // Where an item starts, its kind, and for a cell its number.
  using Key = std::tuple<uint32_t, Covered, uint32_t>;

  struct File {
    std::string path;
    std::string text;
    bool is_library = false;
    std::map<Key, CoverageItem> items;
  };

  File& file_of(const SourceSet& sources, uint32_t index);

  std::map<std::string, File> files_;  // by a name that is the same for each spelling of the path
};

// A line for each item that was never reached, and then a table of the files.
std::string coverage_summary(const std::vector<CoveredFile>& files);

// A tracefile for genhtml. Each item is a branch on its line, and each owner a function.
std::string lcov_tracefile(const std::vector<CoveredFile>& files);

}  // namespace bhv::testing
