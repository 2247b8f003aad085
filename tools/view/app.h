// The web app in editors/web, as one HTML page. `bhv edit` serves it, and `bhv view` puts its data into it.
#pragma once

#include <string>

namespace bhv::view {

// Empty if bhv was built without Node.js.
std::string app_page();

inline constexpr const char* kNoApp =
    "this bhv was built without Node.js, and so lacks the page for this command";

}  // namespace bhv::view
