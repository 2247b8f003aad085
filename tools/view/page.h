// The file that `bhv view` writes: the web app, with a program or a recording in it.
#pragma once

#include "tools/view/id_map.h"

namespace bhv::view {

struct PageContents {
  std::string title;

  // Without a recording there is one. With one there is one for each of its programs, or nothing where the
  // source was not found.
  std::vector<std::optional<graph::Subject>> programs;
  const Recording* recording = nullptr;
};

// The elements with the data, which go at the end of the app's body.
std::string page_data(const PageContents& contents);

}  // namespace bhv::view
