// The HTML page of `bhv view`: the files in page/, with the data in it.
#pragma once

#include "tools/view/atlas.h"
#include "tools/view/recording.h"

namespace bhv::view {

struct PageContents {
  std::string title;

  // Without a recording there is one. With one there is one for each of its programs, or nothing where the
  // source was not found.
  std::vector<std::optional<graph::Subject>> programs;
  const Recording* recording = nullptr;
};

std::string write_page(const PageContents& contents, const LayOut& lay_out);

}  // namespace bhv::view
