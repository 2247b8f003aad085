// Gets source files from the game's read function or from disk, and remembers which were asked for.
#pragma once

#include <string>
#include <vector>

#include "bhv/compiler.h"
#include "compiler/front/source/files.h"

namespace bhv::api {

class SourceReader {
 public:
  SourceReader(bhv_read function, void* user) : function_(function), user_(user) {}

  ReadResult read(const std::string& path);

  // In the order in which each was first asked for.
  const std::vector<std::string>& paths() const { return paths_; }

 private:
  bhv_read function_;
  void* user_;
  std::vector<std::string> paths_;
};

}  // namespace bhv::api
